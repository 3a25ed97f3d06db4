// The planner on estimates, so that it serves any target and runs no code.
#pragma once

#include <optional>

#include "runtime/binary/binary_planner.hpp"
#include "runtime/binary/candidates.hpp"
#include "runtime/binary/mirror.hpp"
#include "runtime/binary/norm_recipe.hpp"
#include "runtime/init/compiled_field.hpp"

namespace gfjit::test {

// In the mirror field, if init would use that.
inline profile::Problem problem_for(const field::BinaryField& field, const jit::Target& target,
                                    std::size_t budget_bytes, bool constant_time = false) {
  const std::optional<field::BinaryField> mirror = runtime::quicker_mirror(field);
  profile::Problem problem(mirror.value_or(field), target, budget_bytes);
  problem.constant_time = constant_time;
  problem.is_mirror = mirror.has_value();
  return problem;
}

inline runtime::Options by_estimate(const jit::Target& highest, std::size_t budget_bytes = 0,
                                    std::uint32_t operations = 0, bool is_quadratic = false) {
  return {{highest, budget_bytes}, profile::Effort::estimate, {operations}, is_quadratic};
}

inline std::unique_ptr<runtime::CompiledField> binary_field(const std::string& name,
                                                            const runtime::Options& options) {
  return init_field(std::make_shared<runtime::BinaryPlanner>(name, options));
}

struct Planner {
  explicit Planner(profile::Problem given) : problem(std::move(given)) {}
  Planner(const Planner&) = delete;
  Planner& operator=(const Planner&) = delete;
  ~Planner() = default;

  std::vector<runtime::Plan> candidates() { return find_candidates(builder).plans; }
  std::vector<runtime::Plan> norm_plans(const profile::MapCosts& map) {
    std::vector<runtime::Plan> plans;
    for (const runtime::NormEnd& end : norm_ends(builder, map)) {
      if (const auto recipe = norm_recipe(builder, map, profile.variant, end, problem.allowance))
        plans.push_back(builder.build(*recipe));
    }
    return plans;
  }

  profile::Problem problem;
  profile::Profile profile = estimate_profile(problem);
  runtime::PlanBuilder builder{problem, profile};
};

}  // namespace gfjit::test
