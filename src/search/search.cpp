#include "search/search.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>

#include "search/a_star.hpp"
#include "search/beam.hpp"
#include "search/moves.hpp"
#include "search/relaxed_bound.hpp"

namespace gfjit::search {
namespace {

// quick_plan's beam has room for about this many states, at a width within these limits.
constexpr int beam_states = 16'384;
constexpr int min_beam_width = 2;
constexpr int max_beam_width = 16;

void check_cost(double cost, const std::string& name) {
  if (!std::isfinite(cost)) throw std::invalid_argument("the " + name + " cost is not finite");
  if (cost < 0) throw std::invalid_argument("the " + name + " cost is negative");
}

// The binary method, with no tables: a plan that always exists.
std::vector<Step> binary_chain(int target) {
  std::vector<Step> steps;
  for (int sum = target; sum > 1; sum -= steps.back().shift) {
    steps.push_back({sum, sum % 2 == 0 ? sum / 2 : 1, Method::squarings});
  }
  std::reverse(steps.begin(), steps.end());
  return steps;
}

// The best chain so far, and the passes that improve it.
class Planner {
 public:
  Planner(int degree, const Costs& costs)
      : costs_(costs), generator_(degree - 1, costs), best_(binary_chain(degree - 1)) {}

  // A beam under a loose ceiling wastes its time on dear chains, and the work grows steeply with
  // the ceiling. So start just above the lower bound, and rise until the narrowest beam finds a
  // chain. That chain's cost is the ceiling for one wide beam.
  void find_good_chain(std::size_t max_work) {
    const double floor = generator_.root_bound();
    const double fallback = cost_to_beat();
    double ceiling = floor;
    for (double gap = std::max(floor / 32, (fallback - floor) / 0x1p20); ceiling < fallback;
         gap *= 1.5) {
      ceiling = gap > 0 ? std::min(floor + gap, fallback) : fallback;
      generator_.set_cost_to_beat(ceiling);
      if (adopt(beam_search(generator_, 1, max_work))) break;
    }
    generator_.set_cost_to_beat(cost_to_beat());
    const int width = std::clamp(beam_states / generator_.target(), min_beam_width, max_beam_width);
    adopt(beam_search(generator_, static_cast<std::size_t>(width), max_work));
  }

  // Returns whether the best chain is now proved optimal.
  bool search_exactly(const Limits& limits) {
    generator_.set_cost_to_beat(std::clamp(limits.ceiling - costs_.square, 0.0, cost_to_beat()));
    AStarResult result = a_star(generator_, limits.max_states, limits.max_work);
    adopt(std::move(result.steps));
    return result.complete;
  }

  [[nodiscard]] Plan plan(bool optimal) const {
    return {best_, chain_cost(best_, costs_), optimal, generator_.states_expanded(),
            generator_.work()};
  }

 private:
  // The passes leave out the final squaring.
  [[nodiscard]] double cost_to_beat() const {
    const std::size_t tables = table_shifts(best_).size();
    double cost = 0;
    for (const Step& step : best_) cost += step_cost(step, costs_, tables);
    return cost;
  }

  bool adopt(std::vector<Step> steps) {
    if (steps.empty()) return false;
    best_ = std::move(steps);
    return true;
  }

  const Costs& costs_;
  MoveGenerator generator_;
  std::vector<Step> best_;
};

}  // namespace

void check_costs(int degree, const Costs& costs) {
  if (degree < 2 || degree > max_degree) {
    throw std::invalid_argument("degree " + std::to_string(degree) + " is outside 2 to " +
                                std::to_string(max_degree));
  }
  check_cost(costs.multiply, "multiply");
  check_cost(costs.square, "square");
  for (const double lookup : costs.lookup) check_cost(lookup, "lookup");
  // A huge lookup cost is harmless: a sum that overflows just loses to the chain with no tables.
  if (std::max(costs.multiply, costs.square) > 1e280) {
    throw std::invalid_argument(
        "the multiply or square cost is too large: above 1e280, a total could overflow");
  }
}

double cost_lower_bound(int degree, const Costs& costs) {
  check_costs(degree, costs);
  return (RelaxedBound(degree - 1, costs).compute({}) + costs.square) * (1 - tie_margin);
}

std::vector<double> cost_lower_bounds(int degree, const Costs& costs) {
  check_costs(degree, costs);
  const RelaxedBound relaxed(degree - 1, costs);
  std::vector<double> bounds;
  for (int tables = 0; tables <= relaxed.max_tables(); ++tables)
    bounds.push_back((relaxed.with_tables({}, tables) + costs.square) * (1 - tie_margin));
  return bounds;
}

Plan quick_plan(int degree, const Costs& costs) {
  check_costs(degree, costs);
  Planner planner(degree, costs);
  planner.find_good_chain(Limits{}.max_work);
  return planner.plan(false);
}

Plan best_plan(int degree, const Costs& costs, const Limits& limits) {
  check_costs(degree, costs);
  Planner planner(degree, costs);
  planner.find_good_chain(limits.max_work);
  return planner.plan(planner.search_exactly(limits));
}

}  // namespace gfjit::search
