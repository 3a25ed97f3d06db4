#include "runtime/binary/norm_recipe.hpp"

#include <algorithm>
#include <array>

#include "profile/prediction.hpp"
#include "runtime/binary/tower.hpp"

namespace gfjit::runtime {
namespace {

using profile::Conjugation;
using profile::Ending;

// A step down by a larger prime would be a chain of its own, and gains little.
constexpr std::array descending_factors{3, 2};

// Greedy, from the top: the earlier a map comes, the more squarings it saves.
class NormPlanner {
 public:
  NormPlanner(PlanBuilder& builder, const profile::MapCosts& map, const jit::Variant& variant,
              std::size_t room)
      : builder_(builder),
        profile_(builder.profile),
        map_(map),
        recipe_{variant},
        degree_(builder.problem.field.degree()),
        room_(room) {}

  std::optional<profile::Recipe> run(const NormEnd& end, double ceiling_ns) {
    recipe_.ending = end.ending;
    if (end.ending == Ending::tower && !take(builder_.tower(end.degree).table_bytes()))
      return std::nullopt;
    for (const int factor : descending_factors) {
      while (degree_ / end.degree % factor == 0) descend(factor);
    }
    if (end.ending == Ending::division_steps)
      work_ns_ += division_ns(degree_, profile_, builder_.problem);
    const bool has_chain = degree_ > 1 && recipe_.ending == Ending::chain;
    const Choice map = has_chain ? best_map(1) : Choice();
    if (has_chain) work_ns_ += search::cost_lower_bound(degree_, chain_costs(map, map.ns));
    if (std::min(profile_.overlap.exposed, profile_.exposed_products) * work_ns_ >= ceiling_ns)
      return std::nullopt;
    if (has_chain) {
      const search::Costs costs = chain_costs(map, map.ns + builder_.problem.rent(map.bytes));
      recipe_.chain = profile::chain_of(search::quick_plan(degree_, costs).steps, costs,
                                        profile_.overlap.lead, map.by);
    }
    return std::move(recipe_);
  }

 private:
  struct Choice {
    Conjugation by;
    std::size_t bytes = 0;
    double ns = 0;
  };

  bool take(std::size_t bytes) {
    if (bytes > room_) return false;
    room_ -= bytes;
    return true;
  }

  Choice priced(const Conjugation& by, int power) {
    const field::MapLayout layout = builder_.layout_for(by, degree_, power, recipe_.variant);
    return {by, layout.bytes(), profile::map_ns(layout, 0, profile_, builder_.problem)};
  }

  // The cheaper form of the map on the current subfield.
  Choice best_map(int power) {
    const Choice whole = priced({map_.shape}, power);
    if (!builder_.can_restrict_to(degree_)) return whole;
    Choice restricted = priced({map_.shape, true}, power);
    restricted.ns += full_reduction_ns(recipe_.variant, profile_, builder_.problem);
    return restricted.ns < whole.ns && restricted.bytes <= 2 * whole.bytes ? restricted : whole;
  }

  void descend(int factor) {
    const int lower = degree_ / factor;
    profile::Descent& descent = recipe_.descents.emplace_back();
    for (int power = lower; power < degree_; power += lower) {
      const Choice map = best_map(power);
      const bool pays = map.ns + builder_.problem.rent(map.bytes) < power * profile_.square;
      descent.push_back(pays && take(map.bytes) ? map.by : Conjugation());
      work_ns_ += (descent.back().map ? map.ns : power * profile_.square) +
                  (lower > 1 ? 2 : 0) * profile_.multiply;
    }
    degree_ = lower;
  }

  [[nodiscard]] search::Costs chain_costs(const Choice& map, double lookup) const {
    return {profile_.multiply, profile_.square,
            std::vector(std::min(room_ / map.bytes, map_.by_table_count.size()), lookup)};
  }

  PlanBuilder& builder_;
  const profile::Profile& profile_;
  const profile::MapCosts& map_;
  profile::Recipe recipe_;
  int degree_;  // of the subfield that holds the norm so far
  std::size_t room_;
  double work_ns_ = 0;  // at most that of the steps so far
};

}  // namespace

std::vector<NormEnd> norm_ends(const PlanBuilder& builder, const profile::MapCosts& map) {
  const int degree = builder.problem.field.degree();
  int lowest = degree;
  for (const int factor : descending_factors) {
    while (lowest % factor == 0) lowest /= factor;
  }
  std::vector<NormEnd> ends;
  if (map.shape.method == field::MapMethod::bit_matrix && lowest == 1) {
    // A tower's level is quicker than a descent, unless its maps are long.
    for (int top = highest_tower_degree; is_tower_degree(top) && ends.size() < 2; top /= 2) {
      if (degree % top == 0) ends.push_back({Ending::tower, top});
    }
  }
  if (lowest < degree) ends.push_back({Ending::chain, lowest});
  if (lowest > 1 && builder.can_restrict_to(lowest) &&
      division_ns(lowest, builder.profile, builder.problem) <
          search::cost_lower_bound(lowest, builder.profile.costs(map)) * 2)
    ends.push_back({Ending::division_steps, lowest});
  return ends;
}

std::optional<profile::Recipe> norm_recipe(PlanBuilder& builder, const profile::MapCosts& map,
                                           const jit::Variant& variant, const NormEnd& end,
                                           std::size_t room, double ceiling_ns) {
  return NormPlanner(builder, map, variant, room).run(end, ceiling_ns);
}

}  // namespace gfjit::runtime
