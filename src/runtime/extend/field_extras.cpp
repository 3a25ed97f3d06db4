#include "runtime/extend/field_extras.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "jit/binary/lowering.hpp"

namespace gfjit::runtime {
namespace {

// The profile's costs are latencies, and a formula's operations overlap.
double fused_ns(const field::Formula& formula, const profile::Profile& profile) {
  constexpr double exposed = 0.7;
  double ns = 0;
  for (const field::Formula::Operation& operation : formula.operations()) {
    if (operation.kind == field::Formula::Kind::multiply) ns += profile.multiply;
    if (operation.kind == field::Formula::Kind::square) ns += operation.count * profile.square;
  }
  return profile.overhead + exposed * ns;
}

jit::Sweep sweep_over_groups(const field::Formula& formula) {
  using Access = jit::Sweep::Access;
  jit::Sweep sweep{"formula", formula, {{Access::sliced, {}, formula.results()}}};
  for (std::size_t operand = 0; operand < formula.operands(); ++operand) {
    std::vector<field::Formula::Ref> parts(formula.parts());
    std::iota(parts.begin(), parts.end(), operand * parts.size());
    sweep.operands.push_back({Access::sliced, std::move(parts)});
  }
  return sweep;
}

}  // namespace

FieldExtras::FieldExtras(const CompiledField& compiled, Backend backend, std::span<std::byte> room)
    : compiled_(compiled), backend_(std::move(backend)), room_(room) {}

std::size_t FieldExtras::lanes() const {
  return backend_.lanes ? jit::group_size(backend_.target, *backend_.lanes, jit::word_bytes) : 1;
}

void FieldExtras::emit(Emitted emitted, jit::AnyFunction& function) {
  linker_.emit(emitted.lower(), emitted.target, function);
  emitted_.push_back(std::move(emitted));
}

std::size_t FieldExtras::stack_bytes() const {
  return std::max(jit::kernel_stack_bytes(compiled_.target(), *backend_.code),
                  jit::kernel_stack_bytes(compiled_.target(), compiled_.operations.code()));
}

std::string FieldExtras::listing() const {
  std::string text;
  for (const Emitted& emitted : emitted_)
    text += "\n; " + emitted.name + "\n" + jit::listing(emitted.lower(), emitted.target);
  return text;
}

const Fused& FieldExtras::compile_with_tables(const std::string& name, field::Formula formula,
                                              const field::BinaryField& field,
                                              const jit::Target& target,
                                              const jit::Variant& variant,
                                              const std::byte* tables) {
  Fused& fused = formulas_.emplace_back();
  fused.estimated_ns = fused_ns(formula, profile());
  formula.forget_columns();
  formula.name = name;
  if (target.isa == jit::Isa::portable) {
    fused.interpreter = field::Interpreter(field, std::move(formula), tables);
  } else {
    emit({name, target, [=] { return jit::lower(formula, field, target, variant, tables); }},
         fused.function);
  }
  return fused;
}

const Fused& FieldExtras::compile(const std::string& name, const field::Formula& formula) {
  return compile_with_tables(name, formula, field(), backend_.target, backend_.variant, nullptr);
}

const Fused& FieldExtras::compile_in_lanes(const std::string& name, const field::Formula& formula) {
  if (!backend_.lanes) return compile(name, formula);
  Fused& fused = formulas_.emplace_back();
  fused.form = Fused::Form::sweep;
  // One element alone already fills a part of the vectors.
  fused.estimated_ns = fused_ns(formula, profile()) * (1.25 + static_cast<double>(lanes()) / 8);
  const auto lower = [this, sweep = sweep_over_groups(formula)] {
    return jit::lower({&sweep, 1}, field(), backend_.target, backend_.lanes.value(),
                      jit::word_bytes);
  };
  emit({name + ", in lanes", backend_.target, lower}, fused.function);
  return fused;
}

const Lookup& FieldExtras::compile(const jit::LaneLookup& lookup) {
  Lookup& compiled = lookups_.emplace_back(Lookup{lookup});
  if (!backend_.lanes) return compiled;
  const auto lower = [this, lookup] {
    return jit::lower(lookup, backend_.target, backend_.lanes.value().vector_bytes);
  };
  emit({"a lookup among " + std::to_string(lookup.entries), backend_.target, lower},
       compiled.function);
  return compiled;
}

double FieldExtras::estimated_ns(const jit::LaneLookup& lookup) const {
  return jit::rough_lookup_cycles(lookup, backend_.target, lanes()) * profile().cycle;
}

std::span<std::byte> FieldExtras::take(std::size_t bytes) {
  if (bytes > room_.size()) throw std::logic_error("a curve's tables would break the budget");
  constexpr std::size_t alignment = jit::max_vector_bytes;
  const std::size_t aligned =
      std::min((bytes + alignment - 1) / alignment * alignment, room_.size());
  return std::exchange(room_, room_.subspan(aligned)).first(bytes);
}

profile::Problem FieldExtras::within(profile::Problem problem, Secrecy secrecy,
                                     std::size_t most_bytes) const {
  problem.constant_time = problem.constant_time || secrecy == Secrecy::secret;
  problem.reserved_bytes =
      field::table_capacity(problem.budget_bytes) - std::min(most_bytes, free_bytes());
  return problem;
}

const Fused& FieldExtras::inversion(Secrecy secrecy, std::size_t most_bytes) {
  if (secrecy == Secrecy::none || compiled_.decision.plan.formula.is_constant_time()) {
    return formulas_.emplace_back(
        Fused{reinterpret_cast<jit::AnyFunction>(arithmetic().invert), Fused::Form::unary});
  }
  const profile::Problem problem = within(compiled_.request.problem, secrecy, most_bytes);
  const Plan plan = tune(problem, profile::Effort::estimate,
                         profile::FormulaTimer::Clock::time_point::max(), {}, Log())
                        .plan;
  const std::span tables = take(plan.formula.table_bytes());
  plan.formula.write_tables(tables, problem.field);
  return compile_with_tables("inversion in constant time", plan.formula, problem.field,
                             problem.target, plan.recipe.variant, tables.data());
}

std::optional<std::vector<double>> FieldExtras::time(
    std::span<const std::function<void()>> work) const {
  const Request& request = compiled_.request;
  if (request.settings.effort == profile::Effort::estimate ||
      profile::FormulaTimer::Clock::now() >= request.settings.deadline_from(request.start))
    return std::nullopt;
  std::vector<profile::Stopwatch::Runner> runners;
  for (const std::function<void()>& job : work) runners.push_back({.work = job});
  return profile::Stopwatch(field().degree(), profile().cycle).time(runners, profile::racing_care);
}

}  // namespace gfjit::runtime
