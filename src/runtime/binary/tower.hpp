// Inversion in a small subfield, as a tower of quadratic extensions of GF(2^8). The basis changes
// once on the way in and once on the way out, and all between is GFNI's arithmetic on bytes.
#pragma once

#include "field/formula/formula.hpp"
#include "jit/host/target.hpp"

namespace gfjit::runtime {

// Beyond this, the linear maps cost more than a norm in the field's own basis.
inline constexpr int highest_tower_degree = 64;

// Whether the degree is 8 times a power of 2, and not too high.
bool is_tower_degree(int degree);

// From an element of the subfield of that degree to its inverse.
field::Formula tower_inversion(const field::BinaryField& field, int degree,
                               const jit::Target& target);

}  // namespace gfjit::runtime
