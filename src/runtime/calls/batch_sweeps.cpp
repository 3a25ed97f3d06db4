#include "runtime/calls/batch_sweeps.hpp"

#include <algorithm>
#include <utility>

namespace gfjit::runtime {
namespace {

using field::Formula;
using field::FormulaWriter;
using jit::Sweep;
using Access = Sweep::Access;

// It is 1 for 0.
Formula::Ref nonzero(Formula& formula, Formula::Ref value, bool is_binary) {
  const Formula::Ref one = formula.constant(field::Polynomial::monomial(0));
  if (!is_binary) return formula.either(value, one);
  return formula.add(value, formula.add(formula.unless_zero(one, value), one));
}

// In an extension, the streams hold the norms, which lie in the base field.
Sweep montgomery(FormulaWriter writer, bool is_binary, Access of_prefixes, bool is_backward) {
  Formula& formula = writer.formula;
  Sweep::Operand elements;
  Sweep::Operand inverses;
  Sweep::Operand prefixes{of_prefixes};
  Sweep::Operand streams{Access::carried};
  for (std::size_t first = 0; first < formula.operands(); first += 3) {
    const auto a = writer.input(first);
    auto carried = writer.input(first + 1);
    std::ranges::copy(a, back_inserter(elements.reads));
    std::ranges::copy(carried, back_inserter(streams.reads));
    const Formula::Ref norm = writer.norm(a);
    const Formula::Ref before = carried[0];
    carried[0] = formula.multiply(before, nonzero(formula, norm, is_binary));
    std::ranges::copy(carried, back_inserter(streams.writes));
    if (!is_backward) {
      prefixes.writes.push_back(before);
      continue;
    }
    const Formula::Ref prefix = prefixes.reads.emplace_back(writer.input(first + 2)[0]);
    const Formula::Ref inverse_norm = formula.unless_zero(formula.multiply(prefix, before), norm);
    std::ranges::copy(writer.inverse(a, inverse_norm), back_inserter(inverses.writes));
  }
  if (!is_backward) return {"gather", std::move(formula), {prefixes, elements, {}, streams}};
  return {"scatter", std::move(formula), {inverses, elements, prefixes, streams}, true};
}

}  // namespace

std::vector<Sweep> batch_sweeps(const FormulaWriter& writer, bool is_binary, int digit_bytes) {
  const Access prefixes = digit_bytes == jit::word_bytes ? Access::sliced : Access::packed;
  return {montgomery(writer, is_binary, prefixes, false),
          montgomery(writer, is_binary, prefixes, true)};
}

}  // namespace gfjit::runtime
