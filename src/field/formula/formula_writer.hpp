// Writes formulas on elements of a field, with one part, or of its quadratic extension, with two: a
// and b stand for a + bu.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <utility>
#include <vector>

#include "field/formula/formula.hpp"

namespace gfjit::field {

// The extension by u^2 = tu + n. Over a binary field t = n = 1, and none of this is needed. Over an
// odd prime t = 0, and a constant's words are its coefficients.
struct OddStep {
  Polynomial n;
  // u^(p^k) = twists[k] u, for each k below the extension's degree.
  std::vector<Polynomial> twists;
};

class FormulaWriter {
 public:
  using Ref = Formula::Ref;
  using Element = std::vector<Ref>;
  using Constant = std::vector<Polynomial>;  // its parts; those that are missing are zero

  FormulaWriter(std::size_t operands, std::size_t parts, std::optional<OddStep> step = {})
      : formula(operands, parts), step_(std::move(step)) {}

  [[nodiscard]] Element input(std::size_t operand) const;
  Element add(const Element& a, const Element& b);
  // Where one factor is ready before the other, it goes second.
  Element multiply(const Element& a, const Element& early);
  Element square(const Element& a);

  // Only over an odd prime.
  Element subtract(const Element& a, const Element& b);
  // a^(p^count), for a count from 1 to below the degree.
  Element frobenius(Element a, int count);

  // Of one part of a binary field, given the root of x.
  Ref square_root(Ref part, Ref root_of_x);

  Element constant(const Constant& value);
  // From here to `conjugate`, the field is binary. These two spend nothing on parts that are 0 or
  // 1, and only shifts on short ones.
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

 private:
  [[nodiscard]] bool is_known_zero(Ref part) const;
  // a0 b0 + a1 (factor b1), without the products that are known to be 0.
  Ref sum_of_products(const Element& a, Ref b0, Ref b1, const Polynomial& factor);
  Ref scaled(Ref part, const Polynomial& factor);

  std::optional<OddStep> step_;
};

}  // namespace gfjit::field
