// The thorough profile: every map that may lie on the frontier of time and memory.
#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "profile/map_trials.hpp"
#include "profile/variant_search.hpp"
#include "profile/workloads.hpp"

namespace gfjit::profile {
namespace {

// How far behind the frontier a choice may seem, and still be timed.
constexpr double guess_margin = 1.4;
constexpr double sample_margin = 1.12;
// Maitin-Shepard's Figure 2 has whole lookup tables of each block size, up to this many at once.
constexpr std::size_t charted_tables = 6;

// By rising memory.
std::vector<MapTrial> near_frontier(const Profile& profile, int degree, double margin) {
  std::vector<MapTrial> trials;
  double best = HUGE_VAL;
  for (const search::TableChoice& choice : search::table_choices(profile.families())) {
    const std::size_t tables = choice.costs.lookup.size();
    const double bound = search::cost_lower_bounds(degree, choice.costs).back();
    if (tables > 0 && bound <= margin * best) trials.push_back({choice.family, tables});
    best = std::min(best, bound);
  }
  return trials;
}

void add_charted(std::vector<MapTrial>& trials, const Profile& profile, std::size_t most_tables) {
  for (std::size_t i = 0; i < profile.maps.size(); ++i) {
    const MapCosts& map = profile.maps[i];
    if (map.layout.is_constant_time() || map.shape.chunks > 1) continue;
    for (std::size_t tables = 1; tables <= std::min(most_tables, map.by_table_count.size());
         ++tables)
      trials.push_back({i, tables});
  }
}

// The first trial of each map, or with `by_count` of each count that the caches can tell apart.
void drop_repeats(std::vector<MapTrial>& trials, const Profile& profile, bool by_count) {
  std::set<std::pair<std::size_t, std::size_t>> seen;
  std::erase_if(trials, [&](const MapTrial& trial) {
    const bool is_cached =
        trial.tables * profile.maps[trial.map].layout.bytes() <= always_cached_bytes;
    return !seen.emplace(trial.map, by_count && !is_cached ? trial.tables : 0).second;
  });
}

void time_lone_operations(FormulaTimer& timer, Profile& profile) {
  constexpr int products = 4;
  constexpr int squarings = 32;
  const std::array trials{Trial{field::Formula(), profile.variant},
                          Trial{Workload().products(products).formula(), profile.variant},
                          Trial{Workload().squarings(squarings).formula(), profile.variant}};
  const std::vector<double> times = timer.times_of(trials, thorough_care);
  profile.lone_multiply = std::max(times[1] - times[0], 0.0) / products;
  profile.lone_square = std::max(times[2] - times[0], 0.0) / squarings;
}

}  // namespace

Profile thorough_profile(FormulaTimer& timer, Profile guess, std::size_t least_tables) {
  const Problem& problem = timer.problem;
  const int degree = problem.field.degree();
  timer.stopwatch.quiet_core.patience = thorough_patience;
  // More inlining may have suited one plan, but the profile is for all.
  guess.variant.inline_limit = jit::VariantSpace(problem.field, problem.target).usual_inline_limit;
  const std::vector<jit::Variant> variants = best_variants(timer, guess, Effort::thorough);
  Profile profile = estimate_profile(problem, variants.front(), least_tables);
  profile.effort = Effort::thorough;
  profile.is_estimate = false;
  profile.close_variants.assign(variants.begin() + 1, variants.end());

  std::vector<MapTrial> samples = near_frontier(profile, degree, guess_margin);
  add_charted(samples, profile, 1);
  drop_repeats(samples, profile, false);
  time_maps(timer, profile, samples, true, racing_care);
  drop_untimed_maps(profile);

  // One batch holds all the figures that are kept, so that they have met the same noise.
  std::vector<MapTrial> trials = near_frontier(profile, degree, sample_margin);
  add_charted(trials, profile, charted_tables);
  drop_repeats(trials, profile, true);
  for (MapCosts& map : profile.maps) {
    map.timed_counts.clear();
    map.simulated = 0;
  }
  time_maps(timer, profile, trials, true, thorough_care);
  drop_untimed_maps(profile);
  rank_maps(profile, problem);
  measure_overlap(timer, profile, thorough_care);
  time_lone_operations(timer, profile);
  return profile;
}

}  // namespace gfjit::profile
