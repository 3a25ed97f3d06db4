// The caller's options and the environment, checked and combined.
#pragma once

#include <gfjit/gfjit.h>

#include <chrono>
#include <string>

#include "field/memory/pages.hpp"
#include "jit/host/target.hpp"
#include "profile/constraints.hpp"
#include "profile/operations_recipe.hpp"
#include "search/draft.hpp"

namespace gfjit::runtime {

struct Options {
  std::size_t budget_bytes = 0;
  std::uint64_t requested_budget = 0;  // may be higher
  field::PagePolicy pages = field::PagePolicy::any;
  bool constant_time = false;
  double price_ns_per_kib = 0;
  profile::Effort effort = profile::Effort::measure;
  bool lacks_clock = false;                 // and so the effort is below the one that was asked for
  std::chrono::milliseconds time_limit{0};  // 0: none
  bool requires_profile = false;
  jit::Target allowed = {};
  profile::OperationSet operations = {};
  bool is_quadratic = false;
  bool is_for_curve = false;

  [[nodiscard]] std::chrono::steady_clock::time_point deadline_from(
      std::chrono::steady_clock::time_point start) const {
    return time_limit.count() == 0 ? std::chrono::steady_clock::time_point::max()
                                   : start + time_limit;
  }
};

inline double milliseconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

// Reads no more of `options` than its size says. Throws std::invalid_argument, naming the cause.
Options read_options(const gfjit_options* options);

std::size_t usable_budget(std::uint64_t requested);

// As `read_settings`, for a chain. Whether it is one is found later.
std::vector<search::DraftStep> read_chain(std::span<const gfjit_step> steps);

// In lower case. Empty if the variable is unset, or the program is set-uid.
std::string environment_word(const char* variable);

gfjit_isa public_isa(jit::Isa isa);

}  // namespace gfjit::runtime
