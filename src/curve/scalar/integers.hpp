// Integers of a few limbs. No branch or address depends on a value.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace gfjit::curve {

using Limb = std::int64_t;
using DoubleLimb = __int128;

// With spare bits in each word, a column of products adds up with no carries.
inline constexpr int limb_bits = 60;
inline constexpr Limb limb_mask = (Limb{1} << limb_bits) - 1;
inline constexpr std::size_t most_limbs = 10;

// The low limb comes first. The last in use has the sign, those before it are within limb_mask, and
// those after it are 0.
using Integer = std::array<Limb, most_limbs>;

// Big-endian. The bytes hold fewer bits than an Integer, which is not negative.
Integer integer_from(std::span<const std::uint8_t> bytes) noexcept;
void write_integer(std::span<std::uint8_t> bytes, const Integer& a) noexcept;
// Of one that is not negative. The time depends on it.
std::size_t bit_length(const Integer& a) noexcept;

// Arithmetic modulo 2^(60 limbs), with results of either sign.
struct Integers {
  std::size_t limbs = 0;

  [[nodiscard]] Integer of(Limb value) const noexcept;
  // a x + b y
  [[nodiscard]] Integer combine(const Integer& a, Limb x, const Integer& b, Limb y) const noexcept;
  [[nodiscard]] Integer add(const Integer& a, const Integer& b) const noexcept {
    return combine(a, 1, b, 1);
  }
  [[nodiscard]] Integer subtract(const Integer& a, const Integer& b) const noexcept {
    return combine(a, 1, b, -1);
  }
  [[nodiscard]] Integer multiply(const Integer& a, const Integer& b) const noexcept;
  // Rounding down, by fewer bits than a limb has.
  [[nodiscard]] Integer shift_right(const Integer& a, int bits) const noexcept;
  [[nodiscard]] Integer inverse_of_odd(const Integer& a) const noexcept;

  // Masks of all ones or none.
  [[nodiscard]] Limb is_negative(const Integer& a) const noexcept;
  [[nodiscard]] Limb is_nonzero(const Integer& a) const noexcept;
};

}  // namespace gfjit::curve
