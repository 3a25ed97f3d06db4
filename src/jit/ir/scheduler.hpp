// Orders a routine's instructions for its critical path. An out-of-order core starts the oldest
// instruction that is ready and sees only so far ahead, so the order in the code still matters.
#pragma once

#include "jit/host/target.hpp"
#include "jit/ir/program.hpp"

namespace gfjit::jit {

// Rewrites routine.order. Nothing moves across a call or a store, and a routine with followers
// keeps the order in which it was written.
void schedule(Routine& routine, const Target& target);

}  // namespace gfjit::jit
