#include "search/models.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace gfjit::search {
namespace {

Plan minimum_length_plan(int degree, const Costs& costs, const Limits& limits) {
  // No number of squarings outweighs a step.
  Plan plan = best_plan(degree, {.multiply = 0x1p20, .square = 1, .lookup = {}}, limits);
  std::set<int> paying;
  for (const Step& step : plan.steps) {
    if (!costs.lookup.empty() && step.shift * costs.square > costs.lookup.front())
      paying.insert(step.shift);
  }
  plan.steps =
      with_largest_tables(std::move(plan.steps), std::min(paying.size(), costs.lookup.size()));
  return plan;
}

}  // namespace

std::string_view name_of(Model model) {
  constexpr std::array names{"table-free", "minimum-length", "single-table", "variable-table"};
  return names.at(static_cast<std::size_t>(model));
}

Plan plan_by_model(Model model, int degree, const Costs& costs, const Limits& limits) {
  check_costs(degree, costs);
  Costs believed = model == Model::table_free ? costs.with_at_most(0) : costs;
  if (model == Model::single_cost && !costs.lookup.empty())
    believed.lookup.assign(costs.lookup.size(), costs.lookup.front());
  // A ceiling is a cost under the full model.
  Limits own = limits;
  if (model != Model::variable_cost) own.ceiling = Limits{}.ceiling;
  Plan plan = model == Model::minimum_length ? minimum_length_plan(degree, costs, own)
                                             : best_plan(degree, believed, own);
  plan.cost = chain_cost(plan.steps, costs);
  return plan;
}

std::vector<Step> with_largest_tables(std::vector<Step> steps, std::size_t count) {
  std::set<int> shifts;
  for (const Step& step : steps) shifts.insert(step.shift);
  while (shifts.size() > count) shifts.erase(shifts.begin());
  for (Step& step : steps)
    step.method = shifts.contains(step.shift) ? Method::table : Method::squarings;
  return steps;
}

}  // namespace gfjit::search
