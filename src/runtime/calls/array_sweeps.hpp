// The array operations, as sweeps.
#pragma once

#include <cstddef>
#include <vector>

#include "jit/lanes/sweep.hpp"

namespace gfjit::runtime {

// Each is followed by its operands.
enum ArraySweep : std::uint8_t {
  multiply_sweep,      // out, a, b: out = a * b
  multiply_add_sweep,  // out, a, b, uniform c: out = a * c + b
  dot_sweep,           // total, a, b
  // Montgomery's trick, with one stream in each lane. Zeros count as ones.
  gather_sweep,   // prefixes, a, nothing, carried products: a prefix is the product before its
                  // element
  scatter_sweep,  // out, a, prefixes, carried inverses of the products; backward
  array_sweep_count
};

// In that order, for elements of so many parts. Narrow elements have no inversion of their own.
std::vector<jit::Sweep> array_sweeps(std::size_t parts, bool inverts);

}  // namespace gfjit::runtime
