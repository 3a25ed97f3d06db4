// What traces, square roots and quadratic equations need to know of a field.
#pragma once

#include "field/linear_map.hpp"

namespace gfjit::field {

// Bit i is the trace of x^i.
Polynomial trace_bits(const BinaryField& field);

Polynomial square_root_of_x(const BinaryField& field);

// It takes each c of trace 0 to a root of z^2 + z = c. For an odd degree it is the half-trace.
LinearMap quadratic_root_map(const BinaryField& field);

}  // namespace gfjit::field
