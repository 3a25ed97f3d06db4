#include "bench/paper_experiment.hpp"

#include <algorithm>
#include <stdexcept>

#include "bench/harness.hpp"
#include "profile/map_trials.hpp"
#include "profile/variant_search.hpp"
#include "runtime/binary/candidates.hpp"

namespace gfjit::bench {
namespace {

using profile::MapCosts;
using profile::Profile;

constexpr int usual_block_bits = 8;

void time_every_count(profile::FormulaTimer& timer, Profile& profile) {
  timer.stopwatch.quiet_core.patience = profile::thorough_patience;
  std::vector<profile::MapTrial> trials;
  for (std::size_t i = 0; i < profile.maps.size(); ++i) {
    for (std::size_t n = 1; n <= profile.maps[i].by_table_count.size(); ++n)
      trials.push_back({i, n});
  }
  time_maps(timer, profile, trials, true, profile::thorough_care);
  drop_untimed_maps(profile);
}

Profile profile_whole_tables(profile::FormulaTimer& timer) {
  const profile::Problem& problem = timer.problem;
  timer.stopwatch.quiet_core.patience = profile::thorough_patience;
  Profile profile = estimate_profile(
      problem, best_variants(timer, estimate_profile(problem), profile::Effort::thorough).front());
  profile.is_estimate = false;
  std::erase_if(profile.maps, [](const MapCosts& map) {
    return map.layout.is_constant_time() || map.shape.chunks > 1;
  });
  time_every_count(timer, profile);
  return profile;
}

const MapCosts& usual_map(const Profile& profile) {
  const auto map = std::ranges::find(profile.maps, usual_block_bits,
                                     [](const MapCosts& of) { return of.shape.block_bits; });
  if (map == profile.maps.end())
    throw std::invalid_argument("the budget holds no table with 8-bit blocks");
  return *map;
}

std::vector<double> usual_lookup_cycles(const Profile& profile) {
  std::vector<double> cycles = usual_map(profile).by_table_count;
  for (double& value : cycles) value /= profile.cycle;
  return cycles;
}

std::vector<double> small_page_cycles(profile::Problem problem, Profile profile) {
  problem.pages = field::PagePolicy::small_only;
  profile.maps = {usual_map(profile)};
  profile.maps.front().timed_counts.clear();
  profile::FormulaTimer timer(problem, profile.cycle);
  time_every_count(timer, profile);
  return usual_lookup_cycles(profile);
}

// All chains are timed in the same rounds, so that they meet the same noise.
class Batch {
 public:
  Batch(profile::FormulaTimer& timer, const Profile& profile)
      : timer_(timer), profile_(profile), builder_(timer.problem, profile) {}

  void add(std::vector<TimedChain>& list, const std::vector<search::Step>& steps,
           const MapCosts& map) {
    const field::Formula formula = chain_plan(builder_, steps, map).formula;
    places_.emplace_back(&list, list.size());
    list.push_back({steps, formula.table_bytes(),
                    (chain_cost(steps, profile_.costs(map)) + profile_.overhead) / profile_.cycle});
    trials_.push_back({formula, profile_.variant});
  }

  void time() {
    timer_.stopwatch.quiet_core.patience = profile::thorough_patience;
    const std::vector<double> times = timer_.times_of(trials_, profile::thorough_care);
    for (std::size_t i = 0; const auto& [list, index] : places_)
      (*list)[index].measured = times[i++] / profile_.cycle;
  }

 private:
  profile::FormulaTimer& timer_;
  const Profile& profile_;
  runtime::PlanBuilder builder_;
  std::vector<profile::Trial> trials_;
  std::vector<std::pair<std::vector<TimedChain>*, std::size_t>> places_;
};

}  // namespace

Experiment run_experiment(const profile::Problem& problem) {
  const int degree = problem.field.degree();
  profile::FormulaTimer timer(problem);
  const Profile profile = profile_whole_tables(timer);
  const MapCosts& usual = usual_map(profile);
  Experiment result;
  result.degree = degree;
  result.table_bytes = usual.layout.bytes();
  result.huge_pages =
      name_of(field::TablePages(result.table_bytes, problem.budget_bytes, problem.pages).kind());
  result.lookup_huge_pages = usual_lookup_cycles(profile);
  result.lookup_small_pages = small_page_cycles(problem, profile);

  Batch batch(timer, profile);
  for (const search::Model model : search::models)
    batch.add(result.by_model, plan_by_model(model, degree, profile.costs(usual)).steps, usual);
  const std::vector<search::Step> shortest =
      plan_by_model(search::Model::minimum_length, degree, profile.costs()).steps;
  const std::size_t shifts = table_shifts(with_largest_tables(shortest, shortest.size())).size();
  const std::vector<search::Family> families = profile.families();
  for (std::size_t i = 0; const MapCosts& map : profile.maps) {
    std::vector<search::FrontierPoint> points;
    result.search_seconds += seconds_taken([&] {
      points = search::frontier(degree, {&families[i], 1});
    });
    // The chain with no tables is the same for all.
    const std::size_t first = i++ == 0 ? 0 : 1;
    for (std::size_t n = first; n < points.size(); ++n)
      batch.add(result.optimal, points[n].plan.steps, map);
    for (std::size_t n = first; n <= std::min(shifts, map.by_table_count.size()); ++n)
      batch.add(result.shortest, with_largest_tables(shortest, n), map);
  }
  for (const auto& [choice, plan] : search::frontier(degree, families))
    batch.add(result.frontier, plan.steps, profile.maps[choice.family]);
  batch.time();
  return result;
}

}  // namespace gfjit::bench
