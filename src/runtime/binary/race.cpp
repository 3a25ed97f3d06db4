#include "runtime/binary/race.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

namespace gfjit::runtime {
namespace {

using profile::Conjugation;
using profile::Recipe;

struct Entry {
  std::size_t racers;
  double margin;  // over the winner's score, by the model
};
constexpr Entry usual_leaders{7, 1.25};
constexpr Entry thorough_leaders{12, 1.25};
constexpr Entry usual_relatives{3, 1.15};
constexpr Entry thorough_relatives{8, 1.15};
constexpr Entry usual_swaps{2, 1.01};
constexpr Entry thorough_swaps{12, 1.05};
constexpr int usual_relative_heats = 2;
constexpr int thorough_heats = 4;
constexpr std::size_t finalists = 9;
constexpr std::chrono::milliseconds longest_final_wait{100};

void keep_best(std::vector<Plan>& plans, const Entry& entry, const PlanBuilder& builder,
               const Plan& winner) {
  const auto score = [&](const Plan& plan) { return builder.score(plan); };
  std::erase_if(plans,
                [&](const Plan& plan) { return score(plan) > entry.margin * score(winner); });
  std::ranges::stable_sort(plans, {}, score);
  if (plans.size() > entry.racers) plans.resize(entry.racers);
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

// Returns whether a rival won.
bool Race::heat(std::vector<Plan> rivals) {
  if (rivals.empty()) return false;
  rivals.insert(rivals.begin(), winner_);
  std::vector<profile::Trial> trials;
  trials.reserve(rivals.size());
  for (const Plan& plan : rivals) {
    trials.push_back({plan.formula, plan.recipe.variant});
    trials.back().name = summary_of(plan) + "; " +
                         std::to_string(plan.predicted_ns + builder_.profile.overhead) +
                         " ns predicted";
  }
  const profile::Ranking ranking =
      timer_.rank(trials, is_thorough() ? profile::thorough_care : profile::racing_care, true);
  const std::vector<double>& scores = ranking.scores;
  const std::size_t best = ranking.order.front();
  for (std::size_t i = 0; i < rivals.size(); ++i) {
    if (i != best && std::isfinite(scores[i]))
      losers_.emplace(scores[i] / scores[best], std::move(rivals[i]));
  }
  winner_ = std::move(rivals[best]);
  return best > 0;
}

void Race::try_leaders(std::vector<Plan> plans) {
  std::erase_if(plans, [&](const Plan& plan) { return plan.recipe == winner_.recipe; });
  // The model is weakest where it compares algorithms.
  const auto other = std::ranges::find_if(
      plans, [&](const Plan& plan) { return plan.algorithm() != winner_.algorithm(); });
  const std::optional<Recipe> outsider =
      other == plans.end() ? std::nullopt : std::optional(other->recipe);
  keep_best(plans, is_thorough() ? thorough_leaders : usual_leaders, builder_, winner_);
  if (outsider) enter(plans, *outsider);
  heat(std::move(plans));
}

void Race::try_relatives() {
  for (int heats = is_thorough() ? thorough_heats : usual_relative_heats; heats > 0; --heats) {
    if (!heat(relatives()) || is_late()) return;
  }
}

std::vector<Plan> Race::relatives() {
  const profile::Problem& problem = builder_.problem;
  std::vector<Plan> rivals;
  for (const profile::MapCosts& map : builder_.profile.maps) {
    Recipe recipe = winner_.recipe;
    for (Conjugation* by : conjugations_of(recipe)) {
      if (by->map && by->map->method == map.shape.method && !by->is_restricted) by->map = map.shape;
    }
    enter(rivals, recipe);
  }
  keep_best(rivals, is_thorough() ? thorough_relatives : usual_relatives, builder_, winner_);

  const auto enter_variant = [&](const jit::Variant& variant) {
    Recipe recipe = winner_.recipe;
    recipe.variant = variant;
    enter(rivals, recipe);
  };
  for (jit::Variant variant : builder_.profile.close_variants) {
    variant.inline_limit = winner_.recipe.variant.inline_limit;
    enter_variant(variant);
  }
  if (problem.target.isa != jit::Isa::portable) {
    const int words = problem.field.words();
    jit::Variant variant = winner_.recipe.variant;
    variant.reorders = !variant.reorders;
    // The core reorders short operations by itself, and long ones gain nothing from inlining.
    if (words > 4 || is_thorough()) enter_variant(variant);
    for (const int limit : jit::inline_limits) {
      variant = winner_.recipe.variant;
      const bool is_next = limit <= 3 * variant.inline_limit && variant.inline_limit <= 3 * limit;
      variant.inline_limit = limit;
      if (words <= 16 && (is_next || is_thorough())) enter_variant(variant);
    }
  }
  return rivals;
}

void Race::try_swaps(bool may_add_or_drop) {
  for (int heats = is_thorough() ? thorough_heats : 1; heats > 0 && !is_late(); --heats) {
    std::vector<Plan> rivals;
    Recipe recipe = winner_.recipe;
    const std::vector<Conjugation*> sites = conjugations_of(recipe);
    for (std::size_t i = 0; i < sites.size(); ++i) {
      if (may_add_or_drop) enter(rivals, with_conjugation(recipe, i, {}));
      if (!may_add_or_drop && !sites[i]->map) continue;
      for (const profile::MapCosts& map : builder_.profile.maps)
        enter(rivals, with_conjugation(recipe, i, {map.shape, sites[i]->is_restricted}));
    }
    keep_best(rivals, is_thorough() ? thorough_swaps : usual_swaps, builder_, winner_);
    if (!heat(std::move(rivals))) return;
  }
}

void Race::hold_final() {
  std::vector<Plan> rivals;
  for (auto& [margin, plan] : std::exchange(losers_, {})) {
    if (rivals.size() < finalists) rivals.push_back(std::move(plan));
  }
  auto& patience = timer_.stopwatch.quiet_core.patience;
  patience = std::max(patience, std::min<Clock::duration>(due_ - Clock::now(), longest_final_wait));
  heat(std::move(rivals));
}

}  // namespace gfjit::runtime
