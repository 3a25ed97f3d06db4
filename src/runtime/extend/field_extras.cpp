#include "runtime/extend/field_extras.hpp"

#include "runtime/binary/candidates.hpp"

namespace gfjit::runtime {

const jit::Kernel& FieldExtras::compile(std::string name, field::Formula formula) {
  formula.name = std::move(name);
  return code.add(backend, std::move(formula), tables);
}

const jit::Kernel& FieldExtras::compile_in_lanes(std::string name, field::Formula formula) {
  formula.name = std::move(name);
  return code.add_in_lanes(backend, std::move(formula));
}

// With no lanes, plain C++ is as quick.
const jit::Kernel& FieldExtras::compile(const jit::LaneLookup& lookup) {
  return code.add(
      "a lookup among " + std::to_string(lookup.entries),
      lanes() > 1 ? backend.target : jit::Target(),
      [lookup, target = backend.target, bytes = static_cast<int>(lanes()) * jit::word_bytes] {
        return jit::lower(lookup, target, bytes);
      },
      [lookup](std::uint64_t* out, const std::uint64_t* table, const std::uint64_t* selectors) {
        jit::look_up(lookup, out, table, selectors[0]);
      });
}

profile::Problem FieldExtras::within(profile::Problem problem, Secrecy secrecy,
                                     std::size_t most_bytes) const {
  problem.constant_time = problem.constant_time || secrecy == Secrecy::secret;
  problem.allowance = std::min(most_bytes, tables.left());
  return problem;
}

const jit::Kernel& FieldExtras::inversion(Secrecy secrecy, std::size_t most_bytes) {
  if (secrecy == Secrecy::none || planner.decision.plan.formula.is_constant_time())
    return compiled.inversion();
  const profile::Problem problem = within(planner.problem, secrecy, most_bytes);
  // Rough costs keep a curve's start from a saved profile quick.
  const profile::Profile costs = estimate_profile(problem);
  PlanBuilder builder(problem, costs);
  Plan plan = find_candidates(builder).plans.front();
  plan.formula.name = "inversion in constant time";
  return code.add(jit::BinaryBackend(problem.field, problem.target, plan.recipe.variant),
                  std::move(plan.formula), tables);
}

// The profile's costs are latencies, and a formula's operations overlap. One element alone already
// fills a part of the vectors, so lanes cost less than their number.
double FieldExtras::estimated_ns(const jit::Kernel& kernel) const {
  constexpr double exposed = 0.7;
  double ns = 0;
  for (const field::Formula::Operation& operation : kernel.formula->operations()) {
    if (operation.kind == field::Formula::Kind::multiply) ns += profile().multiply;
    if (operation.kind == field::Formula::Kind::square) ns += operation.count * profile().square;
  }
  return (profile().overhead + exposed * ns) *
         (kernel.is_in_lanes ? 1.25 + static_cast<double>(lanes()) / 8 : 1);
}

double FieldExtras::estimated_ns(const jit::LaneLookup& lookup) const {
  return jit::rough_lookup_cycles(lookup, backend.target, lanes()) * profile().cycle;
}

std::vector<double> FieldExtras::times_of(std::span<const jit::Kernel* const> kernels,
                                          std::uint64_t* first, const std::uint64_t* second) const {
  std::vector<profile::Entrant> entrants;
  for (const jit::Kernel* kernel : kernels) {
    profile::Entrant& entrant = entrants.emplace_back();
    entrant.build = [=](jit::Module&) {
      return profile::Stopwatch::Runner{.work = [=] { (*kernel)(first, first, second); }};
    };
    entrant.estimate_ns = [this, kernel] { return estimated_ns(*kernel); };
  }
  profile::Ranker ranker(compiled.request, field().degree(), profile().cycle);
  compiled.request.direct(ranker);
  return ranker.rank(entrants, profile::racing_care).ns;
}

}  // namespace gfjit::runtime
