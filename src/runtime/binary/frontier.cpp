#include "runtime/binary/frontier.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>

#include "profile/calibration.hpp"
#include "profile/workloads.hpp"

namespace gfjit::runtime {

using profile::Effort;

namespace {

// A fixed run of steps, with its predicted time. Timed in turn with the points, it shows how much
// other programs slow the core just then.
std::optional<Plan> gauge_of(const PlanBuilder& builder, profile::FormulaTimer& timer) {
  const profile::Profile& profile = builder.profile;
  if (profile.maps.empty() || !timer.can_simulate()) return std::nullopt;
  const profile::MapCosts& map = profile.maps.front();
  Plan gauge;
  gauge.recipe.variant = profile.variant;
  gauge.formula = profile::Workload()
                      .squaring_steps(3, 2)
                      .map_steps(5, map.layout, std::min<std::size_t>(map.by_table_count.size(), 3))
                      .formula();
  builder.simulate(gauge, timer);
  return gauge;
}

}  // namespace

Tradeoffs find_tradeoffs(const BinaryPlanner& decided, const Progress& progress) {
  const auto stage = [&](const char* name) {
    return [&progress, name](std::size_t done, std::size_t total) { progress(name, done, total); };
  };
  Tradeoffs found{decided, decided.decision.profile, {}, {}};
  profile::Problem problem = decided.problem;
  problem.price_ns_per_kib = 0;
  std::optional<profile::FormulaTimer> timer;
  if (decided.request.effort > Effort::estimate) {
    timer.emplace(problem, found.profile.is_estimate ? 0 : found.profile.cycle);
    timer->stopwatch.quiet_core.patience = profile::thorough_patience;
    if (timer->can_simulate()) timer->core = calibrate_core(*timer, problem.target);
    // A thorough profile has up to this many batches, whose sizes it learns as it goes.
    constexpr std::size_t batches = 7;
    timer->on_progress = [&, finished = std::size_t{0}](std::size_t done,
                                                        std::size_t total) mutable {
      progress("profiling", std::min(100 * finished + 100 * done / total, 100 * batches),
               100 * batches);
      if (done == total) ++finished;
    };
    if (found.profile.effort < Effort::thorough) {
      found.profile.variant = decided.decision.plan.recipe.variant;
      found.profile = thorough_profile(*timer, found.profile);
    }
  }
  // An init that times nothing still simulates its plans, and the points must be on that scale.
  const bool is_timed = timer.has_value();
  if (!is_timed) timer.emplace(problem, profile::nominal_cycle_ns);
  PlanBuilder builder(problem, found.profile);
  found.frontier = find_frontier(builder, timer.value(), stage("searching"));
  found.measured_ns.resize(found.frontier.plans.size());
  if (!is_timed) return found;

  std::vector<profile::Trial> trials;
  trials.reserve(found.frontier.plans.size());
  for (const Plan& plan : found.frontier.plans)
    trials.push_back({plan.formula, plan.recipe.variant});
  timer->on_progress = stage("timing the points");
  timer->stopwatch.quiet_core.patience = profile::thorough_patience;
  const std::optional<Plan> gauge = gauge_of(builder, *timer);
  if (gauge) trials.push_back({gauge->formula, gauge->recipe.variant});
  const std::vector<double> times = timer->times_of(trials, profile::thorough_care);
  const double overhead = found.profile.overhead;
  const double scale =
      gauge && std::isfinite(times.back()) ? (times.back() - overhead) / gauge->predicted_ns : 1;
  for (std::size_t i = 0; Plan & plan : found.frontier.plans) {
    if (scale > 0) plan.predicted_ns *= scale;
    if (std::isfinite(times[i])) found.measured_ns[i] = times[i];
    ++i;
  }
  return found;
}

std::shared_ptr<BinaryPlanner> planner_at(const Tradeoffs& tradeoffs, std::size_t index,
                                          std::uint64_t budget_bytes) {
  const Plan& point = tradeoffs.frontier.plans.at(index);
  const auto planner = std::make_shared<BinaryPlanner>(tradeoffs.planner);
  Request& request = planner->request;
  request.start = Request::Clock::now();
  request.requested_budget = budget_bytes;
  request.budget_bytes = usable_budget(budget_bytes);
  if (const std::size_t least = field::least_budget(point.formula.table_bytes());
      least > request.budget_bytes)
    throw std::invalid_argument("point " + std::to_string(index) + " needs a budget of " +
                                std::to_string(least) + " bytes");
  const bool is_best = index + 1 == tradeoffs.frontier.plans.size();
  Decision& decision = planner->decision;
  planner->problem.budget_bytes = request.budget_bytes;
  planner->problem.allowance = field::table_capacity(request.budget_bytes);
  decision.profile = tradeoffs.profile;
  decision.profile.limit_to(planner->problem.allowance);
  decision.plan = PlanBuilder(planner->problem, decision.profile).build(point.recipe);
  decision.plan.predicted_ns = point.predicted_ns;
  decision.best_chain = std::nullopt;
  decision.optimal = is_best && index < tradeoffs.frontier.proved;
  decision.measured_ns = request.is_quadratic ? std::nullopt : tradeoffs.measured_ns.at(index);
  planner->notes = {"the plan is point " + std::to_string(index) + " of a frontier"};
  // Named operations get what the point leaves, by the model, and keep it constant time if it is.
  Request for_others = request;
  for_others.constant_time = point.formula.is_constant_time();
  for_others.effort = Effort::estimate;
  planner->tune_the_rest(for_others, planner->problem.allowance);
  return planner;
}

}  // namespace gfjit::runtime
