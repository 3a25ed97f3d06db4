#include "runtime/binary/frontier.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>

#include "runtime/binary/operations_tuning.hpp"

namespace gfjit::runtime {

using profile::Effort;

Tradeoffs find_tradeoffs(const CompiledField& compiled, const Progress& progress) {
  const auto stage = [&](const char* name) {
    return [&progress, name](std::size_t done, std::size_t total) { progress(name, done, total); };
  };
  Tradeoffs found{compiled.request, compiled.decision.profile, {}, {}};
  profile::Problem problem = found.request.problem;
  problem.price_ns_per_kib = 0;
  std::optional<profile::FormulaTimer> timer;
  if (found.request.settings.effort > Effort::estimate) {
    timer.emplace(problem, found.profile.is_estimate ? 0 : found.profile.cycle);
    // A survey has up to this many batches, whose sizes it learns as it goes.
    constexpr std::size_t batches = 7;
    timer->on_progress = [&, finished = std::size_t{0}](std::size_t done,
                                                        std::size_t total) mutable {
      progress("profiling", std::min(100 * finished + 100 * done / total, 100 * batches),
               100 * batches);
      if (done == total) ++finished;
    };
    if (found.profile.effort < Effort::thorough) {
      found.profile.variant = compiled.decision.plan.recipe.variant;
      found.profile = thorough_profile(*timer, found.profile);
    }
  }
  PlanBuilder builder(problem, found.profile);
  found.frontier = find_frontier(builder, stage("searching"));
  found.measured_ns.resize(found.frontier.plans.size());
  if (!timer) return found;

  std::vector<profile::Trial> trials;
  trials.reserve(found.frontier.plans.size());
  for (const Plan& plan : found.frontier.plans)
    trials.push_back({plan.formula, plan.recipe.variant});
  timer->on_progress = stage("timing the points");
  timer->stopwatch.quiet_core.patience = profile::thorough_patience;
  for (std::size_t i = 0; const double ns : timer->price(trials, profile::thorough_care)) {
    if (std::isfinite(ns)) found.measured_ns[i] = ns;
    ++i;
  }
  return found;
}

CompiledField compile_tradeoff(const Tradeoffs& tradeoffs, std::size_t index,
                               std::uint64_t budget_bytes) {
  Request request = tradeoffs.request;
  request.settings.requested_budget = budget_bytes;
  request.problem.budget_bytes = request.settings.budget_bytes = usable_budget(budget_bytes);
  if (const std::size_t least =
          field::least_budget(tradeoffs.frontier.plans.at(index).formula.table_bytes());
      least > request.problem.budget_bytes)
    throw std::invalid_argument("point " + std::to_string(index) + " needs a budget of " +
                                std::to_string(least) + " bytes");
  request.start = profile::FormulaTimer::Clock::now();
  const bool is_best = index + 1 == tradeoffs.frontier.plans.size();
  const Plan plan = PlanBuilder(tradeoffs.request.problem, tradeoffs.profile)
                        .build(tradeoffs.frontier.plans.at(index).recipe);
  // Named operations get what the point leaves, and keep it constant time if it is. The deadline
  // has passed, so they go by the model.
  Request for_others = request;
  for_others.problem.constant_time = plan.formula.is_constant_time();
  return compile_field(
      request,
      {tradeoffs.profile,
       plan,
       is_best && index < tradeoffs.frontier.proved,
       request.settings.is_quadratic ? std::nullopt : tradeoffs.measured_ns.at(index),
       {"the plan is point " + std::to_string(index) + " of a frontier"},
       tune_operations(for_others, plan.recipe.variant, plan.formula.table_bytes(), request.start)},
      Log());
}

}  // namespace gfjit::runtime
