#include "field/field_constants.hpp"

#include <array>
#include <vector>

#include "field/subfield.hpp"

namespace gfjit::field {

// f'/f is the sum of 1/(x - r) over the roots r, which expands to that of Tr(x^i) / x^(i+1).
Polynomial trace_bits(const BinaryField& field) {
  const int degree = field.degree();
  std::vector<int> derivative = field.modulus().exponents();
  std::erase_if(derivative, [](int exponent) { return exponent % 2 == 0; });
  for (int& exponent : derivative) exponent += degree - 1;
  std::vector<int> bits = (Polynomial::from_exponents(derivative) / field.modulus()).exponents();
  for (int& bit : bits) bit = degree - 1 - bit;
  return Polynomial::from_exponents(bits);
}

// With f = even^2 + x odd^2, it is even / odd.
Polynomial square_root_of_x(const BinaryField& field) {
  std::array<std::vector<int>, 2> halves;
  for (const int exponent : field.modulus().exponents())
    halves[static_cast<std::size_t>(exponent % 2)].push_back(exponent / 2);
  return field.multiply(Polynomial::from_exponents(halves[0]),
                        field.invert(Polynomial::from_exponents(halves[1])));
}

// The elements x^2i + x^i span those of trace 0, and the half-trace gives their roots of trace 0.
LinearMap quadratic_root_map(const BinaryField& field) {
  const int degree = field.degree();
  const bool is_odd = degree % 2 == 1;
  const Polynomial traces = trace_bits(field);
  const Polynomial one = Polynomial::monomial(0);
  std::vector<Polynomial> elements{Polynomial::monomial(traces.exponents().back())};
  std::vector<Polynomial> roots{degree % 4 == 1 ? one : Polynomial()};
  for (int i = 1; i < degree; ++i) {
    const Polynomial root = Polynomial::monomial(i);
    elements.push_back(field.square(root) + root);
    roots.push_back(is_odd && traces.bit(i) ? root + one : root);
  }
  return map_on_span(elements, roots);
}

}  // namespace gfjit::field
