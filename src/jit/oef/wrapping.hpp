// Emits the reduction of a product of polynomials by a modulus that is no binomial.
#pragma once

#include <cstddef>
#include <vector>

#include "jit/oef/residue_sums.hpp"

namespace gfjit::jit {

// The first `count` coefficients, from the 2m - 1 of the product. With `reduces_first`, each from
// x^m on is reduced modulo p before it wraps; otherwise only where its factors need that.
std::vector<Residue> wrap_product(ResidueSums& sums, const field::Oef& field,
                                  std::vector<Wide> product, std::size_t count, bool reduces_first);

}  // namespace gfjit::jit
