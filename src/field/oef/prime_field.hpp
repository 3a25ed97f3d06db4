// Arithmetic modulo an odd number of one word. Unless it says so, no branch or address depends on a
// residue.
#pragma once

#include <cstdint>

#include "field/words.hpp"

namespace gfjit::field {

class PrimeField {
 public:
  using Word = std::uint64_t;

  explicit PrimeField(Word odd);

  [[nodiscard]] Word subtract(Word a, Word b) const noexcept {
    return a - b + (p & mask_if_less(a, b));
  }
  [[nodiscard]] Word add(Word a, Word b) const noexcept { return subtract(a, p - b); }
  [[nodiscard]] Word negate(Word a) const noexcept { return subtract(0, a); }
  // Of a number below 2^64 p. From Moller and Granlund, "Improved division by invariant integers".
  [[nodiscard]] Word reduce(DoubleWord number) const noexcept {
    number <<= shift;
    const DoubleWord estimate = number + (number >> 64) * reciprocal;
    Word rest = static_cast<Word>(number) - (static_cast<Word>(estimate >> 64) + 1) * divisor;
    rest += divisor & mask_if_less(static_cast<Word>(estimate), rest);
    return (rest - (divisor & ~mask_if_less(rest, divisor))) >> shift;
  }
  [[nodiscard]] Word multiply(Word a, Word b) const noexcept { return reduce(DoubleWord{a} * b); }
  // The time depends on the exponent.
  [[nodiscard]] Word power(Word base, Word exponent) const noexcept;

  static Word mask_if_less(Word a, Word b) noexcept { return opaque(0 - Word{a < b}); }

  Word p;
  int bits;
  int shift;          // that brings p's top bit to the top of a word
  Word divisor;       // p, so shifted
  Word reciprocal;    // (2^128 - 1) / divisor - 2^64
  Word word_inverse;  // of p, modulo 2^64
};

// Of up to 128 products of residues. Their low and high words add up apart, so that neither sum
// overflows.
class ProductSum {
 public:
  void add(std::uint64_t a, std::uint64_t b) noexcept {
    const DoubleWord product = DoubleWord{a} * b;
    low_ += static_cast<std::uint64_t>(product);
    high_ += product >> 64;
  }
  [[nodiscard]] std::uint64_t reduced(const PrimeField& base) const noexcept {
    DoubleWord high = high_ + (low_ >> 64);
    if (base.bits > 64 - 7) high = base.reduce(high);
    return base.reduce(high << 64 | static_cast<std::uint64_t>(low_));
  }

 private:
  DoubleWord low_ = 0;
  DoubleWord high_ = 0;
};

bool is_prime(std::uint64_t number);

}  // namespace gfjit::field
