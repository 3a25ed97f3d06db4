#include "runtime/binary/binary_planner.hpp"

#include <stdexcept>
#include <utility>

#include "field/field_constants.hpp"
#include "field/names/modulus.hpp"
#include "profile/stored/saved.hpp"
#include "runtime/binary/binary_check.hpp"
#include "runtime/binary/default_recipes.hpp"
#include "runtime/binary/mirror.hpp"
#include "runtime/binary/operations_tuning.hpp"
#include "runtime/binary/plan_builder.hpp"

namespace gfjit::runtime {
namespace {

void check_extensible(int degree) {
  using field::ModulusError;
  const std::string base = "GF(2^" + std::to_string(degree) + ")";
  if (degree % 2 == 0) {
    throw ModulusError(
        ModulusError::Kind::reducible,
        "u^2 + u + 1 has roots in " + base + ": the quadratic extension needs an odd degree");
  }
  if (2 * degree > field::max_degree) {
    throw ModulusError(ModulusError::Kind::degree, "the quadratic extension of " + base +
                                                       " has a degree above " +
                                                       std::to_string(field::max_degree));
  }
}

profile::Key key_of(const BinaryPlanner& planner) {
  const Request& request = planner.request;
  return {planner.field.modulus(), planner.problem,      request.host_key(),
          request.operations,      request.is_quadratic, request.is_for_curve};
}

profile::OperationsRecipe defaults_of(const BinaryPlanner& planner) {
  return default_recipes(planner.plain_problem(0),
                         planner.problem.is_mirror
                             ? std::nullopt
                             : std::optional(planner.decision.plan.recipe.variant));
}

}  // namespace

BinaryPlanner::BinaryPlanner(std::string_view field_name, const Options& options)
    : FieldPlanner(options), field(field::parse_modulus(field_name)), problem(field, request) {
  problem.lends_tables = request.is_for_curve;
  if (request.is_quadratic) check_extensible(field.degree());
  if (std::optional<field::BinaryField> mirror = quicker_mirror(field)) {
    problem.field = std::move(*mirror);
    problem.is_mirror = true;
  }
}

std::string BinaryPlanner::name() const {
  return field::spelling_of(field.modulus())
      .append(request.is_quadratic ? field::quadratic_suffix : "");
}

std::string BinaryPlanner::title() const {
  return field.name() + " modulo " + field::spelling_of(field.modulus()) +
         (request.is_quadratic ? ", extended by u^2 + u + 1" : "");
}

profile::Problem BinaryPlanner::plain_problem(std::size_t allowance) const {
  profile::Problem plain(field, request);
  plain.allowance = allowance;
  return plain;
}

void BinaryPlanner::tune(std::size_t allowance, const Draft& chain) {
  // A faulty chain is refused before anything is timed.
  const std::size_t chains_tables =
      chain ? search::table_shifts(search::resolve_draft(*chain, field.degree())).size() : 0;
  profile::Problem share = problem;
  share.allowance = allowance - bytes_to_reserve(plain_problem(allowance), request.operations);
  // The tables that a caller's chain asks for come first, since other operations can do without.
  if (chains_tables > 0 && share.allowance < allowance &&
      profile::estimate_profile(share, chains_tables).maps.empty())
    share.allowance = allowance;
  decision = tune_inversion(share, request, chain);
  notes = std::move(decision.notes);
  tune_the_rest(request, allowance);
}

void BinaryPlanner::tune_the_rest(const Request& as_if, std::size_t allowance) {
  profile::Problem plain(field, as_if);
  plain.allowance = allowance - decision.plan.formula.table_bytes();
  decision.operations = tune_operations(plain, as_if, defaults_of(*this));
}

// A curve can also start from the profile of its bare field, which settles the inversion alone.
void BinaryPlanner::load(std::size_t allowance, std::string_view saved) {
  profile::Saved read = read_saved(saved, key_of(*this));
  PlanBuilder builder(problem, read.profile);
  Plan plan = builder.build(read.recipe);
  plan.predicted_ns = read.predicted_ns.value_or(plan.predicted_ns);
  if (read.best_chain) builder.build(*read.best_chain);  // so that no dump can fail on it
  if (plan.formula.table_bytes() > allowance)
    throw std::invalid_argument("it would break the budget");
  decision = {std::move(read.profile), std::move(plan), read.optimal, read.measured_ns};
  decision.best_chain = std::move(read.best_chain);
  if (read.operations) decision.operations = *read.operations;
  if (!read.operations) tune_the_rest(request, allowance);
}

std::string BinaryPlanner::saved() const {
  return write_saved(
      {decision.profile, decision.plan.recipe, decision.optimal, decision.measured_ns,
       decision.operations, decision.plan.predicted_ns, decision.best_chain},
      key_of(*this));
}

std::string BinaryPlanner::summary() const {
  return decision.plan.outline() + ", with " + decision.plan.describe_tables();
}

// The trace of a + bu is that of b.
Arithmetic BinaryPlanner::arithmetic() const {
  const auto skipped = static_cast<int>(shape().words() - shape().part_words());
  return {shape(), request.constant_time,
          (field::trace_bits(field) << 64 * skipped).to_words(skipped + field.words())};
}

std::shared_ptr<const jit::Backend> BinaryPlanner::backend() const {
  return binary_backend().copy();
}

void BinaryPlanner::check(const Arithmetic& compiled) const { check_arithmetic(compiled, field); }

void BinaryPlanner::time_inversion(const Arithmetic& compiled, std::span<const std::byte> tables) {
  // About a millisecond, so that one disturbance does not set the figure that users see.
  constexpr profile::Care final_care{101, 4000};
  if (decision.profile.is_estimate) return;
  const profile::Stopwatch::Runner runner{
      compiled.invert, tables.first(decision.plan.formula.is_constant_time() ? 0 : tables.size())};
  decision.measured_ns =
      profile::Stopwatch(field.degree(), decision.profile.cycle)
          .time({&runner, 1}, field.words() <= 16 ? final_care : profile::quick_care)
          .front();
}

double BinaryPlanner::predicted_ns() const {
  // A norm, and the two products by its inverse, which overlap.
  constexpr double products_around_norm = 2.5;
  return decision.plan.predicted_ns + decision.profile.overhead +
         (request.is_quadratic ? products_around_norm * decision.profile.multiply : 0);
}

}  // namespace gfjit::runtime
