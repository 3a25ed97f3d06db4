#include "profile/profile.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gfjit::profile {

void Profile::limit_to(std::size_t allowance) {
  for (MapCosts& map : maps) {
    const std::size_t room = std::min(map.by_table_count.size(), allowance / map.layout.bytes());
    map.by_table_count.resize(room);
    map.timed_counts.erase(map.timed_counts.upper_bound(room), map.timed_counts.end());
  }
  std::erase_if(maps, [](const MapCosts& map) { return map.by_table_count.empty(); });
}

std::vector<search::Family> Profile::families() const {
  std::vector<search::Family> all;
  all.reserve(maps.size());
  for (const MapCosts& map : maps) all.push_back({costs(map), map.layout.bytes()});
  if (all.empty()) all.push_back({costs()});
  return all;
}

Prospect prospect_of(const MapCosts& map, const Profile& profile, const Problem& problem) {
  const std::vector<double> bounds =
      search::cost_lower_bounds(problem.field.degree(), profile.costs(map));
  Prospect best{HUGE_VAL};
  for (std::size_t tables = 1; tables < bounds.size(); ++tables) {
    const double bound = bounds[tables] + problem.rent(tables * map.layout.bytes());
    if (bound < best.bound) best = {bound, tables};
  }
  return best;
}

void rank_maps(Profile& profile, const Problem& problem) {
  std::vector<std::pair<double, MapCosts>> ranked;
  for (MapCosts& map : profile.maps) {
    const double bound = prospect_of(map, profile, problem).bound;
    ranked.emplace_back(bound, std::move(map));
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<double, MapCosts>::first);
  for (std::size_t i = 0; i < ranked.size(); ++i) profile.maps[i] = std::move(ranked[i].second);
}

}  // namespace gfjit::profile
