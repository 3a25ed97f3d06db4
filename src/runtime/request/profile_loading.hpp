// Starting from a saved profile, and falling back where it cannot be used.
#pragma once

#include <gfjit/gfjit.h>

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "profile/stored/document.hpp"
#include "runtime/request/options.hpp"

namespace gfjit::runtime {

// What became of a saved profile.
struct ProfileOutcome {
  gfjit_profile_state state = GFJIT_PROFILE_NONE;
  std::string reason = {};  // if it was not used
};

std::string_view name_of(gfjit_profile_state state);

class ProfileRequired : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// It gives the saved profile's text, or throws profile::FileError.
using ReadProfile = std::function<std::string()>;

// `build` throws profile::Rejection, or std::logic_error for a plan that it cannot build. Where the
// profile is not used, this throws ProfileRequired if the options say so.
ProfileOutcome try_profile(const Options& options, const ReadProfile& read,
                           const std::function<void(std::string_view)>& build);

}  // namespace gfjit::runtime
