// Arithmetic modulo a group's prime order n. No branch or address depends on a scalar.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "curve/scalar/integers.hpp"

namespace gfjit::curve {

// Operands and results are from 0 to n - 1, unless it says otherwise.
class Scalars {
 public:
  explicit Scalars(const Integer& odd_prime);

  // From big-endian bytes of any length.
  [[nodiscard]] Integer reduce(std::span<const std::uint8_t> number) const noexcept;
  // All ones if the number, of any length, is from 1 to n - 1.
  [[nodiscard]] Limb is_in_range(std::span<const std::uint8_t> number) const noexcept;
  // The value of such a number.
  [[nodiscard]] Integer low_bytes(std::span<const std::uint8_t> number) const noexcept {
    return integer_from(number.last(std::min(number.size(), bytes)));
  }
  // The first `bits` bits of a string, which may come to n or more: bits2int of RFC 6979.
  [[nodiscard]] Integer leading_bits(std::span<const std::uint8_t> string) const noexcept;
  // For any `a` from 0 to 2n - 1.
  [[nodiscard]] Integer reduce_once(const Integer& a) const noexcept;
  [[nodiscard]] Limb is_in_range(const Integer& a) const noexcept;

  [[nodiscard]] Integer add(const Integer& a, const Integer& b) const noexcept;
  [[nodiscard]] Integer subtract(const Integer& a, const Integer& b) const noexcept;
  [[nodiscard]] Integer multiply(const Integer& a, const Integer& b) const noexcept {
    return times(a, prepare(b));
  }
  // With a / 0 = 0.
  [[nodiscard]] Integer divide(const Integer& a, const Integer& b) const noexcept;

  // A factor in Montgomery's form, which halves the cost of each product by it.
  struct Factor {
    Integer value;
  };
  [[nodiscard]] Factor prepare(const Integer& a) const noexcept { return {times(a, radix_)}; }
  // `a` may be any that its limbs hold and that is not negative.
  [[nodiscard]] Integer times(const Integer& a, const Factor& factor) const noexcept;

  const Integer order;
  const std::size_t bits;   // of n
  const std::size_t bytes;  // likewise
  const Integers integers;  // with room for 32n

 private:
  [[nodiscard]] Integer power_of_two(std::size_t exponent) const;
  [[nodiscard]] std::size_t chunk_bytes() const { return integers.limbs * limb_bits / 8; }

  Limb minus_inverse_;  // of n, modulo 2^60
  Factor one_;
  Factor radix_;        // 2^(60 limbs)
  Factor chunk_place_;  // 256^chunk_bytes()
};

}  // namespace gfjit::curve
