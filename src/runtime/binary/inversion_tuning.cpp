#include "runtime/binary/inversion_tuning.hpp"

#include <algorithm>
#include <utility>

#include "profile/calibration.hpp"
#include "runtime/binary/candidates.hpp"
#include "runtime/binary/race.hpp"
#include "runtime/request/log.hpp"

namespace gfjit::runtime {
namespace {

using profile::Effort;
using profile::Profile;

void log_profile(const Log& log, const Profile& profile) {
  log.info("arithmetic: " + profile.variant.describe());
  log.debug("multiply " + std::to_string(profile.multiply) + " ns, square " +
            std::to_string(profile.square) + " ns, call " + std::to_string(profile.overhead) +
            " ns; " + std::to_string(profile.overlap.exposed) + " of a map cannot be hidden");
  for (const profile::MapCosts& map : profile.maps) {
    std::string line = map.layout.describe() + ", ns by the number of tables:";
    for (const double cost : map.by_table_count) line += " " + std::to_string(cost);
    log.debug(line);
  }
  for (const std::string& reason : profile.skipped) log.debug("skipped " + reason);
}

class Tuner {
 public:
  Tuner(const profile::Problem& problem, const Request& request, const Draft& chain)
      : problem_(problem), request_(request), chain_(chain) {}

  Decision run() {
    const Effort effort = request_.effort;
    try {
      if (effort > Effort::estimate || problem_.target.isa != jit::Isa::portable) measure(effort);
    } catch (const profile::OutOfTime&) {
      log_.debug("the time limit came");
    }
    if (!best_) decide(profile::estimate_profile(problem_, least_tables()), nullptr);
    Decision& decision = best_.value();
    decision.profile.effort = finished_;
    if (finished_ < effort) {
      decision.notes.push_back("the time limit came, and the last level of effort finished is " +
                               std::string(name_of(finished_)));
    }
    if (chain_) {
      decision.notes.emplace_back("the chain is the caller's own");
    } else if (!decision.optimal) {
      decision.notes.emplace_back("the search was cut short, so the chain is not proved optimal");
    }
    if (decision.plan.formula.tables().empty()) decision.notes.push_back(reason_for_no_tables());
    return std::move(decision);
  }

 private:
  void measure(Effort effort) {
    profile::FormulaTimer timer(problem_,
                                effort == Effort::estimate ? profile::nominal_cycle_ns : 0);
    request_.direct(timer);
    if (effort > Effort::estimate && timer.can_simulate())
      timer.core = calibrate_core(timer, problem_.target);
    decide(measure_profile(timer, least_tables()), &timer);
    if (effort < Effort::thorough) return;
    Profile guess = best_.value().profile;
    guess.variant = best_.value().plan.recipe.variant;
    decide(thorough_profile(timer, guess, least_tables()), &timer);
  }

  [[nodiscard]] std::size_t least_tables() const {
    if (!chain_) return 1;
    const std::vector<search::Step> steps = search::resolve_draft(*chain_, problem_.field.degree());
    return std::max<std::size_t>(search::table_shifts(steps).size(), 1);
  }

  void decide(Profile profile, profile::FormulaTimer* timer) {
    log_profile(log_, profile);
    const std::optional<Decision> earlier =
        std::exchange(best_, Decision{std::move(profile), Plan()});
    Decision& decision = best_.value();
    PlanBuilder builder(problem_, decision.profile);
    const bool has_time = Request::Clock::now() < request_.deadline();
    Candidates candidates = chain_ ? complete_chain(builder, *chain_)
                                   : find_candidates(builder, has_time ? usual_max_states : 0);
    decision.optimal = candidates.has_optimal_chain;
    decision.best_chain = candidates.best_chain;
    // A plan that has won a race keeps its place until another beats it in one.
    decision.plan = earlier ? builder.build(earlier->plan.recipe) : candidates.plans.front();
    if (timer == nullptr) return;
    const auto is_open = [](const search::DraftStep& step) { return !step.method; };
    Race race(*timer, builder, decision.plan);
    race.try_leaders(std::move(candidates.plans));
    race.try_relatives();
    race.try_swaps(!chain_ || std::ranges::all_of(*chain_, is_open));
    finished_ = decision.profile.effort;  // the final heat only confirms
    race.hold_final();
    builder.simulate(decision.plan, *timer);
  }

  [[nodiscard]] std::string reason_for_no_tables() const {
    const Profile& profile = best_.value().profile;
    if (profile.maps.empty() && !profile.skipped.empty())
      return "skipped " + profile.skipped.back();
    if (chain_) return "no tables, since the chain asks for none and none would pay";
    if (problem_.price_ns_per_kib > 0)
      return "no tables, since none that the budget holds is worth its price";
    return best_.value().plan.recipe.ending == profile::Ending::division_steps
               ? "no tables, since division steps beat any that the budget holds"
               : "no tables, since squaring is quicker than any that the budget holds";
  }

  const profile::Problem& problem_;
  const Request& request_;
  const Draft& chain_;
  Log log_;
  std::optional<Decision> best_;
  Effort finished_ = Effort::estimate;
};

}  // namespace

Decision tune_inversion(const profile::Problem& problem, const Request& request,
                        const Draft& chain) {
  return Tuner(problem, request, chain).run();
}

}  // namespace gfjit::runtime
