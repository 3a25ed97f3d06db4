// The cheapest chain under given costs: Maitin-Shepard, "Optimal software-implemented Itoh-Tsujii
// inversion for GF(2^m)", section 6.
#pragma once

#include <cstddef>
#include <limits>

#include "search/plan.hpp"

namespace gfjit::search {

constexpr int max_degree = 16'384;

// best_plan's memory is at most max_states times this, plus 4 MiB.
constexpr std::size_t bytes_per_state = 60;

struct Limits {
  // Past this many stored states, the best plan so far is returned as not proved optimal.
  std::size_t max_states = 2'000'000;
  // The cost of a plan that the caller already has. The proof ends there, so `optimal` says that
  // nothing is cheaper than the lesser of the two.
  double ceiling = std::numeric_limits<double>::infinity();
  // The same as max_states, for the turns of the search's inner loops. States alone do not bound
  // time, since a long chain has many ways to go on.
  std::size_t max_work = 200'000'000;
};

// These throw std::invalid_argument for a degree outside 2 to max_degree, or a cost that is
// negative, not finite or large enough to overflow. Their results depend on the arguments alone.

void check_costs(int degree, const Costs& costs);
// A cost that no chain beats. It takes microseconds.
double cost_lower_bound(int degree, const Costs& costs);
// The same for the chains with no tables, with exactly one, and so on.
std::vector<double> cost_lower_bounds(int degree, const Costs& costs);
// A good plan from a beam pass, with no proof.
Plan quick_plan(int degree, const Costs& costs);
// A*, pruned by the quick plan.
Plan best_plan(int degree, const Costs& costs, const Limits& limits = {});

}  // namespace gfjit::search
