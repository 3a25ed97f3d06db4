#include "runtime/binary/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>

#include "runtime/binary/norm_recipe.hpp"

namespace gfjit::runtime {
namespace {

using profile::MapCosts;
using search::TableChoice;

// Above this, maps keep the core too busy for anything to run beside them.
constexpr double most_exposed = 0.85;

bool is_never_dearer(const search::Costs& a, const search::Costs& b) {
  return a.lookup.size() >= b.lookup.size() &&
         std::equal(b.lookup.begin(), b.lookup.end(), a.lookup.begin(), std::greater_equal());
}

MapCosts map_of(const TableChoice& choice, const profile::Profile& profile) {
  return profile.maps.empty() ? MapCosts{} : profile.maps[choice.family];
}

// The distinct plans that the constraints allow.
class Pool {
 public:
  enum class Keeps { all, as_given, frontier };

  explicit Pool(PlanBuilder& builder, Keeps keeps = Keeps::all)
      : builder_(builder), profile_(builder.profile), keeps_(keeps) {}

  void add_chain(const std::vector<search::Step>& steps, const TableChoice& choice) {
    add(chain_plan(builder_, steps, map_of(choice, profile_), keeps_ != Keeps::as_given));
  }

  void add_division_steps() {
    add(builder_.build({.variant = profile_.variant, .ending = profile::Ending::division_steps}));
  }

  // A short chain never reaches the steady state for which the profile's variant was chosen.
  void add_with_fewest_bits(profile::Recipe recipe, const jit::VariantSpace& space) {
    jit::Variant& variant = recipe.variant;
    variant.squares_by_gfni = space.can_square_by_gfni;
    variant.squarings_at_once = 1;
    for (const bool prepares : {false, true}) {
      variant.prepares = prepares;
      variant.working_bits = std::ranges::min(prepares ? space.prepared_bits : space.working_bits);
      for (const jit::Reduction reduction : space.reductions) {
        variant.after_product = variant.after_square = reduction;
        add(builder_.build(recipe));
      }
    }
  }

  // One share cannot describe every chain, so bolder chains are sought too. They tend to take more
  // tables than the caches hold, so each comes also with just one table more than the serial chain.
  void add_overlapped_chains(const std::vector<search::Step>& serial, const TableChoice& choice) {
    if (profile_.overlap.exposed > most_exposed) return;
    const std::size_t few = search::table_shifts(serial).size() + 1;
    const auto add_best = [&](double exposed, const search::Costs& costs) {
      const search::Plan plan = search::overlapped_plan(builder_.problem.field.degree(), costs,
                                                        {exposed, profile_.overlap.lead}, serial);
      add_chain(plan.steps, choice);
      return search::table_shifts(plan.steps).size();
    };
    const bool is_thorough = profile_.effort == profile::Effort::thorough;
    for (const double exposed : is_thorough ? std::vector{profile_.overlap.exposed, 0.5, 0.3, 0.15}
                                            : std::vector{0.6, 0.3}) {
      if (add_best(exposed, choice.costs) > few) add_best(exposed, choice.costs.with_at_most(few));
    }
  }

  // In one word, maps are so short that a chain should overlap nearly all of them. The profile does
  // not show that if its variant prepares a factor, which doubles the length of each value.
  void add_one_word_chain(const TableChoice& choice, jit::Variant variant) {
    const jit::MapShape shape = map_of(choice, profile_).shape;
    if (choice.bytes == 0 || shape.chunks > 1) return;
    variant.working_bits = 64;
    const int degree = builder_.problem.field.degree();
    const search::Plan plan = search::overlapped_plan(
        degree, choice.costs, {0.15, 0}, search::quick_plan(degree, choice.costs).steps);
    add(builder_.build(
        {.variant = variant, .chain = profile::chain_of(plan.steps, choice.costs, 0, {shape})}));
  }

  // With all the room, and then with ever less, since a greedy plan may spend it badly. With a
  // `ceiling`, only those that might beat it, and it falls to the best score.
  void add_norm_plans(const MapCosts& map, const jit::Variant& variant, const NormEnd& end,
                      double* ceiling = nullptr) {
    for (std::size_t room = builder_.problem.allowance;;) {
      const auto recipe =
          norm_recipe(builder_, map, variant, end, room, ceiling == nullptr ? HUGE_VAL : *ceiling);
      if (!recipe) return;
      Plan plan = builder_.build(*recipe);
      const std::size_t bytes = plan.formula.table_bytes();
      if (ceiling == nullptr) {
        add(std::move(plan));
      } else if (builder_.score(plan) < *ceiling && builder_.allows(plan)) {
        *ceiling = builder_.score(plan);
        add(std::move(plan));
      }
      // Division steps change the basis by tables that they cannot do without.
      if (bytes == 0 || bytes > room) return;
      room = bytes - 1;
    }
  }

  template <class Key>
  std::vector<Plan> sorted_by(Key key) && {
    std::ranges::stable_sort(plans_, {}, key);
    return std::move(plans_);
  }
  std::vector<Plan> by_score() && {
    return std::move(*this).sorted_by([&](const Plan& plan) { return builder_.score(plan); });
  }

 private:
  static bool is_no_worse(const Plan& plan, const Plan& other) {
    return plan.formula.table_bytes() <= other.formula.table_bytes() &&
           plan.predicted_ns <= other.predicted_ns;
  }

  void add(Plan plan) {
    if (!builder_.allows(plan)) return;
    if (keeps_ == Keeps::frontier) {
      // A large field has tens of thousands of plans, each with matrices of up to a megabyte.
      if (std::ranges::any_of(plans_, [&](const Plan& kept) { return is_no_worse(kept, plan); }))
        return;
      std::erase_if(plans_, [&](const Plan& kept) { return is_no_worse(plan, kept); });
      plan.formula.forget_columns();
    }
    if (std::ranges::find(plans_, plan.recipe, &Plan::recipe) == plans_.end())
      plans_.push_back(std::move(plan));
  }

  PlanBuilder& builder_;
  const profile::Profile& profile_;
  Keeps keeps_;
  std::vector<Plan> plans_;
};

// Where memory is free, one search covers every number of a family's tables.
std::vector<TableChoice> choices_to_search(const PlanBuilder& builder) {
  const std::vector<search::Family> families = builder.profile.families();
  std::vector<TableChoice> choices = search::table_choices(families);
  if (builder.problem.price_ns_per_kib > 0) return choices;
  std::erase_if(choices, [&](const TableChoice& choice) {
    return choice.costs.lookup.size() < families[choice.family].costs.lookup.size();
  });
  return choices;
}

}  // namespace

Plan chain_plan(PlanBuilder& builder, const std::vector<search::Step>& steps, const MapCosts& map,
                bool may_square_early) {
  const profile::Profile& profile = builder.profile;
  profile::Recipe recipe{
      .variant = profile.variant,
      .chain = profile::chain_of(steps, profile.costs(map), profile.overlap.lead, {map.shape})};
  // The interpreter runs one operation at a time, so it would hide nothing.
  recipe.squares_early = may_square_early && !builder.problem.lends_tables &&
                         builder.problem.target.isa != jit::Isa::portable &&
                         can_square_early(recipe.chain);
  return builder.build(recipe);
}

Candidates find_candidates(PlanBuilder& builder, std::size_t max_states) {
  const profile::Problem& problem = builder.problem;
  const profile::Profile& profile = builder.profile;
  const int degree = problem.field.degree();
  std::multimap<double, TableChoice> by_bound;
  for (const TableChoice& choice : choices_to_search(builder))
    by_bound.emplace(search::cost_lower_bound(degree, choice.costs) + problem.rent(choice.bytes),
                     choice);

  Pool pool(builder);
  const TableChoice* best_choice = &by_bound.begin()->second;
  search::Plan best{.steps = {}, .cost = HUGE_VAL};
  bool is_proved = true;
  std::set<field::MapMethod> methods;
  std::vector<const TableChoice*> searched;
  for (const auto& [bound, choice] : by_bound) {
    // Each method gets a plan for the race, even one that the model puts behind.
    const bool is_first =
        choice.bytes > 0 && methods.insert(map_of(choice, profile).shape.method).second;
    const double rent = problem.rent(choice.bytes);
    const bool is_beaten =
        bound >= best.cost ||
        std::ranges::any_of(searched, [&, &costs = choice.costs](const TableChoice* other) {
          return problem.rent(other->bytes) <= rent && is_never_dearer(other->costs, costs);
        });
    if (is_beaten && (!is_first || bound > outsiders_margin * best.cost)) continue;
    if (is_beaten) {
      pool.add_chain(search::quick_plan(degree, choice.costs).steps, choice);
      continue;
    }
    searched.push_back(&choice);
    // Once the proof has failed, a quick plan is as good a guess as a long search.
    search::Plan plan =
        search::best_plan(degree, choice.costs, {is_proved ? max_states : 0, best.cost - rent});
    is_proved = is_proved && plan.optimal;
    pool.add_chain(plan.steps, choice);
    plan.cost += rent;
    if (plan.cost >= best.cost) continue;
    best = std::move(plan);
    best_choice = &choice;
  }
  pool.add_overlapped_chains(best.steps, *best_choice);
  // Those want more tables, for which the budget may hold only smaller ones.
  const auto most_tables = [](const auto& entry) { return entry.second.costs.lookup.size(); };
  if (best_choice->costs.lookup.size() <= search::table_shifts(best.steps).size())
    pool.add_overlapped_chains(best.steps,
                               std::ranges::max_element(by_bound, {}, most_tables)->second);
  pool.add_division_steps();

  // A map on a subfield wants fully reduced values, which the profile's variant may not keep.
  const jit::VariantSpace space(problem.field, problem.target);
  for (const jit::Variant& variant : {profile.variant, space.fully_reducing(profile.variant)}) {
    std::map<std::pair<field::MapMethod, NormEnd>, double> ceilings;
    for (const MapCosts& map : profile.maps) {
      for (const NormEnd& end : norm_ends(builder, map))
        pool.add_norm_plans(map, variant, end,
                            &ceilings.try_emplace({map.shape.method, end}, HUGE_VAL).first->second);
    }
  }
  if (problem.field.words() == 1 && profile.variant.prepares) {
    for (const auto& [bound, choice] : by_bound)
      pool.add_one_word_chain(choice, space.fully_reducing(profile.variant));
  }
  profile::Recipe best_chain =
      chain_plan(builder, best.steps, map_of(*best_choice, profile)).recipe;
  if (degree <= largest_tiny_degree && space.is_emitted) {
    pool.add_with_fewest_bits(best_chain, space);
    const search::Plan by_squarings = search::quick_plan(degree, profile.costs(MapCosts()));
    pool.add_with_fewest_bits(chain_plan(builder, by_squarings.steps, {}).recipe, space);
  }
  return {std::move(pool).by_score(), is_proved, std::move(best_chain)};
}

Candidates complete_chain(PlanBuilder& builder, std::span<const search::DraftStep> draft) {
  const int degree = builder.problem.field.degree();
  Pool pool(builder, Pool::Keeps::as_given);
  for (const TableChoice& choice : choices_to_search(builder)) {
    if (const auto steps = search::complete_draft(draft, degree, choice.costs))
      pool.add_chain(*steps, choice);
  }
  std::vector<Plan> plans = std::move(pool).by_score();
  if (plans.empty()) {
    const std::size_t tables = search::table_shifts(search::resolve_draft(draft, degree)).size();
    throw std::invalid_argument("the chain asks for " + std::to_string(tables) +
                                (tables == 1 ? " table" : " tables") + ", and a budget of " +
                                std::to_string(builder.problem.budget_bytes) +
                                " bytes holds too few");
  }
  return {std::move(plans), false};
}

Frontier find_frontier(PlanBuilder& builder, profile::FormulaTimer& timer,
                       const std::function<void(std::size_t, std::size_t)>& on_progress) {
  const profile::Profile& profile = builder.profile;
  const std::vector<search::Family> families = profile.families();
  Pool pool(builder, Pool::Keeps::frontier);
  std::size_t first_unproved_bytes = SIZE_MAX;
  for (const auto& [choice, plan] :
       search::frontier(builder.problem.field.degree(), families, search::Model::variable_cost,
                        {usual_max_states}, on_progress)) {
    pool.add_chain(plan.steps, choice);
    pool.add_overlapped_chains(plan.steps, choice);
    if (!plan.optimal) first_unproved_bytes = std::min(first_unproved_bytes, choice.bytes);
  }
  for (const MapCosts& map : profile.maps) {
    for (const NormEnd& end : norm_ends(builder, map))
      pool.add_norm_plans(map, profile.variant, end);
  }
  pool.add_division_steps();

  Frontier frontier;
  for (Plan& plan : std::move(pool).sorted_by(
           [](const Plan& of) { return std::pair(of.formula.table_bytes(), of.predicted_ns); })) {
    builder.simulate(plan, timer);
    // A gain that no dump would show is none.
    if (!frontier.plans.empty() && plan.predicted_ns > frontier.plans.back().predicted_ns - 0.01)
      continue;
    if (plan.formula.table_bytes() < first_unproved_bytes) ++frontier.proved;
    frontier.plans.push_back(std::move(plan));
  }
  return frontier;
}

}  // namespace gfjit::runtime
