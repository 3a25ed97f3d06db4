// From bytes to instructions, through Zydis.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "emulator/instruction.hpp"
#include "jit/host/target.hpp"

namespace gfjit::test::emulator {

// The first instruction of `code`, which is to run where it lies. Throws a Fault unless the target
// has it and the emulator knows it in this very form.
Instruction decode(std::span<const std::uint8_t> code, const jit::Target& target);

std::string disassemble(std::span<const std::uint8_t> code);

}  // namespace gfjit::test::emulator
