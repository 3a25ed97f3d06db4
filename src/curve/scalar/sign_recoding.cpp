// With S the sum of the powers, k is the sum of (2 b_i - 1) base^i exactly where the b_i are the
// digits, each 0 or 1, of (k + S) / 2.
#include "curve/scalar/sign_recoding.hpp"

#include <algorithm>
#include <stdexcept>

namespace gfjit::curve {
namespace {

// Takes a limb's worth of digits off x, and gives what is left.
template <int mu>
SmallTau take_tau_digits(std::uint8_t* digits, SmallTau x) {
#pragma GCC unroll 12
  for (int i = 0; i < limb_bits; ++i) {
    digits[i] = static_cast<std::uint8_t>(x.a & 1);
    const Limb half = x.a >> 1;
    x = {x.b + mu * half, -half};
  }
  return x;
}

}  // namespace

// The elements with N digits in base tau fill a disc around S / 2 of radius 0.317 * 2^(N / 2), once
// N is 18. A reduced element lies within sqrt(n) + 1 of S / 2, so 3.4 digits more than n has bits
// do.
std::size_t SignRecoding::fewest_signs(const Scalars& scalars, Base base) {
  return base.is_tau() ? std::max<std::size_t>(scalars.bits + 4, 18) : scalars.bits;
}

SignRecoding::SignRecoding(const Scalars& scalars, Base base, std::size_t count)
    : scalars_(scalars), count_(count), ring_(base.mu, count) {
  if (count < fewest_signs(scalars, base) || count + limb_bits > Signs().size())
    throw std::logic_error("a scalar cannot have so many signs");
  if (base.is_tau()) {
    const auto [a, b] = ring_.sum_of_powers(count);
    reduction_.emplace(
        ring_, scalars, base.degree, 2, SmallTau{a[0] & 1, b[0] & 1},
        TauInteger{ring_.integers.shift_right(a, 1), ring_.integers.shift_right(b, 1)});
    return;
  }
  half_ = scalars.prepare(scalars.divide({1}, {2}));
  for (std::size_t i = 0; i < count; ++i)
    half_sum_ = scalars.add(scalars.add(half_sum_, half_sum_), {1});
  half_sum_ = scalars.times(half_sum_, half_);
}

void SignRecoding::operator()(Signs& signs, const Integer& k) const noexcept {
  if (reduction_) {
    TauInteger x = (*reduction_)(k);
    const auto take = ring_.mu > 0 ? take_tau_digits<1> : take_tau_digits<-1>;
    for (std::size_t done = 0; done < count_; done += limb_bits)
      ring_.drop_low_limbs(x, take(&signs[done], {x.a[0], x.b[0]}));
    return;
  }
  const Integer x = scalars_.add(scalars_.times(k, half_), half_sum_);
  for (std::size_t i = 0; i < count_; ++i)
    signs[i] = i < scalars_.bits ? x[i / limb_bits] >> i % limb_bits & 1 : 0;
}

}  // namespace gfjit::curve
