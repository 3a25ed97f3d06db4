// The test of a CPU for an exported target, in assembly. It asks what host_target() asks.
#pragma once

#include <string>

#include "jit/host/target.hpp"

namespace gfjit::jit {

// The instructions of a C function that gives 1 if the CPU and the system support the target, and
// otherwise 0. `label` is a free local one.
std::string cpu_check(const Target& target, const std::string& label);

// What it asks for, as "AVX2, BMI1, BMI2 and PCLMULQDQ".
std::string features_of(const Target& target);

}  // namespace gfjit::jit
