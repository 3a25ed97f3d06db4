#include "field/formula/formula_writer.hpp"

#include <numeric>
#include <optional>

namespace gfjit::field {
namespace {

// Beyond these, a product is quicker than shifts and their reduction.
constexpr int most_shifted_terms = 3;
constexpr int highest_shifted_term = 8;

// Adds a * factor to a sum that may have no term yet.
void add_multiple(Formula& formula, std::optional<Formula::Ref>& sum, Formula::Ref a,
                  const Polynomial& factor) {
  if (factor.is_zero()) return;
  if (factor.weight() > most_shifted_terms || factor.degree() > highest_shifted_term) {
    a = formula.multiply(a, formula.constant(factor));
  } else if (factor.degree() > 0) {
    a = formula.shifts(a, factor);
  }
  sum = sum ? formula.add(*sum, a) : a;
}

}  // namespace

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

Element FormulaWriter::subtract(const Element& a, const Element& b) {
  Element difference;
  for (const Ref part : a) difference.push_back(formula.subtract(part, b[difference.size()]));
  return difference;
}

bool FormulaWriter::is_known_zero(Ref part) const {
  const Formula::Operation& operation = formula.operations()[part];
  return operation.kind == Formula::Kind::constant && operation.constant.is_zero();
}

Formula::Ref FormulaWriter::scaled(Ref part, const Polynomial& factor) {
  if (factor.degree() == 0 || is_known_zero(part)) return part;
  return formula.multiply(part, formula.constant(factor));
}

Formula::Ref FormulaWriter::sum_of_products(const Element& a, Ref b0, Ref b1,
                                            const Polynomial& factor) {
  if (is_known_zero(a[1]) || is_known_zero(b1)) return formula.multiply(a[0], b0);
  const Ref second = formula.multiply(a[1], scaled(b1, factor));
  if (is_known_zero(a[0]) || is_known_zero(b0)) return second;
  return formula.add(formula.multiply(a[0], b0), second);
}

// Over an odd prime a sum of products needs only one reduction, which makes the schoolbook method
// the quicker.
Element FormulaWriter::multiply(const Element& a, const Element& early) {
  if (step_)
    return {sum_of_products(a, early[0], early[1], step_->n),
            sum_of_products(a, early[1], early[0], Polynomial::monomial(0))};
  const Ref low = formula.multiply(a[0], early[0]);
  if (a.size() == 1) return {low};
  const Ref high = formula.multiply(a[1], early[1]);
  const Ref folded = formula.add(a[0], a[1]);
  const Ref middle = formula.multiply(folded, formula.add(early[0], early[1]));
  return {formula.add(low, high), formula.add(low, middle)};
}

Element FormulaWriter::square(const Element& a) {
  if (!step_) return conjugate(a, 1, [&](Ref part) { return formula.square(part, 1); });
  const Ref low = sum_of_products(a, a[0], a[1], step_->n);
  return {low, is_known_zero(a[1]) ? a[1] : formula.multiply(a[0], formula.add(a[1], a[1]))};
}

Element FormulaWriter::frobenius(Element a, int count) {
  if (!step_) return {formula.conjugate(a[0], count)};
  if (const int rest = count % static_cast<int>(step_->twists.size() / 2); rest != 0) {
    for (Ref& part : a) part = formula.conjugate(part, rest);
  }
  return {a[0], scaled(a[1], step_->twists[static_cast<std::size_t>(count)])};
}

// With a = even^2 + x odd^2, the root is even + odd sqrt(x).
Formula::Ref FormulaWriter::square_root(Ref part, Ref root_of_x) {
  const Ref product = formula.multiply(formula.alternate_bits(part, 1), root_of_x);
  return formula.add(product, formula.alternate_bits(part, 0));
}

Element FormulaWriter::constant(const Constant& value) {
  Element parts;
  for (std::size_t i = 0; i < formula.parts(); ++i)
    parts.push_back(formula.constant(i < value.size() ? value[i] : Polynomial()));
  return parts;
}

Element FormulaWriter::plus(Element a, const Constant& term) {
  for (std::size_t i = 0; i < term.size(); ++i) {
    if (!term[i].is_zero()) a[i] = formula.add(a[i], formula.constant(term[i]));
  }
  return a;
}

Element FormulaWriter::times(const Element& a, const Constant& factor) {
  std::vector<std::optional<Ref>> sums(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) add_multiple(formula, sums[i], a[i], factor[0]);
  // (a + bu) u = b + (a + b) u.
  if (factor.size() == 2 && !factor[1].is_zero()) {
    add_multiple(formula, sums[0], a[1], factor[1]);
    add_multiple(formula, sums[1], formula.add(a[0], a[1]), factor[1]);
  }
  Element product;
  for (const std::optional<Ref>& sum : sums) product.push_back(sum ? *sum : formula.constant({}));
  return product;
}

Formula::Ref FormulaWriter::is_zero(std::initializer_list<Element> elements) {
  std::optional<Ref> any;
  for (const Element& element : elements) {
    for (const Ref part : element) any = any ? formula.either(*any, part) : part;
  }
  return opposite(formula.unless_zero(formula.constant(Polynomial::monomial(0)), any.value()));
}

Formula::Ref FormulaWriter::opposite(Ref bit) {
  return formula.add(bit, formula.constant(Polynomial::monomial(0)));
}

Element FormulaWriter::plus_bit(Element a, Ref bit) {
  a[0] = formula.add(a[0], bit);
  return a;
}

Element FormulaWriter::only_if(Ref bit, Element a) {
  for (Ref& part : a) part = formula.unless_zero(part, bit);
  return a;
}

Element FormulaWriter::select(Ref bit, const Element& if_set, const Element& otherwise) {
  return add(only_if(bit, add(if_set, otherwise)), otherwise);
}

// The conjugate of a + bu is (a + tb) - bu, and their product is (a + tb) a - nb^2.
Formula::Ref FormulaWriter::norm(const Element& a) {
  if (a.size() == 1) return a[0];
  if (step_) {
    const Ref scaled_part = formula.multiply(a[1], formula.constant(step_->n), "u^2 a1");
    const Ref second = formula.multiply(a[1], scaled_part, "(u a1)^2");
    return formula.subtract(formula.square(a[0], 1, "a0^2"), second, "the norm");
  }
  const Ref mixed = formula.multiply(formula.add(a[0], a[1]), a[0]);
  return formula.add(mixed, formula.square(a[1], 1), "the norm");
}

Element FormulaWriter::inverse(const Element& a, Ref inverse_norm) {
  if (a.size() == 1) return {inverse_norm};
  if (step_) {
    const Ref negative = formula.subtract(formula.constant({}), a[1], "-a1");
    return {formula.multiply(inverse_norm, a[0], "(1/a)0"),
            formula.multiply(inverse_norm, negative, "(1/a)1")};
  }
  return {formula.multiply(inverse_norm, formula.add(a[0], a[1])),
          formula.multiply(inverse_norm, a[1])};
}

}  // namespace gfjit::field
