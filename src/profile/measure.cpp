// The profile of an ordinary init: few trials, chosen by the estimate.
#include <algorithm>
#include <map>
#include <utility>

#include "profile/map_trials.hpp"
#include "profile/variant_search.hpp"

namespace gfjit::profile {
namespace {

// The estimate is not trusted to rule out a map whose chain it puts this close to the best.
constexpr double estimate_margin = 1.3;
constexpr int shapes_in_constant_time = 5;
constexpr int shapes_of_lookups = 8;
constexpr int shapes_of_other_methods = 2;
constexpr std::size_t maps_kept = 4;

// Each with its likely number of tables.
std::vector<MapTrial> shortlist(const Profile& profile, const Problem& problem) {
  std::vector<MapTrial> trials;
  std::map<field::MapMethod, int> taken;
  double best = 0;
  for (std::size_t i = 0; i < profile.maps.size(); ++i) {
    const MapCosts& map = profile.maps[i];
    const Prospect prospect = prospect_of(map, profile, problem);
    if (i == 0) best = prospect.bound;
    if (prospect.bound > estimate_margin * best) break;
    // Lookups have the most shapes, and are the hardest to estimate.
    const bool leads = map.shape.method == profile.maps.front().shape.method;
    const int most = !leads                          ? shapes_of_other_methods
                     : map.layout.is_constant_time() ? shapes_in_constant_time
                                                     : shapes_of_lookups;
    if (taken[map.shape.method]++ < most) trials.push_back({i, prospect.tables});
  }
  return trials;
}

// The best constant-time map stays in any case, since it wins a tie.
void keep_leaders(Profile& profile) {
  bool has_constant_time = false;
  std::size_t rank = 0;
  std::erase_if(profile.maps, [&](const MapCosts& map) {
    const bool is_first_constant_time =
        map.layout.is_constant_time() && !std::exchange(has_constant_time, true);
    return rank++ >= maps_kept && !is_first_constant_time;
  });
}

// Each other number of tables that could give the cheapest chain.
std::vector<MapTrial> other_counts(const Profile& profile, const Problem& problem) {
  std::vector<MapTrial> trials;
  if (profile.maps.empty()) return trials;
  const int degree = problem.field.degree();
  const MapCosts& leader = profile.maps.front();
  const std::size_t leader_tables = prospect_of(leader, profile, problem).tables;
  const double to_beat = search::quick_plan(degree, profile.costs(leader)).cost +
                         problem.rent(leader_tables * leader.layout.bytes());
  for (std::size_t i = 0; i < profile.maps.size(); ++i) {
    const MapCosts& map = profile.maps[i];
    const std::vector<double>& costs = map.by_table_count;
    const std::size_t timed = *map.timed_counts.begin();
    for (std::size_t tables = 1; tables <= std::min(costs.size(), timed + 2); ++tables) {
      if (tables == timed || !needs_clock(map, std::max(tables, timed))) continue;
      const double hoped = tables < timed ? costs.front() : costs[timed - 1];
      const double bound =
          search::cost_lower_bound(degree, profile.costs({{}, {}, std::vector(tables, hoped)}));
      if (bound + problem.rent(tables * map.layout.bytes()) < to_beat)
        trials.push_back({i, tables});
    }
  }
  return trials;
}

}  // namespace

Profile measure_profile(FormulaTimer& timer, std::size_t least_tables) {
  const Problem& problem = timer.problem;
  const Care& care = timer.can_simulate() ? by_model : quick_care;
  const std::vector<jit::Variant> variants =
      best_variants(timer, estimate_profile(problem), Effort::measure);
  Profile profile = estimate_profile(problem, variants.front(), least_tables);
  profile.effort = std::min(timer.effort, Effort::measure);
  profile.is_estimate = timer.effort == Effort::estimate;
  profile.close_variants.assign(variants.begin() + 1, variants.end());

  const std::vector<MapTrial> first = shortlist(profile, problem);
  if (first.size() < profile.maps.size()) {
    profile.skipped.push_back(std::to_string(profile.maps.size() - first.size()) +
                              " layouts that the model puts behind those tried");
  }
  time_maps(timer, profile, first, true, care);
  drop_untimed_maps(profile);
  rank_maps(profile, problem);
  keep_leaders(profile);
  if (!profile.is_estimate) time_maps(timer, profile, other_counts(profile, problem), false, care);
  drop_untimed_maps(profile);
  rank_maps(profile, problem);
  measure_overlap(timer, profile, care);
  return profile;
}

}  // namespace gfjit::profile
