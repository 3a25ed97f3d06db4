// Products of polynomials by section 6 of Bailey and Paar, "Efficient arithmetic in finite field
// extensions with application in elliptic curve cryptography": three coefficients take six
// products, and six take one step of Karatsuba's method on top. Longer ones split in the same ways.
#pragma once

#include <span>
#include <vector>

#include "jit/oef/residue_reduction.hpp"

namespace gfjit::jit {

// Of two with as many residues. The result's coefficients are congruent to the product's. Up to
// `schoolbook_length` coefficients, nothing is split.
std::vector<Wide> karatsuba_product(WideWriter& out, ResidueReduction& reduction,
                                    std::span<const Value> a, std::span<const Value> b,
                                    std::size_t schoolbook_length);

}  // namespace gfjit::jit
