#include "field/formula_writer.hpp"

#include <numeric>

namespace gfjit::field {

using Element = FormulaWriter::Element;

Element FormulaWriter::input(std::size_t operand) const {
  Element parts(formula.parts());
  std::iota(parts.begin(), parts.end(), operand * parts.size());
  return parts;
}

Element FormulaWriter::add(const Element& a, const Element& b) {
  Element sum;
  for (const Ref part : a) sum.push_back(formula.add(part, b[sum.size()]));
  return sum;
}

Element FormulaWriter::multiply(const Element& a, const Element& early) {
  const Ref low = formula.multiply(a[0], early[0]);
  if (a.size() == 1) return {low};
  const Ref high = formula.multiply(a[1], early[1]);
  const Ref folded = formula.add(a[0], a[1]);
  const Ref middle = formula.multiply(folded, formula.add(early[0], early[1]));
  return {formula.add(low, high), formula.add(low, middle)};
}

Element FormulaWriter::square(const Element& a) {
  return conjugate(a, 1, [&](Ref part) { return formula.square(part, 1); });
}

// The conjugate of a + bu is (a + b) + bu, and their product is (a + b) a + b^2.
Formula::Ref FormulaWriter::norm(const Element& a) {
  if (a.size() == 1) return a[0];
  const Ref mixed = formula.multiply(formula.add(a[0], a[1]), a[0]);
  return formula.add(mixed, formula.square(a[1], 1), "the norm");
}

Element FormulaWriter::inverse(const Element& a, Ref inverse_norm) {
  if (a.size() == 1) return {inverse_norm};
  return {formula.multiply(inverse_norm, formula.add(a[0], a[1])),
          formula.multiply(inverse_norm, a[1])};
}

}  // namespace gfjit::field
