#include "curve/scalar/integers.hpp"

#include <algorithm>
#include <bit>

#include "field/word_bytes.hpp"
#include "field/words.hpp"

namespace gfjit::curve {
namespace {

Limb with_sign(Limb top) { return top << (64 - limb_bits) >> (64 - limb_bits); }

}  // namespace

// A limb starts at a whole byte or at half of one, so eight bytes hold it.
Integer integer_from(std::span<const std::uint8_t> bytes) noexcept {
  Integer a{};
  for (std::size_t i = 0, bit = 0; bit < 8 * bytes.size(); ++i, bit += limb_bits) {
    const std::span rest = bytes.first(bytes.size() - bit / 8);
    const std::uint64_t word =
        field::read_word(rest.last(std::min<std::size_t>(rest.size(), 8)), std::endian::big);
    a[i] = static_cast<Limb>(word >> bit % 8) & limb_mask;
  }
  return a;
}

void write_integer(std::span<std::uint8_t> bytes, const Integer& a) noexcept {
  const auto limb = [&](std::size_t i) {
    return i < a.size() ? static_cast<std::uint64_t>(a[i]) : 0;
  };
  // A word starts a multiple of four bits into a limb, so two limbs hold it.
  for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += 64) {
    const std::size_t shift = bit % limb_bits;
    const std::uint64_t word = limb(bit / limb_bits) >> shift | limb(bit / limb_bits + 1)
                                                                    << (limb_bits - shift);
    const std::span rest = bytes.first(bytes.size() - bit / 8);
    field::write_word(rest.last(std::min<std::size_t>(rest.size(), 8)), word, std::endian::big);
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
