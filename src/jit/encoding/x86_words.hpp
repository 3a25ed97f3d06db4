// The integer registers of x86-64, and its encodings of word arithmetic.
#pragma once

#include <asmjit/x86.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "jit/encoding/machine_code.hpp"
#include "jit/host/target.hpp"

namespace gfjit::jit::x86_64 {

// Those that the allocator hands out. Products and shifts tie up others, which are left out.
struct IntegerRegisters {
  static IntegerRegisters of(const Program& program, const Target& target);

  // Moves the arguments of a kernel to the first of them.
  void receive_arguments(asmjit::x86::Assembler& out, std::size_t count) const;

  std::span<const asmjit::x86::Gp> all;
  std::size_t first_saved;  // from here on they belong to a kernel's caller
};

OperandRules rules_of_word_arithmetic(Op op);

struct WordOperands {
  asmjit::x86::Gp out;
  asmjit::Operand a;
  asmjit::Operand b;
  std::optional<std::int32_t> small_b;  // where b is a constant that an instruction can hold
};

void encode_word_arithmetic(asmjit::x86::Assembler& out, const MachineInstruction& instruction,
                            const WordOperands& operands, const Target& target);

}  // namespace gfjit::jit::x86_64
