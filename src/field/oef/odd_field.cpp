#include "field/oef/odd_field.hpp"

namespace gfjit::field {
namespace {

void count_up(Coefficients& digits, std::uint64_t p) {
  for (std::uint64_t& digit : digits) {
    if (++digit < p) return;
    digit = 0;
  }
}

}  // namespace

bool is_square(const Oef& field, const Coefficients& a) {
  return field.base.power(field.norm(a), field.base.p / 2) != field.base.p - 1;
}

Coefficients first_non_square(const Oef& field) {
  Coefficients a(field.words());
  a[field.degree > 1 ? 1 : 0] = 1;
  while (is_square(field, a)) count_up(a, field.base.p);
  return a;
}

// u^p = n^((p - 1) / 2) u.
std::optional<OddStep> OddField::step() const {
  if (!is_quadratic()) return std::nullopt;
  OddStep made{Polynomial::from_words(n), {Polynomial::monomial(0)}};
  const Coefficients first = oef.power(n, oef.base.p / 2);
  for (Coefficients twist = first; made.twists.size() < words();
       twist = oef.multiply(oef.conjugate(twist), first))
    made.twists.push_back(Polynomial::from_words(twist));
  return made;
}

// The trace of x^k is the sum of the k-th powers of the modulus's roots, by Newton's identities.
// That of a + bu is twice that of a.
Coefficients OddField::traces() const {
  const PrimeField& base = oef.base;
  const std::size_t m = oef.words();
  Coefficients sums{m % base.p};
  for (std::size_t k = 1; k < m; ++k) {
    ProductSum sum;
    sum.add(k % base.p, oef.modulus[m - k]);
    for (std::size_t i = 1; i < k; ++i) sum.add(oef.modulus[m - i], sums[k - i]);
    sums.push_back(base.negate(sum.reduced(base)));
  }
  for (std::size_t k = 0; k < n.size(); ++k) sums[k] = base.add(sums[k], sums[k]);
  sums.resize(words());
  return sums;
}

// c + u is a square only if its norm c^2 - n is one.
Coefficients OddField::non_square() const {
  if (!is_quadratic()) return first_non_square(oef);
  for (Coefficients c(oef.words());; count_up(c, oef.base.p)) {
    Coefficients norm = oef.multiply(c, c);
    for (std::size_t i = 0; i < n.size(); ++i) norm[i] = oef.base.subtract(norm[i], n[i]);
    if (is_square(oef, norm)) continue;
    c.push_back(1);
    c.resize(words());
    return c;
  }
}

std::string OddField::name() const {
  return oef.name() + (is_quadratic() ? ", u^2 = " + polynomial_in_words(n, oef.base.p) : "");
}

std::string OddField::describe() const {
  return oef.describe() +
         (is_quadratic() ? ", extended by u^2 = " + polynomial_in_words(n, oef.base.p) : "");
}

}  // namespace gfjit::field
