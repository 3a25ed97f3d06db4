// Joins sums that were written apart, on a target whose sums have three operands.
#pragma once

#include "jit/ir/program.hpp"

namespace gfjit::jit {

// A sum of two that only another sum reads becomes part of that. The routine is not yet scheduled.
void fuse_sums(Routine& routine);

}  // namespace gfjit::jit
