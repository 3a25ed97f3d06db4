// Products of polynomials, with no reduction.
#pragma once

#include "field/polynomial.hpp"
#include "jit/binary/context.hpp"
#include "jit/binary/word_products.hpp"

namespace gfjit::jit {

LanePoly product(Context& context, const LanePoly& a, const LanePoly& b);
// The same, for one of many of its size: a long one is a subroutine.
LanePoly shared_product(Context& context, const LanePoly& a, const LanePoly& b);
LanePoly square(Context& context, const LanePoly& a);

// By carry-less multiplication, skipping the constant's zero words.
LanePoly times_constant(Context& context, const LanePoly& a, const field::Polynomial& constant,
                        Columns needed);
// The sum of a * x^e over the exponents e. They may be negative; what falls below x^0 is dropped.
LanePoly sum_of_shifts(Context& context, const LanePoly& a, std::span<const int> exponents);
// The same, by carry-less products of a's words where they lie.
LanePoly products_in_place(Context& context, const LanePoly& a, std::span<const int> exponents);

}  // namespace gfjit::jit
