#include "search/frontier.hpp"

#include <algorithm>
#include <utility>

#include "search/moves.hpp"

namespace gfjit::search {

std::vector<TableChoice> table_choices(std::span<const Family> families) {
  std::vector<TableChoice> choices{{.costs = families.front().costs.with_at_most(0)}};
  for (std::size_t i = 0; i < families.size(); ++i) {
    const Family& family = families[i];
    for (std::size_t tables = 1; tables <= family.costs.lookup.size(); ++tables)
      choices.push_back({i, tables * family.table_bytes, family.costs.with_at_most(tables)});
  }
  std::ranges::stable_sort(choices, {}, &TableChoice::bytes);
  return choices;
}

std::vector<FrontierPoint> frontier(int degree, std::span<const Family> families, Model model,
                                    const Limits& limits,
                                    const std::function<void(std::size_t, std::size_t)>& on_rung) {
  const std::vector<TableChoice> choices = table_choices(families);
  std::vector<FrontierPoint> points;
  Limits below_last = limits;
  // There may be thousands of choices. Once they have had the work of a few whole searches, so many
  // of the rest, evenly spaced, share that of one more. A smaller share would not do for a beam.
  constexpr std::size_t whole_searches = 4;
  constexpr std::size_t late_rungs = 40;
  std::size_t stride = 1;
  std::size_t work = 0;
  bool is_proved = true;
  for (std::size_t done = 0; const TableChoice& choice : choices) {
    const std::size_t left = choices.size() - done;
    if (on_rung) on_rung(done, choices.size());
    ++done;
    if (cost_lower_bound(degree, choice.costs) >= below_last.ceiling) continue;
    if (work / whole_searches >= limits.max_work) {
      below_last.max_work = limits.max_work / late_rungs;
      stride = std::max(stride, (left + late_rungs - 1) / late_rungs);
    }
    if ((left - 1) % stride != 0) {
      is_proved = false;
      continue;
    }
    Plan plan = plan_by_model(model, degree, choice.costs, below_last);
    work += plan.work;
    is_proved = is_proved && plan.optimal;
    if (plan.cost >= below_last.ceiling) continue;
    plan.optimal = is_proved;
    below_last.ceiling = plan.cost * (1 - tie_margin);
    // After a search that was cut short, a later one may find a better plan with few tables.
    const std::size_t tables = table_shifts(plan.steps).size();
    const TableChoice used{choice.family, tables * families[choice.family].table_bytes,
                           choice.costs.with_at_most(tables)};
    while (!points.empty() && points.back().choice.bytes >= used.bytes) points.pop_back();
    points.push_back({used, std::move(plan)});
  }
  return points;
}

}  // namespace gfjit::search
