// The planner on estimates, so that it serves any target and runs no code.
#pragma once

#include <optional>

#include "runtime/binary/candidates.hpp"
#include "runtime/binary/mirror.hpp"
#include "runtime/binary/norm_recipe.hpp"

namespace gfjit::test {

// In the mirror field, if init would use that.
inline profile::Problem problem_for(const field::BinaryField& field, const jit::Target& target,
                                    std::size_t budget_bytes, bool constant_time = false) {
  const std::optional<field::BinaryField> mirror = runtime::quicker_mirror(field);
  return {.field = mirror.value_or(field),
          .target = target,
          .budget_bytes = budget_bytes,
          .constant_time = constant_time,
          .is_mirror = mirror.has_value()};
}

struct Planner {
  explicit Planner(profile::Problem given) : problem(std::move(given)) {}
  Planner(const Planner&) = delete;
  Planner& operator=(const Planner&) = delete;
  ~Planner() = default;

  std::vector<runtime::Plan> candidates() { return find_candidates(builder).plans; }
  std::optional<runtime::Plan> norm_plan(const profile::MapCosts& map) {
    const auto recipe = norm_recipe(builder, map, profile.variant, problem.table_capacity());
    return recipe ? std::optional(builder.build(*recipe)) : std::nullopt;
  }

  profile::Problem problem;
  profile::Profile profile = estimate_profile(problem);
  runtime::PlanBuilder builder{problem, profile};
};

}  // namespace gfjit::test
