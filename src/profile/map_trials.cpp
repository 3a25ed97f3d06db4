#include "profile/map_trials.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "jit/binary/rough_costs.hpp"
#include "profile/prediction.hpp"
#include "profile/statistics.hpp"
#include "profile/workloads.hpp"

namespace gfjit::profile {
namespace {

// Keeps a fitted cost positive, however noisy the host.
constexpr double least_cost = 0.01;
// The lengths of the runs of squarings that a fit is made from.
constexpr std::array<double, 5> timed_runs{1, 2, 4, 10, 24};
constexpr std::array<double, 3> simulated_runs{1, 3, 6};
// A long product has work that can start early, and so hides the first few squarings.
constexpr int most_words_for_short_runs = 9;
constexpr std::array<double, 3> long_simulated_runs{2, 16, 48};
constexpr int fitted_steps = 2;

// Squarings overlap with the product after them, so the two costs come from one fit. It leaves out
// a first step, which is quicker than the rest for its input is fully reduced.
std::vector<Trial> arithmetic_trials(const jit::Variant& variant, std::span<const double> counts) {
  const Workload first = Workload().squaring_steps(1, 1);
  std::vector<Trial> trials{{field::Formula(), variant}, {first.formula(), variant}};
  for (const double count : counts)
    trials.push_back(
        {Workload(first).squaring_steps(fitted_steps, static_cast<int>(count)).formula(), variant});
  return trials;
}

void fit_arithmetic(Profile& profile, std::span<const double> counts,
                    std::span<const double> times) {
  const Line line = fit_line(counts, times.subspan(2));
  profile.overhead = times[0];
  profile.square = std::max(line.slope / fitted_steps, least_cost);
  profile.multiply = std::max((line.intercept - times[1]) / fitted_steps, least_cost);
}

Trial division_trial(const Profile& profile, const Problem& problem) {
  field::Formula formula;
  formula.invert_modulo(field::Formula::input, problem.field.modulus());
  return {formula, profile.variant};
}

// Tables that cannot leave the nearest cache need not all be there.
std::size_t steps_for(const MapCosts& map, std::size_t tables) {
  return tables * map.layout.bytes() <= always_cached_bytes ? 2 : std::max<std::size_t>(tables, 2);
}

void record_costs(MapCosts& map, std::map<std::size_t, double> timed) {
  std::vector<double>& costs = map.by_table_count;
  for (const std::size_t tables : map.timed_counts) timed.emplace(tables, costs[tables - 1]);
  const auto failed = std::ranges::find(timed, HUGE_VAL, [](auto entry) { return entry.second; });
  if (failed != timed.end()) costs.resize(failed->first - 1);
  timed.erase(failed, timed.end());
  map.timed_counts.clear();
  if (timed.empty()) return;

  // More tables never make a map cheaper, so a figure above a later one was disturbed.
  for (auto later = std::prev(timed.end()); later != timed.begin(); --later) {
    double& earlier = std::prev(later)->second;
    earlier = std::min(earlier, later->second);
  }
  const std::vector<double> guesses = costs;
  for (std::size_t tables = 1; tables <= costs.size(); ++tables) {
    const auto above = timed.lower_bound(tables);
    const auto nearest = above == timed.end() ? std::prev(above) : above;
    const double cost = nearest->second * (guesses[tables - 1] / guesses[nearest->first - 1]);
    costs[tables - 1] = tables == 1 ? cost : std::max(cost, costs[tables - 2]);
    if (nearest->first == tables) map.timed_counts.insert(tables);
  }
}

}  // namespace

void time_maps(FormulaTimer& timer, Profile& profile, std::span<const MapTrial> maps,
               bool fits_arithmetic, const Care& care) {
  const auto trial_of = [&](const MapCosts& map, std::size_t tables) {
    return Trial{Workload().map_steps(steps_for(map, tables), map.layout, tables).formula(),
                 profile.variant};
  };
  const auto one_map = [&](double ns, std::size_t steps) {
    return std::max((ns - profile.overhead) / static_cast<double>(steps) - profile.multiply,
                    least_cost);
  };
  const bool simulates = care.simulates();
  const auto is_timed = [&](const MapTrial& trial) {
    return !simulates ||
           (timer.effort > Effort::estimate && needs_clock(profile.maps[trial.map], trial.tables));
  };
  std::vector<Trial> trials;
  for (const MapTrial& trial : maps) {
    if (is_timed(trial)) trials.push_back(trial_of(profile.maps[trial.map], trial.tables));
  }
  const std::size_t map_trials = trials.size();
  std::span<const double> counts = timed_runs;
  if (simulates)
    counts = timer.problem.field.words() <= most_words_for_short_runs ? simulated_runs
                                                                      : long_simulated_runs;
  std::vector<Trial> arithmetic;
  if (fits_arithmetic) arithmetic = arithmetic_trials(profile.variant, counts);
  if (fits_arithmetic && !simulates) {
    std::ranges::copy(arithmetic, back_inserter(trials));
    trials.push_back(division_trial(profile, timer.problem));
  }
  const std::vector<double> times = timer.times_of(trials, simulates ? quick_care : care);
  profile.cycle = timer.stopwatch.cycle_ns();
  if (fits_arithmetic && simulates) {
    fit_arithmetic(profile, counts, timer.times_of(arithmetic, by_model));
  } else if (fits_arithmetic) {
    fit_arithmetic(profile, counts, std::span(times).subspan(map_trials, arithmetic.size()));
    profile.division = std::max(times.back() - profile.overhead, least_cost);
  }

  std::map<std::size_t, std::map<std::size_t, double>> timed;
  for (auto ns = times.begin(); const MapTrial& trial : maps) {
    MapCosts& map = profile.maps[trial.map];
    if (timer.can_simulate() && map.simulated == 0)
      map.simulated = one_map(timer.simulated_ns(trial_of(map, 1)), steps_for(map, 1));
    timed[trial.map][trial.tables] =
        is_timed(trial)
            ? one_map(*ns++, steps_for(map, trial.tables))
            : map.simulated + profile.cycle * jit::cache_miss_cycles(
                                                  map.layout, trial.tables * map.layout.bytes());
  }
  for (const auto& [index, costs] : timed) {
    MapCosts& map = profile.maps[index];
    record_costs(map, costs);
    if (map.timed_counts.empty())
      profile.skipped.push_back(map.layout.describe() + ": no memory for their tables");
  }
}

void drop_untimed_maps(Profile& profile) {
  std::erase_if(profile.maps, [](const MapCosts& map) { return map.timed_counts.empty(); });
}

void measure_overlap(FormulaTimer& timer, Profile& profile, const Care& care) {
  if (profile.maps.empty() || timer.problem.target.isa == jit::Isa::portable) return;
  const MapCosts& map = profile.maps.front();
  if (map.by_table_count.size() < 2) return;
  const std::array trials{
      Trial{field::Formula(), profile.variant},
      Trial{Workload().map_steps(4, map.layout, 2).formula(), profile.variant},
      Trial{Workload().tripling_steps(2, map.layout, 2).formula(), profile.variant},
      Trial{Workload().staggered_steps(4, map.layout, 2).formula(), profile.variant},
      Trial{Workload().gathering_steps(4, map.layout, 2).formula(), profile.variant}};
  const std::vector<double> times = timer.times_of(trials, care);
  const auto predicted = [&](std::size_t trial) {
    return predict(trials[trial].formula, profile.variant, profile, timer.problem).ns;
  };
  profile.overlap = {1, profile.variant.prepares ? profile.multiply : 0};
  // The serial steps set the scale, since the profile's other figures met other noise.
  const double scale = predicted(1) / (times[1] - times[0]);
  // A prediction is linear in each share.
  const auto fit = [&](double& share, std::initializer_list<std::size_t> sample) {
    double shown = 0;
    double hidable = 0;
    for (const std::size_t trial : sample) {
      share = 0;
      const double least = predicted(trial);
      share = 1;
      shown += scale * (times[trial] - times[0]) - least;
      hidable += predicted(trial) - least;
    }
    if (std::isfinite(shown / hidable)) share = std::clamp(shown / hidable, 0.1, 1.0);
  };
  fit(profile.exposed_products, {4});
  fit(profile.overlap.exposed, {2, 3});
}

}  // namespace gfjit::profile
