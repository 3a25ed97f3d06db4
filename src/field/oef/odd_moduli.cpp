#include "field/oef/odd_moduli.hpp"

#include <algorithm>

namespace gfjit::field {
namespace {

// By Bailey and Paar's Theorem 1, for a w that generates GF(p).
bool has_irreducible_binomial(std::uint64_t p, int degree) {
  return (degree % 4 != 0 || p % 4 == 1) &&
         std::ranges::all_of(prime_factors(degree), [&](int prime) {
           return (p - 1) % static_cast<std::uint64_t>(prime) == 0;
         });
}

// They are those of g - 1, rising, each as often as its coefficient says. After the last list of
// one length comes the first that is longer.
void next_exponents(std::vector<std::size_t>& exponents, std::size_t degree) {
  for (std::size_t i = 0; i < exponents.size(); ++i) {
    if (exponents[i] < (i + 1 < exponents.size() ? exponents[i + 1] : degree - 1)) {
      ++exponents[i];
      return;
    }
    exponents[i] = 0;
  }
  exponents.push_back(0);
}

}  // namespace

// Ben-Or's test: x^(p^d) - x is the product of the irreducibles whose degree divides d.
std::optional<int> least_factor_degree(const Oef& ring) {
  if (ring.degree == 1) return std::nullopt;
  Coefficients power(ring.words());
  power[1] = 1;
  for (int degree = 1; 2 * degree <= ring.degree; ++degree) {
    power = ring.conjugate(power);
    Coefficients difference = power;
    difference[1] = ring.base.subtract(difference[1], 1);
    if (ring.norm(difference) == 0) return degree;
  }
  return std::nullopt;
}

Oef default_oef(const PrimeField& base, int degree) {
  if (has_irreducible_binomial(base.p, degree)) {
    std::uint64_t w = 1;
    while (find_binomial_fault(base, degree, w)) ++w;
    return {base, degree, w};
  }
  const auto m = static_cast<std::size_t>(degree);
  for (std::vector<std::size_t> exponents{1};; next_exponents(exponents, m)) {
    Coefficients modulus(m);
    modulus[0] = 1;
    for (const std::size_t exponent : exponents) ++modulus[exponent];
    if (std::ranges::max(modulus) >= base.p) continue;
    for (std::uint64_t& coefficient : modulus) coefficient = base.negate(coefficient);
    modulus.push_back(1);
    if (Oef ring(base, modulus); !least_factor_degree(ring)) return ring;
  }
}

}  // namespace gfjit::field
