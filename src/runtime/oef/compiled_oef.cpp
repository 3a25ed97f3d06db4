#include "runtime/oef/compiled_oef.hpp"

#include <algorithm>
#include <bit>

#include "profile/stopwatch.hpp"
#include "profile/stored/saved_oef.hpp"
#include "runtime/calls/element_calls.hpp"
#include "runtime/oef/oef_check.hpp"
#include "runtime/oef/oef_formulas.hpp"

namespace gfjit::runtime {
namespace {

// Up to this degree each power of Frobenius has a kernel. Beyond it, the powers of two have.
constexpr std::size_t longest_whole_ladder = 8;

field::TablePages allowed_pages(const OefRequest& request, field::InverseMethod method) {
  if (!request.allows(method))
    throw std::invalid_argument("it would break the budget, or constant time");
  return request.pages_for(method);
}

}  // namespace

CompiledOef::CompiledOef(const OefRequest& given, profile::OefDecision decided)
    : request(given),
      decision(std::move(decided)),
      pages(allowed_pages(request, decision.recipe.inverse)),
      code(request.field, request.host.target),
      arithmetic{.shape = {1, request.field.words()},
                 .hides_exponents = request.settings.constant_time,
                 .characteristic = request.field.base.p} {
  using Kind = field::Formula::Kind;
  const profile::OefRecipe& recipe = decision.recipe;
  const Fused& invert = code.compile(inversion());
  inversion_instruction_bytes = code.bundle().instruction_bytes();
  inversion_constant_bytes = code.bundle().constant_bytes();
  const std::array binary{
      std::pair(&arithmetic.add, &code.compile({binary_formula(Kind::add)})),
      std::pair(&arithmetic.subtract, &code.compile({binary_formula(Kind::subtract)})),
      std::pair(&arithmetic.multiply, &code.compile(multiplication()))};
  const std::array unary{
      std::pair(&arithmetic.invert, &invert),
      std::pair(&arithmetic.negate, &code.compile({negation_formula()})),
      std::pair(&arithmetic.square, &code.compile({square_formula(), recipe.square}))};
  norm_ = &code.compile({norm_formula(request.field.degree, recipe.descents), recipe.inversion});
  for (std::size_t count = request.field.words() - 1; count > 0; --count) {
    if (request.field.words() <= longest_whole_ladder || std::has_single_bit(count))
      ladder_.emplace_back(
          count, &code.compile({frobenius_formula(static_cast<int>(count)), recipe.multiply}));
  }
  code.link();
  for (const auto& [pointer, fused] : binary)
    *pointer = reinterpret_cast<jit::BinaryFunction>(code.pointer_to(*fused, 2));
  for (const auto& [pointer, fused] : unary)
    *pointer = reinterpret_cast<jit::UnaryFunction>(code.pointer_to(*fused, 1));
  check_kernels(*this);
  init_ms = milliseconds_since(request.start);
}

OefKernel CompiledOef::inversion() const {
  const profile::OefRecipe& recipe = decision.recipe;
  return {tower_inversion(request.field.degree, recipe.descents),
          recipe.inversion,
          {recipe.inverse, pages.bytes().data()}};
}

OefKernel CompiledOef::multiplication() const {
  return {binary_formula(field::Formula::Kind::multiply), decision.recipe.multiply};
}

void CompiledOef::frobenius(std::uint64_t* out, const std::uint64_t* a,
                            std::int64_t count) const noexcept {
  std::size_t left = least_frobenius_count(arithmetic.shape, count);
  for (const auto& [rung, conjugate] : ladder_) {
    if (rung > left) continue;
    (*conjugate)(out, std::exchange(a, out));
    left -= rung;
  }
  if (out != a) std::copy_n(a, request.field.words(), out);
}

std::uint64_t CompiledOef::norm(const std::uint64_t* a) const noexcept {
  ElementWords element;
  (*norm_)(element.data(), a);
  return element[0];
}

CompiledOef plan_field(const OefRequest& request, const Draft& chain) {
  const Log log;
  log.info(request.field.describe() + " on the " +
           std::string(jit::name_of(request.host.target.isa)) + " target");
  CompiledOef compiled(request, tune(request, chain, log));
  log.info("the plan has the degrees " +
           outline_of(request.field.degree, compiled.decision.recipe.descents));
  for (const std::string& note : request.host.reasons) log.info(note);
  if (request.settings.lacks_clock) log.info(profile::coarse_clock_note);
  for (const std::string& note : compiled.pages.fallbacks()) log.info(note);
  return compiled;
}

CompiledOef recall_field(const OefRequest& request, const ReadProfile& read) {
  const auto build = [&](std::string_view text) {
    return CompiledOef(
        request, read_saved(text, request.field, host_key(request.settings, request.host.target)));
  };
  return recall_or_plan(request.settings, read, build, [&] { return plan_field(request); });
}

std::string saved_profile(const CompiledOef& compiled) {
  const OefRequest& request = compiled.request;
  return write_saved(compiled.decision, request.field,
                     host_key(request.settings, request.host.target));
}

}  // namespace gfjit::runtime
