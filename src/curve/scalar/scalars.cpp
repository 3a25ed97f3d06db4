#include "curve/scalar/scalars.hpp"

#include <algorithm>

#include "curve/scalar/division.hpp"
#include "field/words.hpp"

namespace gfjit::curve {

Scalars::Scalars(const Integer& odd_prime)
    : order(odd_prime),
      bits(bit_length(order)),
      bytes((bits + 7) / 8),
      integers{(bits + 5) / limb_bits + 1},
      minus_inverse_(-Integers{1}.inverse_of_odd(order)[0] & limb_mask),
      one_{power_of_two(integers.limbs * limb_bits)},
      radix_{power_of_two(2 * integers.limbs * limb_bits)},
      chunk_place_(prepare(power_of_two(8 * chunk_bytes()))) {}

Integer Scalars::power_of_two(std::size_t exponent) const {
  Integer power{1};
  while (exponent-- > 0) power = add(power, power);
  return power;
}

Integer Scalars::reduce_once(const Integer& a) const noexcept {
  Integer less{};
  Limb borrow = 0;
  for (std::size_t i = 0; i < integers.limbs; ++i, borrow >>= limb_bits) {
    borrow += a[i] - order[i];
    less[i] = borrow & limb_mask;
  }
  const auto is_below = static_cast<Limb>(field::opaque(static_cast<std::uint64_t>(borrow)));
  for (std::size_t i = 0; i < integers.limbs; ++i) less[i] ^= (less[i] ^ a[i]) & is_below;
  return less;
}

Integer Scalars::add(const Integer& a, const Integer& b) const noexcept {
  return reduce_once(integers.add(a, b));
}

Integer Scalars::subtract(const Integer& a, const Integer& b) const noexcept {
  return add(a, integers.subtract(order, b));
}

// Montgomery's product, a column at a time.
Integer Scalars::times(const Integer& a, const Factor& factor) const noexcept {
  const std::size_t limbs = integers.limbs;
  Integer quotient;
  Integer result{};
  DoubleLimb sum = 0;
  for (std::size_t i = 0; i < limbs; ++i, sum >>= limb_bits) {
    for (std::size_t j = 0; j < i; ++j)
      sum += DoubleLimb{a[j]} * factor.value[i - j] + DoubleLimb{quotient[j]} * order[i - j];
    sum += DoubleLimb{a[i]} * factor.value[0];
    quotient[i] = static_cast<Limb>(static_cast<std::uint64_t>(sum) *
                                    static_cast<std::uint64_t>(minus_inverse_)) &
                  limb_mask;
    sum += DoubleLimb{quotient[i]} * order[0];
  }
  for (std::size_t i = limbs; i < 2 * limbs; ++i, sum >>= limb_bits) {
    for (std::size_t j = i - limbs + 1; j < limbs; ++j)
      sum += DoubleLimb{a[j]} * factor.value[i - j] + DoubleLimb{quotient[j]} * order[i - j];
    result[i - limbs] = static_cast<Limb>(sum) & limb_mask;
  }
  return reduce_once(result);
}

Integer Scalars::divide(const Integer& a, const Integer& b) const noexcept {
  return times(unreduced_quotient(a, b, {order, bits, integers, minus_inverse_}), one_);
}

Integer Scalars::reduce(std::span<const std::uint8_t> number) const noexcept {
  const std::size_t chunk = chunk_bytes();
  std::size_t done = number.empty() ? 0 : (number.size() - 1) % chunk + 1;
  Integer sum = times(integer_from(number.first(done)), one_);
  for (; done < number.size(); done += chunk)
    sum = add(times(sum, chunk_place_), times(integer_from(number.subspan(done, chunk)), one_));
  return sum;
}

Limb Scalars::is_in_range(const Integer& a) const noexcept {
  constexpr Integers widest{most_limbs};
  return widest.is_nonzero(a) & widest.is_negative(widest.subtract(a, order));
}

Limb Scalars::is_in_range(std::span<const std::uint8_t> number) const noexcept {
  const std::size_t kept = std::min(number.size(), bytes);
  std::uint64_t excess = 0;
  for (const std::uint8_t byte : number.first(number.size() - kept)) excess |= byte;
  return is_in_range(low_bytes(number)) & ~static_cast<Limb>(field::mask_unless_zero(excess));
}

Integer Scalars::leading_bits(std::span<const std::uint8_t> string) const noexcept {
  if (string.size() < bytes) return integer_from(string);
  // The bytes may hold more bits than the limbs do.
  return Integers{most_limbs}.shift_right(integer_from(string.first(bytes)),
                                          static_cast<int>(8 * bytes - bits));
}

}  // namespace gfjit::curve
