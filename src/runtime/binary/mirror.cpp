#include "runtime/binary/mirror.hpp"

#include <utility>
#include <vector>

#include "jit/binary/rough_costs.hpp"

namespace gfjit::runtime {

using field::Formula;
using field::Polynomial;

Polynomial reciprocal(const Polynomial& modulus) {
  std::vector<int> exponents = modulus.exponents();
  for (int& exponent : exponents) exponent = modulus.degree() - exponent;
  return Polynomial::from_exponents(exponents);
}

std::optional<field::BinaryField> quicker_mirror(const field::BinaryField& field) {
  // In one word, the reversals and the product cost about what they would save.
  if (field.words() == 1 || jit::shifted_copies(field) <= jit::max_shifted_copies)
    return std::nullopt;
  field::BinaryField mirror(reciprocal(field.modulus()));
  if (jit::shifted_copies(mirror) > jit::max_shifted_copies) return std::nullopt;
  return mirror;
}

Formula::Ref enter_mirror(Formula& formula) { return formula.reverse(Formula::input, "r"); }

// With A the m bits of a reversed, a = A / y^(m-1). So 1/a = y^(m-1) / A, whose own bits are those
// of y^(2m-2) / A reversed.
Polynomial mirror_scale(const field::BinaryField& mirror) {
  return mirror.reduce(Polynomial::monomial(2 * mirror.degree() - 2));
}

void leave_mirror(Formula& formula, const field::BinaryField& mirror) {
  const Formula::Ref inverse = formula.operations().size() - 1;
  const Formula::Ref scale = formula.constant(mirror_scale(mirror));
  formula.reverse(formula.multiply(inverse, scale, "1/a reversed"), "1/a");
}

}  // namespace gfjit::runtime
