#include "runtime/binary/linear_choice.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "profile/prediction.hpp"

namespace gfjit::runtime {
namespace {

using field::MapMethod;

constexpr std::size_t timed_options = 6;
// By the model, which may be a third off either way.
constexpr double timed_margin = 2;

// Of each method, those that no smaller one beats.
std::vector<jit::MapShape> promising_shapes(std::vector<profile::MapCosts> maps) {
  std::ranges::stable_sort(maps, {},
                           [](const profile::MapCosts& map) { return map.layout.bytes(); });
  std::map<MapMethod, double> best_ns;
  std::vector<jit::MapShape> shapes;
  for (const profile::MapCosts& map : maps) {
    double& best = best_ns.try_emplace(map.shape.method, HUGE_VAL).first->second;
    if (map.by_table_count.front() >= best) continue;
    best = map.by_table_count.front();
    shapes.push_back(map.shape);
  }
  return shapes;
}

}  // namespace

LinearChoice::LinearChoice(const profile::Problem& problem, const jit::Variant& variant,
                           const Forms& forms, Draw draw)
    : variant_(variant), draw_(std::move(draw)) {
  const profile::Profile model = profile::estimate_profile(problem, variant);
  const auto consider = [&](const profile::LinearRecipe& recipe) {
    const field::Formula formula = draw_(recipe);
    if (problem.constant_time && !formula.is_constant_time()) return;
    const std::size_t bytes = formula.table_bytes();
    least_bytes_ = std::min(least_bytes_, bytes);
    if (bytes > problem.allowance) return;
    options_.push_back(
        {recipe, bytes, predict(formula, variant, model, problem).ns + problem.rent(bytes)});
  };
  if (forms.needs_no_table) consider({});
  if (forms.has_matrix) {
    bool has_masks = false;
    for (const jit::MapShape& shape : jit::map_shapes(problem.field, problem.target)) {
      if (shape.chunks > 1 || shape.reduces_first) continue;
      consider({shape});
      has_masks = has_masks || shape.method == MapMethod::masks;
    }
    // Code that is too long to be on offer is better than none.
    if (!has_masks && !forms.needs_no_table) consider({jit::MapShape{MapMethod::masks}});
  }
  for (const jit::MapShape& shape : promising_shapes(model.maps)) {
    for (int count = 1; count <= forms.most_multi_squarings; ++count) consider({shape, count});
  }
  std::ranges::stable_sort(options_, {}, &Option::score);
}

profile::LinearRecipe LinearChoice::best_within(std::size_t room,
                                                profile::FormulaTimer* timer) const {
  std::vector<Option> leaders;
  for (const Option& option : options_) {
    if (option.bytes > room) continue;
    // The model is weakest on the way that takes no table, which is always worth timing.
    if (leaders.empty() || option.bytes == 0 ||
        (leaders.size() < timed_options && option.score < timed_margin * leaders.front().score))
      leaders.push_back(option);
  }
  if (timer == nullptr || !timer->is_timing() || leaders.size() == 1) return leaders.at(0).recipe;
  std::vector<profile::Trial> trials;
  trials.reserve(leaders.size());
  for (const Option& option : leaders)
    trials.push_back(
        {draw_(option.recipe), variant_, option.score - timer->problem.rent(option.bytes)});
  return leaders[timer->rank(trials, profile::racing_care).order.front()].recipe;
}

std::vector<std::size_t> LinearChoice::share_out(std::span<const LinearChoice> choices,
                                                 std::size_t room) {
  std::vector<const Option*> held;
  for (const LinearChoice& choice : choices)
    held.push_back(&*std::ranges::min_element(choice.options_, {}, &Option::bytes));
  for (;;) {
    double best_rate = 0;
    std::pair<std::size_t, const Option*> best{};
    for (std::size_t i = 0; i < choices.size(); ++i) {
      for (const Option& option : choices[i].options_) {
        if (option.bytes <= held[i]->bytes || option.bytes - held[i]->bytes > room) continue;
        const double rate =
            (held[i]->score - option.score) / static_cast<double>(option.bytes - held[i]->bytes);
        if (rate <= best_rate) continue;
        best_rate = rate;
        best = {i, &option};
      }
    }
    if (best.second == nullptr) break;
    room -= best.second->bytes - std::exchange(held[best.first], best.second)->bytes;
  }
  std::vector<std::size_t> shares(held.size());
  std::ranges::transform(held, shares.begin(), &Option::bytes);
  return shares;
}

}  // namespace gfjit::runtime
