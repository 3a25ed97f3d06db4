#include "runtime/request/profile_loading.hpp"

#include <array>

#include "jit/module.hpp"
#include "profile/stored/files.hpp"
#include "runtime/request/log.hpp"

namespace gfjit::runtime {

std::string_view name_of(gfjit_profile_state state) {
  constexpr std::array<std::string_view, 6> names{"none",    "used",    "unreadable",
                                                  "damaged", "foreign", "stale"};
  return names.at(state);
}

profile::HostKey host_key(const Options& settings, const jit::Target& target) {
  return {jit::cpu_model(),       target,
          settings.budget_bytes,  settings.price_ns_per_kib,
          settings.constant_time, settings.pages,
          settings.effort,        static_cast<std::uint32_t>(settings.time_limit.count())};
}

ProfileOutcome try_profile(const Options& settings, const ReadProfile& read,
                           const std::function<void(std::string_view)>& build) {
  constexpr std::array rejected{GFJIT_PROFILE_DAMAGED, GFJIT_PROFILE_FOREIGN, GFJIT_PROFILE_STALE};
  ProfileOutcome recall;
  try {
    build(read());
    return {GFJIT_PROFILE_USED};
  } catch (const profile::FileError& error) {
    recall = {GFJIT_PROFILE_UNREADABLE, error.what()};
  } catch (const profile::Rejection& rejection) {
    recall = {rejected.at(static_cast<std::size_t>(rejection.kind())), rejection.what()};
  } catch (const jit::StackTooDeep& fault) {
    recall = {GFJIT_PROFILE_STALE, fault.what()};
  } catch (const std::logic_error& fault) {
    recall = {GFJIT_PROFILE_STALE, std::string("its plan cannot be built: ") + fault.what()};
  }
  recall.reason =
      "the saved profile is " + std::string(name_of(recall.state)) + ": " + recall.reason;
  if (settings.requires_profile) throw ProfileRequired(recall.reason);
  Log().info(recall.reason);
  return recall;
}

}  // namespace gfjit::runtime
