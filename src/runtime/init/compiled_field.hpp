// Runs the stages of an init: a decision, made or recalled; then tables, JIT and self-check.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "profile/stored/saved.hpp"
#include "runtime/binary/binary_kernels.hpp"
#include "runtime/request/profile_loading.hpp"

namespace gfjit::runtime {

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
  ProfileOutcome recall = {};
  double init_ms = 0;
  GuestReport guest = {};

  [[nodiscard]] const jit::Target& target() const { return request.problem.target; }
  [[nodiscard]] bool is_constant_time() const { return operations.is_constant_time(); }
  // Of an inversion.
  [[nodiscard]] double predicted_ns() const;
};

// The guest fits the budget.
CompiledField plan_field(const Request& request, const Draft& chain = {},
                         const GuestTable& guest = {});

// Where the saved profile cannot be used, it measures afresh.
CompiledField recall_field(const Request& request, const ReadProfile& read,
                           const GuestTable& guest = {});

// Builds the tables and the code, and checks them.
CompiledField compile_field(const Request& request, Decision decision, const Log& log,
                            const GuestTable& guest = {});

std::string saved_profile(const CompiledField& compiled);

}  // namespace gfjit::runtime
