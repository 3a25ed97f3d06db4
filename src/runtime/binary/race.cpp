#include "runtime/binary/race.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <tuple>
#include <utility>

#include "jit/binary/rough_costs.hpp"
#include "profile/map_trials.hpp"
#include "runtime/binary/candidates.hpp"

namespace gfjit::runtime {
namespace {

using profile::Conjugation;
using profile::Recipe;

struct Entry {
  std::size_t racers;
  double margin;  // over the winner's score, by the model
};
constexpr Entry usual_leaders{4, 1.12};
constexpr Entry thorough_leaders{12, 1.25};
constexpr Entry tiny_leaders{24, 3};
constexpr Entry usual_relatives{2, 1.04};
// The costs of lookups are timed, so they carry noise.
constexpr Entry lookup_relatives{3, 1.15};
constexpr Entry thorough_relatives{8, 1.15};
constexpr Entry thorough_swaps{12, 1.05};
// The simulator is seldom further out than this, unless plans differ in kind.
constexpr Entry usual_final{3, 1.08};
constexpr Entry thorough_final{9, HUGE_VAL};
constexpr double final_outsiders_margin = 1.25;
constexpr int thorough_heats = 4;

// Plans of one kind have the same errors in a model.
auto kind_of(const Plan& plan) {
  const auto& tables = plan.formula.tables();
  return std::tuple(plan.algorithm(), plan.recipe.ending, plan.recipe.descents.size(),
                    plan.formula.is_constant_time(), plan.recipe.variant.inline_limit,
                    plan.recipe.variant.prepares,
                    tables.empty() ? 0 : tables.back().layout.block_bits);
}

void keep_best(std::vector<Plan>& plans, const Entry& entry, const PlanBuilder& builder,
               const Plan& winner) {
  const auto score = [&](const Plan& plan) { return builder.score(plan); };
  std::erase_if(plans,
                [&](const Plan& plan) { return score(plan) > entry.margin * score(winner); });
  std::ranges::stable_sort(plans, {}, score);
  if (plans.size() > entry.racers) plans.resize(entry.racers);
}

// Whether more inlining would change the plan, and might pay.
bool has_calls(const Plan& plan, const profile::Problem& problem) {
  const auto is_called = [&](const field::Formula::Table& table) {
    return jit::rough_map_cycles(table.layout, problem.field, problem.target) >
           plan.recipe.variant.inline_limit;
  };
  return problem.field.words() <= 8 &&
         (plan.formula.tables().empty() || std::ranges::any_of(plan.formula.tables(), is_called));
}

std::string summary_of(const Plan& plan) {
  const jit::Variant& variant = plan.recipe.variant;
  return plan.outline() + "; " + plan.describe_tables() + "; " + variant.describe() +
         "; inline to " + std::to_string(variant.inline_limit) +
         (variant.reorders ? ", scheduled" : "");
}

// Steps that have the same shift share a table, and so change together.
Recipe with_conjugation(Recipe recipe, std::size_t index, const Conjugation& by) {
  const std::vector<Conjugation*> all = conjugations_of(recipe);
  const Conjugation old = std::exchange(*all[index], by);
  const std::size_t before_chain = all.size() - recipe.chain.size();
  if (index < before_chain) return recipe;
  for (profile::ChainStep& step : recipe.chain) {
    if (step.shift == recipe.chain[index - before_chain].shift && step.by == old) step.by = by;
  }
  return recipe;
}

}  // namespace

void Race::enter(std::vector<Plan>& rivals, const Recipe& recipe) {
  const auto is_this = [&](const auto& loser) { return loser.second.recipe == recipe; };
  if (recipe == winner_.recipe || std::ranges::any_of(losers_, is_this) ||
      std::ranges::find(rivals, recipe, &Plan::recipe) != rivals.end())
    return;
  Plan plan = builder_.build(recipe);
  if (builder_.allows(plan)) rivals.push_back(std::move(plan));
}

bool Race::heat(std::vector<Plan> rivals) {
  return heat(std::move(rivals), is_thorough()           ? profile::thorough_care
                                 : timer_.can_simulate() ? profile::by_model
                                                         : profile::racing_care);
}

// Returns whether a rival won.
bool Race::heat(std::vector<Plan> rivals, const profile::Care& care) {
  if (rivals.empty()) return false;
  const bool simulates = care.simulates();
  rivals.insert(rivals.begin(), winner_);
  std::vector<profile::Trial> trials;
  trials.reserve(rivals.size());
  for (Plan& plan : rivals) {
    trials.push_back({plan.formula, plan.recipe.variant});
    if (simulates) {
      builder_.simulate(plan, timer_);
      trials.back().estimated_ns = plan.predicted_ns + builder_.profile.overhead;
    }
    trials.back().name = summary_of(plan) + "; " +
                         std::to_string(plan.predicted_ns + builder_.profile.overhead) +
                         " ns predicted";
  }
  const profile::Ranking ranking = timer_.rank(trials, care, true);
  const std::vector<double>& scores = ranking.scores;
  const std::size_t best = ranking.order.front();
  for (std::size_t i = 0; i < rivals.size(); ++i) {
    if (i != best && std::isfinite(scores[i]))
      losers_.emplace(scores[i] / (simulates ? 1 : scores[best]), std::move(rivals[i]));
  }
  winners_score_ = simulates ? scores[best] : 1;
  winner_ = std::move(rivals[best]);
  return best > 0;
}

void Race::try_leaders(std::vector<Plan> plans) {
  std::erase_if(plans, [&](const Plan& plan) { return plan.recipe == winner_.recipe; });
  // A model is weakest where it compares plans of different kinds.
  std::vector<Plan> outsiders;
  for (const Plan& plan : plans) {
    if (kind_of(plan) != kind_of(winner_) &&
        std::ranges::count(outsiders, kind_of(plan), kind_of) == 0)
      outsiders.push_back(plan);
  }
  keep_best(outsiders, {3, outsiders_margin}, builder_, winner_);
  const bool is_tiny =
      builder_.problem.field.degree() <= largest_tiny_degree && timer_.can_simulate();
  keep_best(plans,
            is_tiny         ? tiny_leaders
            : is_thorough() ? thorough_leaders
                            : usual_leaders,
            builder_, winner_);
  for (const Plan& plan : outsiders) enter(plans, plan.recipe);
  heat(std::move(plans));
}

void Race::try_relatives() {
  // Division steps have nothing to vary.
  if (winner_.algorithm() == "division_steps") return;
  const int words = builder_.problem.field.words();
  const jit::Variant& variant = winner_.recipe.variant;  // it follows the heats
  for (int rounds = is_thorough() ? thorough_heats : 1; rounds > 0; --rounds) {
    const Recipe before = winner_.recipe;
    std::vector<jit::Variant> others = builder_.profile.close_variants;
    for (jit::Variant& other : others) other.inline_limit = variant.inline_limit;
    heat(with_variants(others));
    heat(with_other_maps());
    if (!timer_.can_simulate()) return;

    others.clear();
    // Each count has a matrix of its own, which could push the tables out of the nearest cache.
    const bool has_room = winner_.formula.table_bytes() <= profile::always_cached_bytes;
    for (int count = 1; has_room && variant.squares_by_gfni && count <= jit::most_squarings_at_once;
         ++count) {
      if (count == 2 || is_thorough()) others.emplace_back(variant).squarings_at_once = count;
    }
    heat(with_variants(others));

    others.clear();
    if (is_thorough()) others.emplace_back(variant).reorders = !variant.reorders;
    for (const int limit : jit::inline_limits) {
      const bool is_next =
          limit == 3 * variant.inline_limit && has_calls(winner_, builder_.problem);
      // Long operations gain nothing from inlining.
      if (words <= 16 && (is_thorough() || is_next))
        others.emplace_back(variant).inline_limit = limit;
    }
    heat(with_variants(others));
    if (winner_.recipe == before) return;
  }
}

std::vector<Plan> Race::with_other_maps() {
  std::vector<Plan> rivals;
  for (const profile::MapCosts& map : builder_.profile.maps) {
    Recipe recipe = winner_.recipe;
    for (Conjugation* by : conjugations_of(recipe)) {
      if (by->map && by->map->method == map.shape.method && !by->is_restricted) by->map = map.shape;
    }
    enter(rivals, recipe);
  }
  const Entry& usual = winner_.formula.is_constant_time() ? usual_relatives : lookup_relatives;
  keep_best(rivals, is_thorough() ? thorough_relatives : usual, builder_,
            builder_.build(winner_.recipe));
  return rivals;
}

std::vector<Plan> Race::with_variants(const std::vector<jit::Variant>& variants) {
  std::vector<Plan> rivals;
  for (const jit::Variant& variant : variants) {
    Recipe recipe = winner_.recipe;
    recipe.variant = variant;
    enter(rivals, recipe);
  }
  return rivals;
}

void Race::try_swaps(bool may_add_or_drop) {
  for (int heats = is_thorough() ? thorough_heats : 0; heats > 0; --heats) {
    std::vector<Plan> rivals;
    Recipe recipe = winner_.recipe;
    const std::vector<Conjugation*> sites = conjugations_of(recipe);
    for (std::size_t i = 0; i < sites.size(); ++i) {
      if (may_add_or_drop) enter(rivals, with_conjugation(recipe, i, {}));
      if (!may_add_or_drop && !sites[i]->map) continue;
      for (const profile::MapCosts& map : builder_.profile.maps)
        enter(rivals, with_conjugation(recipe, i, {map.shape, sites[i]->is_restricted}));
    }
    keep_best(rivals, thorough_swaps, builder_, winner_);
    if (!heat(std::move(rivals))) return;
  }
}

void Race::hold_final() {
  if (timer_.effort == profile::Effort::estimate) return;
  const Entry& entry = is_thorough() ? thorough_final : usual_final;
  std::vector<Plan> rivals;
  for (auto& [score, plan] : std::exchange(losers_, {})) {
    const bool is_outsider = kind_of(plan) != kind_of(winner_) &&
                             std::ranges::count(rivals, kind_of(plan), kind_of) == 0;
    const double margin = score / winners_score_;
    if ((rivals.size() < entry.racers && margin <= entry.margin) ||
        (is_outsider && margin <= final_outsiders_margin))
      rivals.push_back(std::move(plan));
  }
  heat(std::move(rivals), is_thorough() ? profile::thorough_care : profile::racing_care);
}

}  // namespace gfjit::runtime
