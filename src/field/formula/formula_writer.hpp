// Writes formulas on elements of a field, with one part, or of its extension by u^2 + u + 1, with
// two: a and b stand for a + bu.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <utility>
#include <vector>

#include "field/formula/formula.hpp"

namespace gfjit::field {

class FormulaWriter {
 public:
  using Ref = Formula::Ref;
  using Element = std::vector<Ref>;
  using Constant = std::vector<Polynomial>;  // its parts; those that are missing are zero

  FormulaWriter(std::size_t operands, std::size_t parts) : formula(operands, parts) {}

  [[nodiscard]] Element input(std::size_t operand) const;
  Element add(const Element& a, const Element& b);
  // Where one factor is ready before the other, it goes second.
  Element multiply(const Element& a, const Element& early);
  Element square(const Element& a);

  // Of one part, given the root of x.
  Ref square_root(Ref part, Ref root_of_x);

  Element constant(const Constant& value);
  // These spend nothing on parts that are 0 or 1, and only shifts on short ones.
  Element plus(Element a, const Constant& term);
  Element times(const Element& a, const Constant& factor);

  // A bit is a part that is 0 or 1.
  Ref is_zero(std::initializer_list<Element> elements);
  Ref opposite(Ref bit);
  Ref both(Ref bit, Ref other) { return formula.unless_zero(bit, other); }
  Element plus_bit(Element a, Ref bit);
  // `a`, or 0 where the bit is 0.
  Element only_if(Ref bit, Element a);
  Element select(Ref bit, const Element& if_set, const Element& otherwise);

  // a^(2^power), given the function that does that to a part.
  template <class Raise>
  Element conjugate(Element a, int power, Raise raise) {
    for (Ref& part : a) part = raise(part);
    // u^2 = u + 1 and u^4 = u.
    if (a.size() == 2 && power % 2 != 0) a[0] = formula.add(a[0], a[1]);
    return a;
  }

  // To the base field. It is 0 only for 0.
  Ref norm(const Element& a);
  // 1/a from the inverse of its norm. In the extension it is 0 for 0, whatever that inverse is.
  Element inverse(const Element& a, Ref inverse_norm);

  // The writer is then spent.
  Formula finish(Element result) {
    formula.set_results(std::move(result));
    return std::move(formula);
  }

  Formula formula;
};

}  // namespace gfjit::field
