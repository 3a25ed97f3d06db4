// Formulas on the points of y^2 = x^3 + ax + b over GF(p^m). Each operand and result has three
// elements. A Jacobian point is X, Y, Z, with x = X / Z^2 and y = Y / Z^3.
#pragma once

#include "runtime/calls/arithmetic.hpp"

namespace gfjit::curve::weierstrass {

// The rise and the run of the line through two affine points, or of the tangent at one.
field::Formula chord(const runtime::Arithmetic& field);
field::Formula tangent(const runtime::Arithmetic& field, const std::uint64_t* a);
// The first point has the rise for a third element, and the second the inverse of the run.
field::Formula sum_on_line(const runtime::Arithmetic& field);

// Z = 0 stays so, and Y = 0 leads there.
field::Formula jacobian_double(const runtime::Arithmetic& field, const std::uint64_t* a);
// The second point is affine, and the first has Z other than 0. Where they have one x it gives
// Z = 0, and where they are equal X = 0 too.
field::Formula jacobian_mixed_sum(const runtime::Arithmetic& field);

}  // namespace gfjit::curve::weierstrass
