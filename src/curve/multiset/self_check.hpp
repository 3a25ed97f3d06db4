// Runs a curve's new code against its equation, libb2 and itself. Throws std::logic_error.
#pragma once

#include "curve/multiset/curve.hpp"

namespace gfjit::curve {

void check_curve(const Curve& curve);

}  // namespace gfjit::curve
