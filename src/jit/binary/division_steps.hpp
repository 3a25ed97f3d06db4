// Inversion with no tables, in constant time: Bernstein and Yang, "Fast constant-time gcd
// computation and modular inversion".
#pragma once

#include "jit/binary/lane_poly.hpp"

namespace gfjit::jit {

// 1/a modulo an irreducible polynomial, or 0 for 0. `a` is reduced, and so is the result. The long
// products are at most `width` bytes wide.
LanePoly invert_by_division_steps(Builder& code, const LanePoly& a,
                                  const field::Polynomial& modulus, int width);

}  // namespace gfjit::jit
