#include "runtime/calls/batch_sweeps.hpp"

#include <utility>

namespace gfjit::runtime {
namespace {

using field::Formula;
using field::FormulaWriter;
using jit::Sweep;
using Access = Sweep::Access;

// In an extension, the streams hold the norms, which lie in the base field.
Sweep montgomery(FormulaWriter writer, bool is_binary, Access prefixes, bool is_backward) {
  Formula& formula = writer.formula;
  const auto a = writer.input(0);
  const auto carried = writer.input(1);
  const Formula::Ref norm = writer.norm(a);
  const Formula::Ref one = formula.constant(field::Polynomial::monomial(0));
  const Formula::Ref is_set = formula.unless_zero(one, norm);
  const Formula::Ref nonzero =
      formula.add(norm, is_binary ? formula.add(is_set, one) : formula.subtract(one, is_set));
  auto next = carried;
  next[0] = formula.multiply(carried[0], nonzero);
  if (!is_backward) {
    return {
        "gather",
        std::move(formula),
        {{prefixes, {}, {carried[0]}}, {Access::packed, a}, {}, {Access::carried, carried, next}}};
  }
  const Formula::Ref prefix = writer.input(2)[0];
  const auto inverse =
      writer.inverse(a, formula.unless_zero(formula.multiply(prefix, carried[0]), norm));
  return {"scatter",
          std::move(formula),
          {{Access::packed, {}, inverse},
           {Access::packed, a},
           {prefixes, {prefix}},
           {Access::carried, carried, next}},
          true};
}

}  // namespace

std::vector<Sweep> batch_sweeps(const FormulaWriter& writer, bool is_binary, int digit_bytes) {
  const Access prefixes = digit_bytes == jit::word_bytes ? Access::sliced : Access::packed;
  return {montgomery(writer, is_binary, prefixes, false),
          montgomery(writer, is_binary, prefixes, true)};
}

}  // namespace gfjit::runtime
