// Montgomery's trick as two sweeps, with one or more streams in each lane. Zeros count as ones.
#pragma once

#include <cstddef>
#include <vector>

#include "field/formula/formula_writer.hpp"
#include "jit/lanes/sweep.hpp"

namespace gfjit::runtime {

struct BatchSweeps {
  // prefixes, a, nothing, carried products. A prefix is the product before its element.
  jit::SweepFunction gather = nullptr;
  // out, a, prefixes, carried inverses of the products. It runs backward.
  jit::SweepFunction scatter = nullptr;
  std::size_t group = 0;  // a power of two; 0: there are no lanes
  std::size_t prefix_digits = 0;
};

// In that order. The writer is new, and has three operands for each stream of a lane.
std::vector<jit::Sweep> batch_sweeps(const field::FormulaWriter& writer, bool is_binary,
                                     int digit_bytes);

}  // namespace gfjit::runtime
