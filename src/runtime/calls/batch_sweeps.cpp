#include "runtime/calls/batch_sweeps.hpp"

#include <utility>

#include "field/formula/formula_writer.hpp"

namespace gfjit::runtime {
namespace {

using field::Formula;
using field::FormulaWriter;
using jit::Sweep;
using Access = Sweep::Access;

// In an extension, the streams hold the norms, which lie in the base field.
Sweep montgomery(std::size_t parts, bool is_backward) {
  FormulaWriter writer(3, parts);
  Formula& formula = writer.formula;
  const auto a = writer.input(0);
  const auto carried = writer.input(1);
  const Formula::Ref norm = writer.norm(a);
  const Formula::Ref nonzero = formula.add(norm, writer.is_zero({{norm}}));
  auto next = carried;
  next[0] = formula.multiply(carried[0], nonzero);
  if (!is_backward) {
    return {"gather",
            std::move(formula),
            {{Access::sliced, {}, {carried[0]}},
             {Access::packed, a},
             {},
             {Access::carried, carried, next}}};
  }
  const Formula::Ref prefix = writer.input(2)[0];
  const auto inverse =
      writer.inverse(a, formula.unless_zero(formula.multiply(prefix, carried[0]), norm));
  return {"scatter",
          std::move(formula),
          {{Access::packed, {}, inverse},
           {Access::packed, a},
           {Access::sliced, {prefix}},
           {Access::carried, carried, next}},
          true};
}

}  // namespace

std::vector<Sweep> batch_sweeps(std::size_t parts) {
  return {montgomery(parts, false), montgomery(parts, true)};
}

}  // namespace gfjit::runtime
