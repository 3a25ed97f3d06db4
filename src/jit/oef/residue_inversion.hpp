// Emits the inverse in GF(p), by the methods of field::ResidueInverse.
#pragma once

#include "field/oef/residue_inverse.hpp"
#include "jit/oef/wide.hpp"

namespace gfjit::jit {

Value invert_residue(WideWriter& out, const field::PrimeField& base,
                     const field::ResidueInverse& inverse, Value a);

}  // namespace gfjit::jit
