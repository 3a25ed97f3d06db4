// What is timed in an optimal extension field.
#pragma once

#include <cstdint>
#include <string>

#include "bench/element.hpp"

namespace gfjit::bench {

struct OefParameters {
  std::uint64_t p;
  long m;
  std::uint64_t w;
};

// Both are dependent chains.
struct OefContender {
  std::string name;
  Steps invert;    // x = 1/x + c
  Steps multiply;  // x = x * c
};

OefContender flint_contender(const OefParameters& field);
OefContender ntl_contender(const OefParameters& field);
OefContender pari_contender(const OefParameters& field);

// Tables 2 and 3 of Bailey and Paar.
void reproduce_oef_tables(double seconds);

}  // namespace gfjit::bench
