#include "field/oef/prime_field.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace gfjit::field {

PrimeField::PrimeField(Word odd)
    : p(odd),
      bits(static_cast<int>(std::bit_width(p))),
      shift(64 - bits),
      divisor(p << shift),
      reciprocal(static_cast<Word>(~DoubleWord{0} / divisor)),
      word_inverse(p) {
  // Three bits are right, and each step of Newton's method doubles them.
  for (int step = 0; step < 5; ++step) word_inverse *= 2 - p * word_inverse;
}

PrimeField::Word PrimeField::power(Word base, Word exponent) const noexcept {
  Word result = 1;
  for (; exponent != 0; exponent /= 2, base = multiply(base, base)) {
    if (exponent % 2 != 0) result = multiply(result, base);
  }
  return result;
}

// No composite of one word is a strong probable prime to all of the first twelve primes: Sorenson
// and Webster, "Strong pseudoprimes to twelve prime bases".
bool is_prime(std::uint64_t number) {
  constexpr std::array<std::uint64_t, 12> bases{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
  if (number < 2) return false;
  for (const std::uint64_t base : bases) {
    if (number % base == 0) return number == base;
  }
  const PrimeField ring(number);
  const int twos = std::countr_zero(number - 1);
  return std::ranges::all_of(bases, [&](std::uint64_t base) {
    std::uint64_t x = ring.power(base, (number - 1) >> twos);
    if (x == 1) return true;
    for (int i = 1; i < twos && x != number - 1; ++i) x = ring.multiply(x, x);
    return x == number - 1;
  });
}

}  // namespace gfjit::field
