#include "runtime/oef/lane_trials.hpp"

#include <array>
#include <vector>

namespace gfjit::runtime {

profile::Entrant lane_trial(const jit::OefBackend& backend, double cycle_ns) {
  using Access = jit::Sweep::Access;
  field::Formula formula(3);
  const field::Formula::Ref product = formula.multiply(0, 1);
  const field::Formula::Ref sum = formula.add(formula.multiply(0, 2), 1);
  const jit::Sweep sweep{.name = "trial",
                         .formula = formula,
                         .operands = {{.writes = {product}},
                                      {.writes = {sum}, .entry = 1},
                                      {.reads = {0}},
                                      {.reads = {1}, .entry = 1},
                                      {.access = Access::uniform, .reads = {2}}},
                         .form = jit::Sweep::Form::tables};
  const int bytes = backend.field.base.bits <= 32 ? 4 : jit::word_bytes;
  const std::size_t groups = lane_trial_rows / backend.lanes(bytes);

  profile::Entrant made;
  made.name = backend.in_lanes.value().describe();
  made.estimate_ns = [=] {
    return backend.lower_sweeps({&sweep, 1}, bytes).routines[0].estimated_cycles *
           static_cast<double>(groups) * cycle_ns;
  };
  made.build = [=](jit::Module& code) {
    const jit::Kernel& kernel = *code.add(backend, "arrays", {sweep}, bytes).front();
    code.seal();
    const std::size_t words = lane_trial_rows * backend.field.words();
    return profile::Stopwatch::Runner{
        .work = [=, run = kernel.as<jit::GroupsFunction>(),
                 zeros = std::vector<std::uint64_t>(2 * words)]() mutable {
          const std::array<void*, 2> arrays{zeros.data(), &zeros[words]};
          run(arrays.data(), arrays.data(), groups);
        }};
  };
  return made;
}

}  // namespace gfjit::runtime
