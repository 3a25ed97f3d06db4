// Reduction by the field's modulus.
#pragma once

#include "jit/binary/context.hpp"

namespace gfjit::jit {

// A polynomial that is congruent to `poly` and has at most `bits` bits, no fewer than the degree.
LanePoly reduce(Context& context, LanePoly poly, int bits, Reduction method);

}  // namespace gfjit::jit
