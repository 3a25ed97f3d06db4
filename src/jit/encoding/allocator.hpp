// Register allocation for straight-line code: evict the value whose next use is furthest ahead.
#pragma once

#include "jit/encoding/machine_code.hpp"
#include "jit/host/target.hpp"

namespace gfjit::jit {

MachineRoutine allocate_registers(const Program& program, const Routine& routine,
                                  const Target& target, const RegisterRules& rules);

}  // namespace gfjit::jit
