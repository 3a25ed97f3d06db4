// An odd order as a field's name: GF(7), GF(3^5), GF(243) or GF((2^31-1)^2).
#pragma once

#include <cstdint>

#include "field/names/scanner.hpp"

namespace gfjit::field {

// Whether the text starts with GF and a bracket, and then with something other than a power of 2.
bool at_odd_order(Scanner in);

struct PrimePower {
  std::uint64_t p;
  int degree;  // up to most_oef_degree
};
// Up to its closing bracket. Throws as parse_oef does.
PrimePower read_odd_order(Scanner& in);

}  // namespace gfjit::field
