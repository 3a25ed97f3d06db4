// Measures the latencies and rates of the host's core, for the simulator.
#pragma once

#include "jit/host/target.hpp"
#include "jit/ir/core_model.hpp"
#include "profile/ranker.hpp"

namespace gfjit::profile {

// For a target that emits code. What it does not measure stays as in the typical core. Throws
// OutOfTime.
jit::Core calibrate_core(Ranker& ranker, const jit::Target& target);

}  // namespace gfjit::profile
