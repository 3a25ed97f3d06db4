#include "runtime/init/compiled_field.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "profile/stopwatch.hpp"
#include "runtime/binary/default_recipes.hpp"
#include "runtime/binary/operations_tuning.hpp"
#include "runtime/binary/plan_builder.hpp"

namespace gfjit::runtime {
namespace {

using Clock = profile::FormulaTimer::Clock;

// About a millisecond, so that one disturbance does not set the figure that users see.
constexpr profile::Care final_care{101, 4000};

double time_kernel(const CompiledField& compiled) {
  const field::BinaryField& field = compiled.request.field;
  const field::Formula& formula = compiled.decision.plan.formula;
  const profile::Stopwatch::Runner runner{
      compiled.operations.arithmetic().invert,
      compiled.operations.pages().bytes().first(
          formula.is_constant_time() ? 0 : formula.table_bytes())};
  return profile::Stopwatch(field.degree(), compiled.decision.profile.cycle)
      .time({&runner, 1}, field.words() <= 16 ? final_care : profile::quick_care)
      .front();
}

profile::Key key_of(const Request& request) {
  return {request.field.modulus(),
          request.problem,
          host_key(request.settings, request.problem.target),
          request.settings.operations,
          request.settings.is_quadratic,
          request.settings.is_for_curve};
}

Request without_share_of(const GuestTable& guest, Request request) {
  request.problem.budget_bytes -= field::least_budget(guest.all_bytes());
  return request;
}

profile::OperationsRecipe tune_the_rest(const Request& own_share, const Plan& plan) {
  return tune_operations(own_share, plan.recipe.variant, plan.formula.table_bytes(),
                         own_share.settings.deadline_from(own_share.start));
}

// A curve can also start from the profile of its bare field, which settles the inversion alone.
CompiledField compile_saved(const Request& request, std::string_view text, const Log& log,
                            const GuestTable& guest) {
  profile::Saved saved = read_saved(text, key_of(request));
  const Request own_share = without_share_of(guest, request);
  Plan plan = PlanBuilder(own_share.problem, saved.profile).build(saved.recipe);
  if (plan.formula.table_bytes() > own_share.problem.table_capacity())
    throw std::invalid_argument("it would break the budget");
  if (!saved.operations) {
    saved.operations = request.settings.is_for_curve
                           ? tune_the_rest(own_share, plan)
                           : default_recipes(request, saved.recipe.variant);
  }
  return compile_field(request,
                       {std::move(saved.profile),
                        std::move(plan),
                        saved.optimal,
                        saved.measured_ns,
                        {},
                        saved.operations.value()},
                       log, guest);
}

Decision tune_inversion(const Request& request, Clock::time_point deadline, const Draft& chain,
                        const Log& log) {
  profile::Problem problem = request.problem;
  problem.reserved_bytes = bytes_to_reserve(request);
  // The tables that a caller's chain asks for come first, since other operations can do without.
  if (chain && problem.reserved_bytes > 0) {
    const std::size_t tables =
        search::table_shifts(search::resolve_draft(*chain, problem.field.degree())).size();
    if (tables > 0 && profile::estimate_profile(problem, tables).maps.empty())
      problem.reserved_bytes = 0;
  }
  return tune(problem, request.settings.effort, deadline, chain, log);
}

}  // namespace

double CompiledField::predicted_ns() const {
  // A norm, and the two products by its inverse, which overlap.
  constexpr double products_around_norm = 2.5;
  return decision.plan.predicted_ns + decision.profile.overhead +
         (request.settings.is_quadratic ? products_around_norm * decision.profile.multiply : 0);
}

CompiledField compile_field(const Request& request, Decision decision, const Log& log,
                            const GuestTable& guest) {
  const Plan& plan = decision.plan;
  log.info("the plan is " + plan.outline() + ", with " + plan.describe_tables());
  Operations operations(request, decision, guest);
  std::vector<std::string>& notes = decision.notes;
  notes.insert(notes.begin(), request.notes.begin(), request.notes.end());
  if (request.settings.lacks_clock && decision.profile.is_estimate)
    notes.emplace_back(profile::coarse_clock_note);
  std::ranges::copy(operations.pages().fallbacks(), back_inserter(notes));
  for (const std::string& note : notes) log.info(note);
  return {request, std::move(decision), std::move(operations), {}, request.elapsed_ms()};
}

CompiledField plan_field(const Request& request, const Draft& chain, const GuestTable& guest) {
  // A faulty chain is refused before anything is timed.
  if (chain) search::resolve_draft(*chain, request.field.degree());
  const Log log;
  log.info(request.field.name() + " on the " +
           std::string(jit::name_of(request.problem.target.isa)) + " target");
  const Clock::time_point deadline = request.settings.deadline_from(request.start);
  const Request own_share = without_share_of(guest, request);
  Decision decision = tune_inversion(own_share, deadline, chain, log);
  decision.operations = tune_the_rest(own_share, decision.plan);
  CompiledField compiled = compile_field(request, std::move(decision), log, guest);
  if (!compiled.decision.profile.is_estimate) compiled.decision.measured_ns = time_kernel(compiled);
  compiled.init_ms = request.elapsed_ms();
  return compiled;
}

CompiledField recall_field(const Request& request, const ReadProfile& read,
                           const GuestTable& guest) {
  return recall_or_plan(
      request.settings, read,
      [&](std::string_view text) { return compile_saved(request, text, Log(), guest); },
      [&] { return plan_field(request, {}, guest); });
}

std::string saved_profile(const CompiledField& compiled) {
  const Decision& decision = compiled.decision;
  return write_saved({decision.profile, decision.plan.recipe, decision.optimal,
                      decision.measured_ns, decision.operations},
                     key_of(compiled.request));
}

}  // namespace gfjit::runtime
