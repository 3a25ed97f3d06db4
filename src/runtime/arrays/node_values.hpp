// What each operation of a formula means, by the field's own kernels for one element.
#pragma once

#include <cstdint>

#include "field/arrays/array_formula.hpp"
#include "runtime/calls/element_calls.hpp"

namespace gfjit::runtime {

// The node is no leaf. `out` is an operand, or is apart from both.
inline void apply_node(const Arithmetic& field, const field::ArrayFormula& formula,
                       const field::ArrayFormula::Node& node, std::uint64_t* out,
                       const std::uint64_t* a, const std::uint64_t* b) noexcept {
  using Kind = field::ArrayFormula::Kind;
  switch (node.kind) {
    case Kind::add:
      return field.add(out, a, b);
    case Kind::subtract:
      return (field.is_binary() ? field.add : field.subtract)(out, a, b);
    case Kind::multiply:
      return field.multiply(out, a, b);
    case Kind::frobenius:
      return frobenius(field, out, a, node.number);
    case Kind::power:
      power(field, out, a, formula.exponents[node.number].size.words);
      if (formula.exponents[node.number].is_negative) field.invert(out, out);
      return;
    default:
      return field.invert(out, a);
  }
}

}  // namespace gfjit::runtime
