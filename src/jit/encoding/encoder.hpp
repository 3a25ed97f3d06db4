// Programs in, machine code out, for either architecture on any host.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "jit/encoding/machine_code.hpp"
#include "jit/host/target.hpp"
#include "jit/host/unwinding.hpp"
#include "jit/ir/program.hpp"

namespace gfjit::jit {

struct EncodedRoutine {
  std::size_t routine = 0;  // in the program
  std::size_t offset = 0;
  std::size_t bytes = 0;
  std::vector<UnwindRule> unwinding = {};  // with offsets from its own start
  // In the listing, if there is one. The first is its label.
  std::size_t first_line = 0;
  std::size_t lines = 0;
};

struct EncodedProgram {
  // Instructions and constants, for any address that is aligned to 64 bytes. So is their length.
  std::vector<std::uint8_t> bytes;
  std::vector<std::size_t> entries;       // of the kernels, in order
  std::vector<EncodedRoutine> routines;   // the kernels, and those that they call
  std::size_t stack_bytes = 0;            // a bound, for a call of any kernel
  std::size_t constant_bytes = 0;         // the rest are instructions, and their padding
  std::vector<std::size_t> line_offsets;  // where each line of the listing starts in the bytes
};

// How the target's instructions take their operands.
RegisterRules register_rules(const Program& program, const Target& target);

// Writes annotated assembly to `listing` unless that is null.
EncodedProgram encode(const Program& program, const Target& target, std::string* listing);

}  // namespace gfjit::jit
