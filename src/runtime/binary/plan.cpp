#include "runtime/binary/plan.hpp"

#include <algorithm>
#include <map>

#include "search/draft.hpp"

namespace gfjit::runtime {

std::string Plan::outline() const {
  std::string text = recipe.descents.empty() ? "" : "norm";
  for (const PlanStep& step : steps) {
    if (step.op == "norm")
      text += " " + std::to_string(step.numbers.back().second) +
              (step.method == "squarings" ? "" : "*");
  }
  const std::string before = text.empty() ? "" : text + ", ";
  if (recipe.ending == profile::Ending::tower) {
    const bool is_high = std::ranges::count(steps, "tower", &PlanStep::op) > 0;
    return before + (is_high ? "tower" : "byte inverse");
  }
  if (recipe.ending == profile::Ending::division_steps) return before + "division steps";
  if (recipe.chain.empty()) return text.empty() ? "one squaring" : text;
  return before + "chain" + outline_of(steps_of(recipe.chain));
}

std::string describe_tables(const field::Formula& formula) {
  std::map<std::string, int> counts;
  for (const field::Formula::Table& table : formula.tables()) ++counts[table.layout.describe()];
  std::string text;
  for (const auto& [layout, count] : counts)
    text += (text.empty() ? "" : "; ") + std::to_string(count) +
            (count == 1 ? " table of " : " tables of ") + layout;
  return text.empty() ? "no tables" : text;
}

}  // namespace gfjit::runtime
