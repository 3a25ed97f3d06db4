// Predicts how long a kernel takes, by running its instructions through a model of a core. It sees
// every move and spill, and takes all data to be in the nearest cache.
#pragma once

#include "jit/host/target.hpp"
#include "jit/ir/core_model.hpp"
#include "jit/ir/program.hpp"

namespace gfjit::jit {

// The cycles from a call of the program's first routine to the next, which reads its result.
double simulate(const Program& program, const Target& target, const Core& core);

}  // namespace gfjit::jit
