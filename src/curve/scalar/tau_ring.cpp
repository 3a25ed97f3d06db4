#include "curve/scalar/tau_ring.hpp"

#include <algorithm>

namespace gfjit::curve {

// A digit is half a bit. The second limb gives a window that starts in the first its top bits.
TauRing::TauRing(int trace, std::size_t digits)
    : mu(trace),
      integers{std::max<std::size_t>((digits / 2 + 4) / limb_bits + 1, 2)},
      limb_quotient_{1} {
  for (int i = 0; i < limb_bits; ++i) limb_quotient_ = small_product(limb_quotient_, {mu, -1}, mu);
}

TauInteger TauRing::add(const TauInteger& x, const TauInteger& y) const noexcept {
  return {integers.add(x.a, y.a), integers.add(x.b, y.b)};
}

TauInteger TauRing::multiply(const TauInteger& x, const TauInteger& y) const noexcept {
  return {integers.combine(integers.multiply(x.a, y.a), 1, integers.multiply(x.b, y.b), -2),
          integers.add(integers.multiply(x.a, y.b),
                       integers.multiply(x.b, integers.combine(y.a, 1, y.b, mu)))};
}

TauInteger TauRing::sum_of_powers(std::size_t count) const {
  TauInteger sum;
  while (count-- > 0)
    sum = {integers.combine({1}, 1, sum.b, -2), integers.combine(sum.a, 1, sum.b, mu)};
  return sum;
}

void TauRing::drop_low_limbs(TauInteger& x, SmallTau rest) const noexcept {
  const auto [c, d] = limb_quotient_;
  DoubleLimb a = rest.a;
  DoubleLimb b = rest.b;
  for (std::size_t i = 1; i < integers.limbs; ++i, a >>= limb_bits, b >>= limb_bits) {
    a += DoubleLimb{x.a[i]} * c + DoubleLimb{x.b[i]} * Limb{-2 * d};
    b += DoubleLimb{x.a[i]} * d + DoubleLimb{x.b[i]} * (c + mu * d);
    x.a[i - 1] = static_cast<Limb>(a) & limb_mask;
    x.b[i - 1] = static_cast<Limb>(b) & limb_mask;
  }
  x.a[integers.limbs - 1] = static_cast<Limb>(a);
  x.b[integers.limbs - 1] = static_cast<Limb>(b);
}

SmallTau TauRing::exact_quotient(SmallTau x) const noexcept {
  const auto [c, d] = limb_quotient_;
  return {static_cast<Limb>((DoubleLimb{x.a} * c + DoubleLimb{x.b} * Limb{-2 * d}) >> limb_bits),
          static_cast<Limb>((DoubleLimb{x.a} * d + DoubleLimb{x.b} * (c + mu * d)) >> limb_bits)};
}

// The norm of delta is n, so x / delta = x conj(delta) / n, and the remainder of x is w delta / n,
// where w is x conj(delta) with both coefficients reduced to within n / 2 of 0. That division is
// exact, so a product by the inverse of n makes it.
TauReduction::TauReduction(const TauRing& ring, const Scalars& scalars, std::size_t degree,
                           Limb divisor, SmallTau offset, const TauInteger& centre)
    : ring_(ring), scalars_(scalars) {
  const Integers& integers = ring.integers;
  const auto share_of = [&](const Integer& x) {
    const bool is_negative = integers.is_negative(x) != 0;
    const Integer size =
        scalars.divide(integers.combine(x, is_negative ? -1 : 1, {}, 0), {divisor});
    return is_negative ? scalars.subtract({}, size) : size;
  };
  const TauInteger delta = ring.sum_of_powers(degree);
  const TauInteger conjugate{integers.combine(delta.a, 1, delta.b, ring.mu),
                             integers.subtract({}, delta.b)};
  factor_ = {scalars.prepare(share_of(conjugate.a)), scalars.prepare(share_of(conjugate.b))};

  // Half of n goes in before w is reduced, and comes out with the origin.
  const Integer half = scalars.integers.shift_right(scalars.order, 1);
  const TauInteger moved = ring.multiply(conjugate, {integers.of(offset.a), integers.of(offset.b)});
  term_ = {scalars.add(share_of(moved.a), half), scalars.add(share_of(moved.b), half)};
  delta_over_order_ = ring.multiply(delta, {integers.inverse_of_odd(scalars.order)});
  const Integer minus_half = integers.subtract({}, half);
  origin_ = ring.add(centre, ring.multiply({minus_half, minus_half}, delta_over_order_));
}

TauInteger TauReduction::operator()(const Integer& k) const noexcept {
  const TauInteger w{scalars_.add(scalars_.times(k, factor_.a), term_.a),
                     scalars_.add(scalars_.times(k, factor_.b), term_.b)};
  return ring_.add(origin_, ring_.multiply(w, delta_over_order_));
}

}  // namespace gfjit::curve
