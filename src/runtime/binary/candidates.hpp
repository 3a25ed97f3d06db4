// From a profile to the plans that are worth trying. Nothing here reads a clock. A plan's score
// is its predicted time plus the rent of its tables. A family of maps is one kind and shape of
// table.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "runtime/binary/plan_builder.hpp"
#include "search/draft.hpp"

namespace gfjit::runtime {

// With the rest of the search's memory, under 16 MiB; and about a tenth of a second.
inline constexpr std::size_t usual_max_states = 180'000;

// Costs compare plans of different kinds poorly, so the best of a kind counts up to this far
// behind.
inline constexpr double outsiders_margin = 1.4;

// Up to here a profile's costs are least exact, and a simulation is quickest, so many more plans
// are simulated.
inline constexpr int largest_tiny_degree = 32;

struct Candidates {
  std::vector<Plan> plans;  // by rising score; never empty
  // They include a chain that is proved the cheapest to run step by step, with the rent of its
  // tables, on any of the profile's maps.
  bool has_optimal_chain = false;
  std::optional<profile::Recipe> best_chain = {};  // the cheapest that the exact searches found
};

// One exact search for each family of maps, unless the best chain so far rules it out.
Candidates find_candidates(PlanBuilder& builder, std::size_t max_states = usual_max_states);

// The caller's chain, on each of the profile's maps. Throws std::invalid_argument, naming the
// fault.
Candidates complete_chain(PlanBuilder& builder, std::span<const search::DraftStep> draft);

// Its plans can be timed, but lack their matrices. To compile one, build its recipe again.
struct Frontier {
  std::vector<Plan> plans;  // by rising memory and falling predicted time, from no tables
  std::size_t proved = 0;  // so many, from the first, are as cheap as any chain within their memory
};

// It ignores the price of memory. The timer simulates the plans.
Frontier find_frontier(PlanBuilder& builder, profile::FormulaTimer& timer,
                       const std::function<void(std::size_t, std::size_t)>& on_progress);

// A plan for a chain whose tables are all of one map.
Plan chain_plan(PlanBuilder& builder, const std::vector<search::Step>& steps,
                const profile::MapCosts& map, bool may_square_early = true);

}  // namespace gfjit::runtime
