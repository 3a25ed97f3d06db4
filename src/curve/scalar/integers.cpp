#include "curve/scalar/integers.hpp"

#include <bit>

#include "field/words.hpp"

namespace gfjit::curve {
namespace {

Limb with_sign(Limb top) { return top << (64 - limb_bits) >> (64 - limb_bits); }

}  // namespace

Integer integer_from(std::span<const std::uint8_t> bytes) noexcept {
  Integer a{};
  Limb* limb = a.data();
  std::uint64_t pending = 0;
  int bits = 0;
  for (std::size_t i = bytes.size(); i-- > 0;) {
    const std::uint64_t byte = bytes[i];
    pending |= byte << bits;
    bits += 8;
    if (bits < limb_bits) continue;
    *limb++ = static_cast<Limb>(pending) & limb_mask;
    bits -= limb_bits;
    pending = byte >> (8 - bits);
  }
  if (bits > 0) *limb = static_cast<Limb>(pending);
  return a;
}

void write_integer(std::span<std::uint8_t> bytes, const Integer& a) noexcept {
  const Limb* limb = a.data();
  std::uint64_t pending = 0;
  int bits = 0;
  for (std::size_t i = bytes.size(); i-- > 0; bits -= 8, pending >>= 8) {
    // A limb ends at a whole byte or at half of one, so it fits beside what is pending.
    if (bits < 8) {
      pending |= static_cast<std::uint64_t>(*limb++) << bits;
      bits += limb_bits;
    }
    bytes[i] = static_cast<std::uint8_t>(pending);
  }
}

std::size_t bit_length(const Integer& a) noexcept {
  for (std::size_t i = a.size(); i-- > 0;) {
    if (a[i] != 0) return i * limb_bits + std::bit_width(static_cast<std::uint64_t>(a[i]));
  }
  return 0;
}

Integer Integers::of(Limb value) const noexcept { return combine({1}, value, {}, 0); }

Integer Integers::combine(const Integer& a, Limb x, const Integer& b, Limb y) const noexcept {
  Integer result{};
  DoubleLimb sum = 0;
  for (std::size_t i = 0; i < limbs; ++i, sum >>= limb_bits) {
    sum += DoubleLimb{a[i]} * x + DoubleLimb{b[i]} * y;
    result[i] = static_cast<Limb>(sum) & limb_mask;
  }
  result[limbs - 1] = with_sign(result[limbs - 1]);
  return result;
}

Integer Integers::multiply(const Integer& a, const Integer& b) const noexcept {
  Integer result{};
  DoubleLimb sum = 0;
  for (std::size_t i = 0; i < limbs; ++i, sum >>= limb_bits) {
    for (std::size_t j = 0; j <= i; ++j) sum += DoubleLimb{a[j]} * b[i - j];
    result[i] = static_cast<Limb>(sum) & limb_mask;
  }
  result[limbs - 1] = with_sign(result[limbs - 1]);
  return result;
}

Integer Integers::shift_right(const Integer& a, int bits) const noexcept {
  Integer result{};
  for (std::size_t i = 0; i + 1 < limbs; ++i)
    result[i] = a[i] >> bits | (a[i + 1] << (limb_bits - bits) & limb_mask);
  result[limbs - 1] = a[limbs - 1] >> bits;
  return result;
}

// Each step of Newton's method doubles the bits that are right.
Integer Integers::inverse_of_odd(const Integer& a) const noexcept {
  Integer inverse{1};
  for (std::size_t bits = 1; bits < limbs * limb_bits; bits *= 2)
    inverse = multiply(inverse, subtract({2}, multiply(a, inverse)));
  return inverse;
}

Limb Integers::is_negative(const Integer& a) const noexcept {
  return static_cast<Limb>(field::opaque(static_cast<std::uint64_t>(a[limbs - 1] >> 63)));
}

Limb Integers::is_nonzero(const Integer& a) const noexcept {
  Limb any = 0;
  for (std::size_t i = 0; i < limbs; ++i) any |= a[i];
  return static_cast<Limb>(field::mask_unless_zero(static_cast<std::uint64_t>(any)));
}

}  // namespace gfjit::curve
