// Clears what a call leaves in the CPU's registers.
#pragma once

namespace gfjit::jit {

// Those that a function need not preserve. It does nothing but on x86-64 and AArch64.
void clear_scratch_registers() noexcept;

}  // namespace gfjit::jit
