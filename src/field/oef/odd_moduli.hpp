// Which moduli over an odd prime are irreducible, and the one that an order alone stands for.
#pragma once

#include <optional>

#include "field/oef/oef.hpp"

namespace gfjit::field {

// The least degree of a proper factor of the modulus. Nothing if it is irreducible.
std::optional<int> least_factor_degree(const Oef& ring);

// The irreducible x^m - w with the least w, if there is one. Otherwise the irreducible x^m - g
// whose g has the least sum of coefficients, and of those the least value at p. Callers store
// elements under this rule, so it must never change.
Oef default_oef(const PrimeField& base, int degree);

}  // namespace gfjit::field
