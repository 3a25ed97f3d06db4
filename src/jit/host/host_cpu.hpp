// What this host's CPU offers.
#pragma once

#include "jit/host/target.hpp"

namespace gfjit::jit {

// The portable target on any architecture but x86-64 and little-endian AArch64.
Target host_target();

#ifdef __x86_64__
// All that there are, even where the CPU offers too little for the target that would use them.
struct VectorRegisters {
  bool are_wide;
  bool are_thirty_two;
};
VectorRegisters host_vector_registers() noexcept;
#endif

}  // namespace gfjit::jit
