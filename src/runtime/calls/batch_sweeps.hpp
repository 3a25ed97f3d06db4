// Montgomery's trick as two sweeps, with one stream in each lane. Zeros count as ones.
#pragma once

#include <cstddef>
#include <vector>

#include "jit/lanes/sweep.hpp"

namespace gfjit::runtime {

struct BatchSweeps {
  // prefixes, a, nothing, carried products. A prefix is the product before its element.
  jit::SweepFunction gather = nullptr;
  // out, a, prefixes, carried inverses of the products. It runs backward.
  jit::SweepFunction scatter = nullptr;
  std::size_t group = 0;  // a power of two; 0: there are no lanes
};

// In that order, for elements of so many parts, in words.
std::vector<jit::Sweep> batch_sweeps(std::size_t parts);

}  // namespace gfjit::runtime
