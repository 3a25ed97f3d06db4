#include "jit/encoding/x86_words.hpp"

#include <array>
#include <bit>

#include "jit/host/asmjit.hpp"

namespace gfjit::jit::x86_64 {
namespace {

namespace x86 = asmjit::x86;
namespace Inst = x86::Inst;

// The first six carry the arguments of a C function.
constexpr std::array<x86::Gp, 14> every_register{x86::rdi, x86::rsi, x86::rdx, x86::rcx, x86::r8,
                                                 x86::r9,  x86::rax, x86::r10, x86::r11, x86::rbx,
                                                 x86::r12, x86::r13, x86::r14, x86::r15};
constexpr std::array<x86::Gp, 13> beside_mulx{x86::rdi, x86::rsi, x86::rax, x86::rcx, x86::r8,
                                              x86::r9,  x86::r10, x86::r11, x86::rbx, x86::r12,
                                              x86::r13, x86::r14, x86::r15};
constexpr std::array<x86::Gp, 11> without_bmi{x86::rdi, x86::rsi, x86::r10, x86::r11,
                                              x86::r8,  x86::r9,  x86::rbx, x86::r12,
                                              x86::r13, x86::r14, x86::r15};
constexpr std::size_t saved_registers = 5;

bool is_register(const asmjit::Operand& operand) {
  return operand.GFJIT_ASMJIT_NAME(isReg, is_reg)();
}

class WordEncoder {
 public:
  WordEncoder(x86::Assembler& out, const WordOperands& operands, const Target& target)
      : out_(out), in_(operands), has_bmi_(target.isa != Isa::sse) {}

  void in_place(asmjit::InstId id) {
    in_place(id, in_.small_b ? asmjit::Imm(*in_.small_b) : in_.b);
  }
  void in_place(asmjit::InstId id, const asmjit::Operand& b) {
    if (in_.a != in_.out) out_.emit(Inst::kIdMov, in_.out, in_.a);
    out_.emit(id, in_.out, b);
  }

  void add(bool leaves_carry) {
    if (leaves_carry || !is_register(in_.a) || in_.a == in_.out) return in_place(Inst::kIdAdd);
    if (in_.small_b) {
      out_.lea(in_.out, x86::ptr(in_.a.as<x86::Gp>(), *in_.small_b));
    } else if (is_register(in_.b)) {
      out_.lea(in_.out, x86::ptr(in_.a.as<x86::Gp>(), in_.b.as<x86::Gp>()));
    } else {
      in_place(Inst::kIdAdd);
    }
  }

  void multiply() {
    if (!in_.small_b) return in_place(Inst::kIdImul);
    const std::int32_t factor = *in_.small_b;
    if (is_register(in_.a) && (factor == 3 || factor == 5 || factor == 9)) {
      const auto& a = in_.a.as<x86::Gp>();
      const int scale = std::countr_zero(static_cast<std::uint32_t>(factor - 1));
      out_.lea(in_.out, x86::ptr(a, a, static_cast<std::uint32_t>(scale)));
    } else {
      out_.emit(Inst::kIdImul, in_.out, in_.a, asmjit::Imm(factor));
    }
  }

  // The high word waits in rdx.
  void multiply_wide() {
    out_.emit(Inst::kIdMov, has_bmi_ ? x86::rdx : x86::rax, in_.a);
    if (has_bmi_) {
      out_.emit(Inst::kIdMulx, x86::rdx, in_.out, in_.b, x86::rdx);
    } else {
      out_.emit(Inst::kIdMul, x86::rdx, x86::rax, in_.b);
      out_.mov(in_.out, x86::rax);
    }
  }

  void shift(asmjit::InstId plain, asmjit::InstId with_bmi, std::uint64_t bits) {
    if (in_.b == asmjit::Operand()) return in_place(plain, asmjit::Imm(bits));
    if (has_bmi_) {
      out_.emit(with_bmi, in_.out, in_.a, in_.b);
    } else {
      out_.emit(Inst::kIdMov, x86::rcx, in_.b);
      in_place(plain, x86::cl);
    }
  }

  // For 0, bsf leaves its destination as it was.
  void count_trailing_zeros() {
    if (has_bmi_) {
      out_.emit(Inst::kIdTzcnt, in_.out, in_.a);
    } else {
      out_.mov(x86::eax, 0);
      out_.emit(Inst::kIdBsf, x86::rax, in_.a);
      out_.mov(in_.out, x86::rax);
    }
  }

 private:
  x86::Assembler& out_;
  const WordOperands& in_;
  bool has_bmi_;
};

}  // namespace

IntegerRegisters IntegerRegisters::of(const Program& program, const Target& target) {
  std::span<const x86::Gp> all = every_register;
  if (program.has_word_arithmetic) all = beside_mulx;
  if (program.has_word_arithmetic && target.isa == Isa::sse) all = without_bmi;
  return {all, all.size() - saved_registers};
}

void IntegerRegisters::receive_arguments(x86::Assembler& out, std::size_t count) const {
  for (std::size_t i = 0; i < count; ++i) {
    if (all[i] != every_register[i]) out.mov(all[i], every_register[i]);
  }
}

OperandRules rules_of_word_arithmetic(Op op) {
  switch (op) {
    case Op::word_subtract:
    case Op::subtract_carry:
    case Op::if_carry:
    case Op::if_negative:
      return {.from_memory = 1, .overwrites_first = true};
    case Op::word_shift_left:
    case Op::word_shift_right:
      return {.overwrites_first = true};
    case Op::trailing_zeros:
      return {.from_memory = 0};
    case Op::high_word:
      return {};
    default:
      return {.from_memory = 1, .commutes = true, .overwrites_first = true};
  }
}

void encode_word_arithmetic(x86::Assembler& out, const MachineInstruction& instruction,
                            const WordOperands& operands, const Target& target) {
  WordEncoder encoder(out, operands, target);
  switch (instruction.op) {
    case Op::word_add:
      return encoder.add(instruction.immediate != 0);
    case Op::word_subtract:
      return encoder.in_place(Inst::kIdSub);
    case Op::word_multiply:
      return encoder.multiply();
    case Op::word_multiply_wide:
      return encoder.multiply_wide();
    case Op::word_and:
      return encoder.in_place(Inst::kIdAnd);
    case Op::word_or:
      return encoder.in_place(Inst::kIdOr);
    case Op::word_xor:
      return encoder.in_place(Inst::kIdXor);
    case Op::word_shift_left:
      return encoder.shift(Inst::kIdShl, Inst::kIdShlx, instruction.immediate);
    case Op::word_shift_right:
      return encoder.shift(Inst::kIdShr, Inst::kIdShrx, instruction.immediate);
    case Op::trailing_zeros:
      return encoder.count_trailing_zeros();
    case Op::add_carry:
      return encoder.in_place(Inst::kIdAdc);
    case Op::subtract_carry:
      return encoder.in_place(Inst::kIdSbb);
    case Op::if_carry:
      return encoder.in_place(Inst::kIdCmovb, operands.b);
    case Op::if_negative:
      return encoder.in_place(Inst::kIdCmovs, operands.b);
    default:
      out.mov(operands.out, x86::rdx);
  }
}

}  // namespace gfjit::jit::x86_64
