// Division modulo an odd prime in constant time, by the division steps of Bernstein and Yang, "Fast
// constant-time gcd computation and modular inversion".
#pragma once

#include <cstddef>

#include "curve/scalar/integers.hpp"

namespace gfjit::curve {

struct OddModulus {
  const Integer& value;
  std::size_t bits;
  Integers integers;   // with room for 32 times the modulus
  Limb minus_inverse;  // of the modulus, modulo 2^60
};

// It is congruent to a / b, or to 0 if b is 0, and lies between 0 and 32 times the modulus. Both
// operands are reduced.
Integer unreduced_quotient(const Integer& a, const Integer& b, const OddModulus& modulus) noexcept;

}  // namespace gfjit::curve
