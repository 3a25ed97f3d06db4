// What init times to choose the way that arrays over an odd prime multiply and reduce.
#pragma once

#include "jit/backend.hpp"
#include "profile/ranker.hpp"

namespace gfjit::runtime {

// A product and a scaled sum on each of so many rows, in the narrowest integers that hold them.
inline constexpr std::size_t lane_trial_rows = 128;
profile::Entrant lane_trial(const jit::OefBackend& backend, double cycle_ns);

}  // namespace gfjit::runtime
