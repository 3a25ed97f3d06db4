#include "profile/recipe.hpp"

#include <algorithm>

#include "search/overlap.hpp"

namespace gfjit::profile {

using search::Method;

std::vector<ChainStep> chain_of(const std::vector<search::Step>& steps, const search::Costs& costs,
                                double lead, const Conjugation& by_table) {
  const std::vector<search::StepTiming> timings = search::time_steps(steps, costs, lead);
  std::vector<ChainStep> chain;
  chain.reserve(steps.size());
  for (const search::Step& step : steps) {
    chain.push_back({step.sum, step.shift, step.method == Method::table ? by_table : Conjugation(),
                     timings[chain.size()].shifted_is_late});
  }
  return chain;
}

std::vector<search::Step> steps_of(const std::vector<ChainStep>& chain) {
  std::vector<search::Step> steps;
  steps.reserve(chain.size());
  for (const ChainStep& step : chain)
    steps.push_back({step.sum, step.shift, step.by.map ? Method::table : Method::squarings});
  return steps;
}

bool can_square_early(const std::vector<ChainStep>& chain) {
  return !chain.empty() && chain.back().by.map &&
         std::ranges::count_if(chain, [&](const ChainStep& step) {
           return step.shift == chain.back().shift && step.by == chain.back().by;
         }) == 1;
}

std::vector<Conjugation*> conjugations_of(Recipe& recipe) {
  std::vector<Conjugation*> all;
  for (Descent& descent : recipe.descents) {
    for (Conjugation& conjugation : descent) all.push_back(&conjugation);
  }
  for (ChainStep& step : recipe.chain) all.push_back(&step.by);
  return all;
}

}  // namespace gfjit::profile
