// The ring Z[tau] of a Koblitz curve's Frobenius map, with tau^2 = mu tau - 2. From Solinas,
// "Efficient arithmetic on Koblitz curves". No branch or address depends on a scalar.
#pragma once

#include <cstddef>

#include "curve/scalar/scalars.hpp"

namespace gfjit::curve {

// a + b tau
template <class Coefficient>
struct TauSum {
  Coefficient a{};
  Coefficient b{};

  friend bool operator==(const TauSum&, const TauSum&) = default;
};
using TauInteger = TauSum<Integer>;
using SmallTau = TauSum<Limb>;

constexpr SmallTau small_product(SmallTau x, SmallTau y, int mu) {
  return {x.a * y.a - 2 * x.b * y.b, x.a * y.b + x.b * (y.a + mu * y.b)};
}

class TauRing {
 public:
  // For elements that have at most so many digits in base tau.
  TauRing(int trace, std::size_t digits);

  [[nodiscard]] TauInteger add(const TauInteger& x, const TauInteger& y) const noexcept;
  [[nodiscard]] TauInteger multiply(const TauInteger& x, const TauInteger& y) const noexcept;
  // 1 + tau + ... + tau^(count - 1)
  [[nodiscard]] TauInteger sum_of_powers(std::size_t count) const;

  // x = (x - its low limbs) / tau^60 + rest
  void drop_low_limbs(TauInteger& x, SmallTau rest) const noexcept;
  // x / tau^60, for a multiple of that.
  [[nodiscard]] SmallTau exact_quotient(SmallTau x) const noexcept;

  const int mu;
  const Integers integers;

 private:
  SmallTau limb_quotient_;  // 2^60 / tau^60
};

// Reduces modulo delta = (tau^m - 1) / (tau - 1), which takes the subgroup of prime order to O.
class TauReduction {
 public:
  // It takes k to an element that is congruent to (k + offset) / divisor, and within sqrt(n) of the
  // centre. The ring and the scalars outlive it.
  TauReduction(const TauRing& ring, const Scalars& scalars, std::size_t degree, Limb divisor = 1,
               SmallTau offset = {}, const TauInteger& centre = {});

  [[nodiscard]] TauInteger operator()(const Integer& k) const noexcept;

 private:
  const TauRing& ring_;
  const Scalars& scalars_;
  TauSum<Scalars::Factor> factor_;
  TauInteger term_;
  TauInteger delta_over_order_;
  TauInteger origin_;
};

}  // namespace gfjit::curve
