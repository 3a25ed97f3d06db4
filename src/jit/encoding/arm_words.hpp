// The AArch64 instructions for each operation with an integer result.
#pragma once

#include <cstdint>
#include <span>

#include "jit/encoding/arm_registers.hpp"
#include "jit/encoding/machine_code.hpp"

namespace gfjit::jit::aarch64 {

// Operands are in registers, but for the constants that an instruction can hold.
OperandRules rules_of(Op op);

void load_integer(a64::Assembler& out, const a64::Gp& to, std::uint64_t n);

// to = from + amount, leaving the flags alone.
void advance(a64::Assembler& out, const a64::Gp& to, const a64::Gp& from, std::int64_t amount);

class WordEncoder {
 public:
  WordEncoder(a64::Assembler& out, const Constants& constants) : out_(out), constants_(constants) {}

  // Encodes the first of the instructions. The rest of its routine shows what follows it.
  void encode(std::span<const MachineInstruction> code);

 private:
  [[nodiscard]] asmjit::Operand second_operand(const MachineInstruction& instruction) const;
  void encode_addressing(const MachineInstruction& instruction);
  void multiply(const a64::Gp& to, const a64::Gp& a, std::uint64_t factor);
  void multiply_wide(std::span<const MachineInstruction> code);

  a64::Assembler& out_;
  const Constants& constants_;
  // A subtraction clears the carry flag to show a borrow.
  bool has_subtracted_ = false;
  bool has_made_high_word_ = false;
};

}  // namespace gfjit::jit::aarch64
