#include "constant_time/plans.hpp"

#include "support/planning.hpp"

namespace gfjit::test {

Planned plan_inversion(const field::BinaryField& field, const jit::Target& target,
                       std::size_t budget_bytes, bool constant_time) {
  Planner planner(problem_for(field, target, budget_bytes, constant_time));
  const runtime::Plan plan = planner.candidates().front();
  return {planner.problem.field, plan.formula, plan.recipe.variant};
}

Planned plan_chain(const field::BinaryField& field, const jit::Target& target,
                   std::size_t budget_bytes) {
  Planner planner(problem_for(field, target, budget_bytes, true));
  const runtime::Plan plan =
      planner.builder.build(find_candidates(planner.builder).best_chain.value());
  return {planner.problem.field, plan.formula, plan.recipe.variant};
}

std::vector<Planned> plan_norms(const field::BinaryField& field, const jit::Target& target,
                                const jit::Variant& variant) {
  Planner planner({field, target, 4 << 20});
  planner.profile = estimate_profile(planner.problem, variant);
  std::vector<Planned> plans;
  for (const profile::MapCosts& map : planner.profile.maps) {
    if (map.shape.chunks > 2 || map.shape.block_bits > 4) continue;
    for (const runtime::Plan& plan : planner.norm_plans(map))
      plans.push_back({field, plan.formula, variant});
  }
  return plans;
}

}  // namespace gfjit::test
