#include "emulator/machine.hpp"

#include <algorithm>
#include <cstring>

#include "emulator/emulator.hpp"

namespace gfjit::test::emulator {
namespace {

using Kind = Operand::Kind;
constexpr Operand top_of_stack{.kind = Kind::memory, .bytes = 8, .number = rsp};

}  // namespace

void Machine::execute(const Instruction& instruction) {
  if ((instruction.flags_read & ~known_flags_) != 0) throw Fault("unknown flag");
  known_flags_ &= ~(instruction.flags_written | instruction.flags_undefined);
  rip += instruction.length;
  instruction.meaning(*this, instruction);
}

void Machine::set_flags(const Instruction& instruction, std::uint32_t values) {
  const std::uint32_t defined = instruction.flags_written & (carry | zero | sign | overflow);
  flags_ = (flags_ & ~defined) | (values & defined);
  known_flags_ |= defined;
}

std::uint64_t Machine::address(const Operand& memory) const {
  return memory.value + (memory.number == no_register ? 0 : integers[memory.number]) +
         (memory.index == no_register ? 0 : integers[memory.index] * memory.scale);
}

std::uint8_t* Machine::locate(const Operand& memory) const {
  const std::uint64_t at = address(memory);
  if ((at & (memory.alignment - 1U)) != 0) throw Fault("misaligned operand");
  return reinterpret_cast<std::uint8_t*>(at);  // NOLINT(performance-no-int-to-ptr)
}

std::uint64_t Machine::read(const Operand& operand) const {
  if (operand.kind == Kind::integer) return truncated(integers[operand.number], operand.bytes);
  if (operand.kind == Kind::immediate) return operand.value;
  if (operand.kind == Kind::mask) return masks[operand.number];
  return read_vector(operand).words[0];
}

void Machine::write(const Operand& operand, std::uint64_t value) {
  if (operand.kind == Kind::integer && operand.bytes >= 4) {
    integers[operand.number] = truncated(value, operand.bytes);
  } else if (operand.kind == Kind::mask) {
    masks[operand.number] = value;
  } else if (operand.kind == Kind::memory && operand.bytes <= sizeof value) {
    std::memcpy(locate(operand), &value, operand.bytes);
  } else {
    throw Fault("unknown form");
  }
}

void Machine::push(std::uint64_t value) {
  integers[rsp] -= sizeof value;
  write(top_of_stack, value);
}

std::uint64_t Machine::pop() {
  const std::uint64_t value = read(top_of_stack);
  integers[rsp] += sizeof value;
  return value;
}

Vector Machine::read_vector(const Operand& operand) const {
  if (operand.kind == Kind::vector) return vectors[operand.number];
  if (operand.kind != Kind::memory) return {{read(operand)}};
  Vector value;
  const std::size_t end = operand.is_broadcast ? sizeof value : operand.bytes;
  for (std::size_t i = 0; i < end; i += operand.bytes)
    std::memcpy(value.bytes() + i, locate(operand), operand.bytes);
  return value;
}

void Machine::copy_selected(const Instruction& instruction, std::uint8_t* to,
                            const std::uint8_t* from, std::size_t bytes) const {
  if (instruction.write_mask == 0) {
    std::memcpy(to, from, bytes);
    return;
  }
  std::uint64_t mask = masks[instruction.write_mask];
  for (std::size_t i = 0; i < bytes; i += instruction.element_bytes, mask >>= 1) {
    if ((mask & 1) != 0) std::memcpy(to + i, from + i, instruction.element_bytes);
  }
}

Vector Machine::read_selected(const Instruction& instruction, const Operand& operand) const {
  if (operand.kind != Kind::memory) return read_vector(operand);
  Vector value;
  copy_selected(instruction, value.bytes(), locate(operand), operand.bytes);
  return value;
}

void Machine::write_vector(const Instruction& instruction, Vector value) {
  const Operand& out = instruction[0];
  if (out.kind == Kind::memory)
    return copy_selected(instruction, locate(out), value.bytes(), out.bytes);
  if (out.kind != Kind::vector) return write(out, value.words[0]);
  Vector& vector = vectors[out.number];
  if (instruction.mask_zeroes) vector = {};
  copy_selected(instruction, vector.bytes(), value.bytes(), out.bytes);
  if (!instruction.keeps_upper_lanes)
    std::fill(vector.words.begin() + out.bytes / 8, vector.words.end(), 0);
}

}  // namespace gfjit::test::emulator
