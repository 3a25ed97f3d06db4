#include "jit/encoding/arm_words.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace gfjit::jit::aarch64 {
namespace {

using asmjit::Imm;
using Condition = asmjit::arm::CondCode;

constexpr std::uint64_t addend_limit = 1 << 12;

bool is_zero(std::uint64_t word) { return word == 0; }
bool is_addend(std::uint64_t word) { return word < addend_limit; }
bool is_low_mask(std::uint64_t word) { return word != 0 && std::has_single_bit(word + 1); }
bool is_one_shifted_sum(std::uint64_t factor) { return std::has_single_bit(factor - 1); }

}  // namespace

// An address takes three instructions whatever its bits, so that a plan's code has one size.
void load_integer(a64::Assembler& out, const a64::Gp& to, std::uint64_t n) {
  constexpr std::uint64_t part_mask = 0xffff;
  if (n >> 32 == 0 || n >> 48 != 0) {
    out.mov(to, n);
    return;
  }
  out.movz(to, n & part_mask);
  for (const unsigned shift : {16U, 32U}) out.movk(to, (n >> shift) & part_mask, shift);
}

OperandRules rules_of(Op op) {
  switch (op) {
    case Op::word_add:
      return {.from_memory = 1, .commutes = true, .only_constants = is_addend};
    case Op::word_subtract:
      return {.from_memory = 1, .only_constants = is_addend};
    case Op::word_multiply:
      return {.from_memory = 1, .commutes = true, .only_constants = is_one_shifted_sum};
    case Op::word_and:
    case Op::word_or:
      return {.from_memory = 1, .commutes = true, .only_constants = is_low_mask};
    case Op::add_carry:
      return {.from_memory = 1, .commutes = true, .only_constants = is_zero};
    case Op::subtract_carry:
    case Op::if_carry:
      return {.from_memory = 1, .only_constants = is_zero};
    default:
      return {};
  }
}

void advance(a64::Assembler& out, const a64::Gp& to, const a64::Gp& from, std::int64_t amount) {
  const asmjit::InstId id = amount < 0 ? a64::Inst::kIdSub : a64::Inst::kIdAdd;
  auto size = static_cast<std::uint64_t>(amount < 0 ? -amount : amount);
  // An instruction holds twelve bits, which it can shift by twelve.
  constexpr std::uint64_t longest_step = (addend_limit - 1) * addend_limit;
  a64::Gp start = from;
  do {
    const std::uint64_t step =
        is_addend(size) ? size : std::min(size - size % addend_limit, longest_step);
    out.emit(id, to, std::exchange(start, to), Imm(step));
    size -= step;
  } while (size != 0);
}

asmjit::Operand WordEncoder::second_operand(const MachineInstruction& instruction) const {
  const Place& b = instruction.in[1];
  if (b.is_register()) return integer(b.index);
  if (b.kind == Place::Kind::none) return Imm(instruction.immediate);
  if (is_follower(instruction.op)) return a64::xzr;
  return Imm(constants_[static_cast<std::size_t>(b.offset)].word());
}

void WordEncoder::encode(std::span<const MachineInstruction> code) {
  const MachineInstruction& instruction = code.front();
  if (!is_word_arithmetic(instruction.op)) return encode_addressing(instruction);
  const a64::Gp to = integer(instruction.out.index);
  if (instruction.op == Op::high_word) {
    if (!has_made_high_word_) out_.mov(to, held_high_word);
    return;
  }
  const a64::Gp a = integer(instruction.in[0].index);
  const asmjit::Operand b = second_operand(instruction);
  const bool sets_flags = instruction.immediate != 0;
  const Condition if_carried = has_subtracted_ ? Condition::kCC : Condition::kCS;
  const auto emit = [&](asmjit::InstId id) { out_.emit(id, to, a, b); };
  switch (instruction.op) {
    case Op::word_add:
    case Op::word_subtract: {
      const bool subtracts = instruction.op == Op::word_subtract;
      if (!sets_flags) return emit(subtracts ? a64::Inst::kIdSub : a64::Inst::kIdAdd);
      has_subtracted_ = subtracts;
      return emit(subtracts ? a64::Inst::kIdSubs : a64::Inst::kIdAdds);
    }
    case Op::word_multiply:
      if (instruction.in[1].is_register()) return emit(a64::Inst::kIdMul);
      return multiply(to, a, constants_[static_cast<std::size_t>(instruction.in[1].offset)].word());
    case Op::word_multiply_wide:
      return multiply_wide(code);
    case Op::word_and:
      return emit(sets_flags ? a64::Inst::kIdAnds : a64::Inst::kIdAnd);
    case Op::word_or:
      return emit(a64::Inst::kIdOrr);
    case Op::word_xor:
      return emit(a64::Inst::kIdEor);
    case Op::word_shift_left:
      return emit(a64::Inst::kIdLsl);
    case Op::word_shift_right:
      return emit(a64::Inst::kIdLsr);
    case Op::trailing_zeros:
      out_.rbit(to, a);
      out_.clz(to, to);
      return;
    case Op::add_carry: {
      if (!has_subtracted_) return emit(a64::Inst::kIdAdcs);
      const bool adds = instruction.in[1].is_register();
      if (adds) emit(a64::Inst::kIdAdd);
      out_.cinc(to, adds ? to : a, Imm(if_carried));
      return;
    }
    case Op::subtract_carry:
      return emit(a64::Inst::kIdSbcs);
    default:
      out_.emit(a64::Inst::kIdCsel, to, b, a,
                Imm(instruction.op == Op::if_carry ? if_carried : Condition::kMI));
  }
}

void WordEncoder::encode_addressing(const MachineInstruction& instruction) {
  const a64::Gp to = integer(instruction.out.index);
  const std::uint64_t n = instruction.immediate;
  if (instruction.op == Op::integer) {
    load_integer(out_, to, n);
  } else if (instruction.op == Op::extract_word) {
    out_.umov(to, vector(instruction.in[0].index).d(static_cast<std::uint32_t>(n)));
  } else if (const a64::Gp a = integer(instruction.in[0].index); instruction.op == Op::bit_field) {
    const std::uint64_t rotation = n >> 32;
    if (rotation != 0) out_.ror(to, a, rotation);
    out_.and_(to, rotation != 0 ? to : a, static_cast<std::uint32_t>(n));
  } else if (instruction.op == Op::advance) {
    advance(out_, to, a, static_cast<std::int32_t>(n));
  } else {
    multiply(to, a, n);
  }
}

void WordEncoder::multiply(const a64::Gp& to, const a64::Gp& a, std::uint64_t factor) {
  if (is_one_shifted_sum(factor)) {
    out_.add(to, a, a, a64::lsl(static_cast<std::uint32_t>(std::countr_zero(factor - 1))));
  } else {
    out_.mov(scratch, factor);
    out_.mul(to, a, scratch);
  }
}

// Each half takes an instruction that reads both factors, so neither may overwrite one too soon.
void WordEncoder::multiply_wide(std::span<const MachineInstruction> code) {
  const a64::Gp low = integer(code[0].out.index);
  const a64::Gp a = integer(code[0].in[0].index);
  const a64::Gp b = integer(code[0].in[1].index);
  const auto is_factor = [&](const a64::Gp& word) { return word == a || word == b; };
  a64::Gp high = held_high_word;
  if (code.size() > 1 && code[1].op == Op::high_word) high = integer(code[1].out.index);
  if (high != low && is_factor(high) && is_factor(low)) high = held_high_word;
  has_made_high_word_ = high != held_high_word;

  // The high word takes the low one's register when nothing else reads that.
  const bool needs_low = high != low;
  if (needs_low && !is_factor(low)) out_.mul(low, a, b);
  out_.umulh(high, a, b);
  if (needs_low && is_factor(low)) out_.mul(low, a, b);
}

}  // namespace gfjit::jit::aarch64
