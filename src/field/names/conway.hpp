// The Conway polynomials, which Sage, Magma and galois take as their default moduli.
#pragma once

#include <optional>

#include "field/polynomial.hpp"

namespace gfjit::field {

// Nothing where it is not known.
std::optional<Polynomial> conway_polynomial(int degree);

}  // namespace gfjit::field
