#include "runtime/request/request.hpp"

#include <utility>

#include "runtime/request/log.hpp"

namespace gfjit::runtime {

Request::Request(const Options& options) : Options(options) {
  if (is_for_model) return;
  jit::TargetChoice choice = jit::choose_target(options.target);
  target = choice.target;
  notes = code_refusal.empty() ? std::move(choice.reasons) : std::vector{code_refusal};
}

void Request::direct(profile::Ranker& ranker) const {
  ranker.effort = effort;
  ranker.deadline = deadline();
  ranker.log = [log = Log()](const std::string& line) { log.debug(line); };
}

profile::HostKey Request::host_key() const {
  return {{*this}, jit::cpu_model(), effort, static_cast<std::uint32_t>(time_limit.count())};
}

}  // namespace gfjit::runtime
