// Runs the stages of an init: a decision, made or recalled; then tables, JIT and self-check.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "profile/saved.hpp"
#include "runtime/operations.hpp"

namespace gfjit::runtime {

// What became of a saved profile.
struct Recall {
  gfjit_profile_state state = GFJIT_PROFILE_NONE;
  std::string reason = {};  // if it was not used
};

std::string_view name_of(gfjit_profile_state state);

class ProfileRequired : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What a curve on the field adds to its dumps.
struct GuestReport {
  std::size_t code_bytes = 0;  // with its constants
  std::string text = {};
  profile::Json json = {};
  std::function<std::string()> listing = {};
};

// The kernels with all that they need, and the record of how they were chosen.
struct CompiledField {
  Request request;
  Decision decision;
  Operations operations;
  Recall recall = {};
  double init_ms = 0;
  GuestReport guest = {};

  // Of an inversion.
  [[nodiscard]] double predicted_ns() const;
};

// The guest fits the budget.
CompiledField plan_field(const Request& request, const Draft& chain = {},
                         const GuestTable& guest = {});

// `read` gives the saved profile's text, or throws profile::FileError. If it cannot be used, init
// measures afresh, or throws ProfileRequired if the settings say so.
CompiledField recall_field(const Request& request, const std::function<std::string()>& read,
                           const GuestTable& guest = {});

// Builds the tables and the code, and checks them.
CompiledField compile_field(const Request& request, Decision decision, const Log& log,
                            const GuestTable& guest = {});

std::string saved_profile(const CompiledField& compiled);

}  // namespace gfjit::runtime
