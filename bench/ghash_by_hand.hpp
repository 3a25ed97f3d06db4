// Formulas in GF(2)[x] / (x^128 + x^7 + x^2 + x + 1), written in x86 intrinsics.
#pragma once

#include <gfjit/formula.h>

#include <string>
#include <vector>

namespace gfjit::bench {

// One way to multiply and reduce. Each kernel needs a count that is a positive multiple of 8.
struct HandKernels {
  std::string method;
  gfjit_array_fn product;          // y = a*b
  gfjit_array_fn two_products;     // y = a*b + c*d
  gfjit_array_fn fold;             // y = a + r*(b - a); s = y*y
  gfjit_array_fn fold_one_square;  // the same, as the square of the sum of y
};

// Every method, since the quickest depends on the CPU. The host must have what the arguments name.
// There are none outside x86, or for the portable target.
std::vector<HandKernels> ghash_by_hand(gfjit_isa isa, bool wide_clmul, bool gfni);

}  // namespace gfjit::bench
