// The caller's options and the environment, checked and combined.
#pragma once

#include <gfjit/gfjit.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "field/memory/pages.hpp"
#include "jit/host/target.hpp"
#include "profile/constraints.hpp"
#include "profile/operations_recipe.hpp"
#include "search/draft.hpp"

namespace gfjit::runtime {

// Its target is the highest that is allowed.
struct Options : profile::Constraints {
  profile::Effort effort = profile::Effort::measure;
  profile::OperationSet operations = {};
  bool is_quadratic = false;
  bool is_for_curve = false;
  bool is_for_model = false;  // no code will run, so the target is taken as it is
  // For an export where the host runs no emitted code: the caller's cap if that belongs to another
  // architecture, and otherwise the least target of this one.
  jit::Target spare_target = {};
  std::uint64_t requested_budget = 0;       // may be higher than the budget
  bool lacks_clock = false;                 // and so the effort is below the one that was asked for
  std::chrono::milliseconds time_limit{0};  // 0: none
  bool requires_profile = false;
  std::string code_refusal = {};  // why the target is portable, where the caller did not cap it
};

// A caller's own chain, if there is one.
using Draft = std::optional<std::vector<search::DraftStep>>;

// Reads no more of `options` than its size says. Throws std::invalid_argument, naming the cause.
Options read_options(const gfjit_options* options);

std::size_t usable_budget(std::uint64_t requested);

// As `read_options`, for a chain. Whether it is one is found later.
std::vector<search::DraftStep> read_chain(std::span<const gfjit_step> steps);

// In lower case. Empty if the variable is unset, or the program is set-uid.
std::string environment_word(const char* variable);

gfjit_isa public_isa(jit::Isa isa);

}  // namespace gfjit::runtime
