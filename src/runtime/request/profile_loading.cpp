#include "runtime/request/profile_loading.hpp"

#include <array>

#include "jit/code_bundle.hpp"
#include "profile/stored/files.hpp"
#include "runtime/request/log.hpp"

namespace gfjit::runtime {

std::string_view name_of(gfjit_profile_state state) {
  constexpr std::array<std::string_view, 6> names{"none",    "used",    "unreadable",
                                                  "damaged", "foreign", "stale"};
  return names.at(state);
}

ProfileOutcome try_profile(const Options& options, const ReadProfile& read,
                           const std::function<void(std::string_view)>& build) {
  constexpr std::array rejected{GFJIT_PROFILE_DAMAGED, GFJIT_PROFILE_FOREIGN, GFJIT_PROFILE_STALE};
  ProfileOutcome outcome;
  try {
    build(read());
    return {GFJIT_PROFILE_USED};
  } catch (const profile::FileError& error) {
    outcome = {GFJIT_PROFILE_UNREADABLE, error.what()};
  } catch (const profile::Rejection& rejection) {
    outcome = {rejected.at(static_cast<std::size_t>(rejection.kind())), rejection.what()};
  } catch (const jit::StackTooDeep& fault) {
    outcome = {GFJIT_PROFILE_STALE, fault.what()};
  } catch (const std::logic_error& fault) {
    outcome = {GFJIT_PROFILE_STALE, std::string("its plan cannot be built: ") + fault.what()};
  }
  outcome.reason =
      "the saved profile is " + std::string(name_of(outcome.state)) + ": " + outcome.reason;
  if (options.requires_profile) throw ProfileRequired(outcome.reason);
  Log().info(outcome.reason);
  return outcome;
}

}  // namespace gfjit::runtime
