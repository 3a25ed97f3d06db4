// The x86-64 back end.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "jit/program.hpp"
#include "jit/target.hpp"

namespace gfjit::jit {

struct EncodedProgram {
  // Position-independent, for an address aligned to 64 bytes. The constants follow the
  // instructions.
  std::vector<std::uint8_t> bytes;
  std::vector<std::size_t> entries;  // of the kernels, in order; the first routine is at the start
  std::size_t stack_bytes = 0;       // a bound, for a call of any kernel
  std::size_t instruction_bytes = 0;
};

// Writes annotated assembly to `listing` unless that is null.
EncodedProgram encode_x86(const Program& program, const Target& target, std::string* listing);

}  // namespace gfjit::jit
