#include "runtime/calls/array_sweeps.hpp"

#include <utility>

#include "field/formula/formula_writer.hpp"

namespace gfjit::runtime {
namespace {

using field::Formula;
using field::FormulaWriter;
using jit::Sweep;
using Access = Sweep::Access;

Sweep products(std::size_t parts, const char* name, Access result) {
  FormulaWriter writer(2, parts);
  const auto a = writer.input(0);
  const auto b = writer.input(1);
  const auto product = writer.multiply(a, b);
  return {name,
          std::move(writer.formula),
          {{result, {}, product}, {Access::packed, a}, {Access::packed, b}}};
}

Sweep multiply_add(std::size_t parts) {
  FormulaWriter writer(3, parts);
  const auto a = writer.input(0);
  const auto b = writer.input(1);
  const auto c = writer.input(2);
  const auto sum = writer.add(writer.multiply(a, c), b);
  return {
      "multiply and add",
      std::move(writer.formula),
      {{Access::packed, {}, sum}, {Access::packed, a}, {Access::packed, b}, {Access::uniform, c}}};
}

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

std::vector<Sweep> array_sweeps(std::size_t parts, bool inverts) {
  std::vector<Sweep> sweeps;
  sweeps.push_back(products(parts, "multiply", Access::packed));
  sweeps.push_back(multiply_add(parts));
  sweeps.push_back(products(parts, "dot", Access::total));
  if (inverts) {
    for (const bool is_backward : {false, true}) sweeps.push_back(montgomery(parts, is_backward));
  }
  return sweeps;
}

}  // namespace gfjit::runtime
