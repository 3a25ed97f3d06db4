// What each step of an inversion costs on this host. All costs are nanoseconds.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "jit/binary/map_space.hpp"
#include "profile/formula_timer.hpp"
#include "search/frontier.hpp"
#include "search/overlap.hpp"

namespace gfjit::profile {

// An estimate takes the clock to run at 3 GHz.
inline constexpr double nominal_cycle_ns = 1.0 / 3;

struct MapCosts {
  jit::MapShape shape;
  field::MapLayout layout;
  std::vector<double> by_table_count;  // [n - 1]: one map, while n tables compete for the caches
  std::set<std::size_t> timed_counts = {};  // that had a trial; a formula fills in the others
  double simulated = 0;  // one map, with no cache misses; 0 if it was not simulated
};

struct Profile {
  Effort effort = Effort::estimate;  // the last level that was finished
  bool is_estimate = true;  // or else it is of this host, even if the race then ran out of time
  jit::Variant variant;
  std::vector<jit::Variant> close_variants;  // others that a whole kernel may favour
  double cycle = 0;                          // at the clock speed that all costs are scaled to
  double overhead = 0;                       // of a call that only loads and stores
  // Fitted jointly.
  double multiply = 0;
  double square = 0;
  // In a chain of nothing else. Only a thorough profile has them, and no plan rests on them.
  double lone_multiply = 0;
  double lone_square = 0;
  double division = 0;  // a whole inversion by division steps; 0 if it had no trial
  search::Overlap overlap;
  double exposed_products = 1;  // the same share for products alone, which hide better than maps
  std::vector<MapCosts> maps;   // the most promising first
  std::vector<std::string> skipped;  // the candidates that were left out, and why

  [[nodiscard]] search::Costs costs(const MapCosts& map = {}) const {
    return {multiply, square, map.by_table_count};
  }
  // One for each map, in order; with no maps, one with no tables.
  [[nodiscard]] std::vector<search::Family> families() const;
  // Drops the costs of tables that so many bytes cannot hold.
  void limit_to(std::size_t allowance);
};

// From rough formulas for a typical core. Its maps are all of which the allowance holds
// `least_tables`. If there are none, but shorter values would give some, it has those.
Profile estimate_profile(const Problem& problem, const jit::Variant& variant,
                         std::size_t least_tables = 1);
Profile estimate_profile(const Problem& problem, std::size_t least_tables = 1);

// By trials: section 5 of Maitin-Shepard, "Optimal software-implemented Itoh-Tsujii inversion for
// GF(2^m)". The rough estimate says what is worth one. These are the maps that may give the best
// plan. Trials are simulated, and only those that depend on the outer caches are timed too.
Profile measure_profile(FormulaTimer& timer, std::size_t least_tables = 1);
// The same by timing alone, and with every map that may give the best plan within some smaller
// budget. `guess` says which arithmetic to start from.
Profile thorough_profile(FormulaTimer& timer, Profile guess, std::size_t least_tables = 1);

// The least that a chain on this map might cost, with the rent of its tables.
struct Prospect {
  double bound = 0;
  std::size_t tables = 1;  // that it takes; at least one
};
Prospect prospect_of(const MapCosts& map, const Profile& profile, const Problem& problem);

// Sorts the maps by their prospects.
void rank_maps(Profile& profile, const Problem& problem);

}  // namespace gfjit::profile
