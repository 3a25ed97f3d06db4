// The taint analysis of x86-64 code.
#include <array>
#include <unordered_map>

#include "constant_time/taint_walk.hpp"
#include "constant_time/x86_instruction.hpp"

namespace gfjit::test::taint {
namespace {

using Operand = ZydisDecodedOperand;

Value truncated(Value value, int bits) {
  if (bits > 64) return {};
  return {value.kind, value.bits & ~std::uint64_t{0} >> (64 - bits)};
}

class X86Walk : public Walk {
 public:
  X86Walk(const void* entry, const std::vector<Argument>& arguments) : Walk(entry, arguments) {
    constexpr std::array registers{ZYDIS_REGISTER_RDI, ZYDIS_REGISTER_RSI, ZYDIS_REGISTER_RDX,
                                   ZYDIS_REGISTER_RCX, ZYDIS_REGISTER_R8,  ZYDIS_REGISTER_R9};
    for (std::size_t i = 0; i < arguments.size(); ++i) integer(registers.at(i)) = argument(i);
    integer(ZYDIS_REGISTER_RSP) = {Kind::pointer, stack_top};
    push(constant(caller_address));
  }

 private:
  void step(const std::uint8_t* instruction) override {
    const auto [known, is_new] = instructions_.try_emplace(instruction);
    if (is_new) known->second = decode(instruction);
    next += known->second.length;
    execute(known->second);
  }

  [[nodiscard]] std::string show(const std::uint8_t* instruction) const override {
    return disassemble(instruction);
  }

  static ZydisRegister widest(ZydisRegister name) {
    return ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
  }
  static bool is_integer(ZydisRegister name) {
    return name >= ZYDIS_REGISTER_AL && name <= ZYDIS_REGISTER_R15;
  }
  // The narrower ones are not modelled: they read as secrets, and make their register one.
  static bool is_whole_integer(ZydisRegister name) {
    return is_integer(name) && name >= ZYDIS_REGISTER_EAX;
  }
  Value& integer(ZydisRegister name) {
    const ZydisRegister whole = name >= ZYDIS_REGISTER_RAX ? name : widest(name);
    return integers_.at(static_cast<std::size_t>(whole - ZYDIS_REGISTER_RAX));
  }

  Value read(ZydisRegister name) {
    if (name == ZYDIS_REGISTER_NONE) return constant(0);
    if (name == ZYDIS_REGISTER_RIP) return constant(next);
    return is_whole_integer(name) ? integer(name) : Value{};
  }

  Value address_of(const Operand& memory) {
    return read(memory.mem.base) + constant(static_cast<std::uint64_t>(memory.mem.disp.value)) +
           combine(read(memory.mem.index), constant(memory.mem.scale), std::multiplies());
  }

  Value read(const Operand& operand) {
    switch (operand.type) {
      case ZYDIS_OPERAND_TYPE_REGISTER:
        return truncated(read(operand.reg.value), operand.size);
      case ZYDIS_OPERAND_TYPE_MEMORY:
        return load(address_of(operand), operand.size);
      case ZYDIS_OPERAND_TYPE_IMMEDIATE:
        return constant(operand.imm.value.u + (operand.imm.is_relative != 0 ? next : 0));
      default:
        return {};
    }
  }

  void write(const Operand& operand, Value value) {
    value = truncated(value, operand.size);
    if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) {
      store(address_of(operand), operand.size, value);
    } else if (is_integer(operand.reg.value)) {
      integer(operand.reg.value) = is_whole_integer(operand.reg.value) ? value : Value{};
    }
  }

  void push(Value value) {
    Value& top = integer(ZYDIS_REGISTER_RSP);
    top.bits -= 8;
    store(top, 64, value);
  }

  Value pop() {
    Value& top = integer(ZYDIS_REGISTER_RSP);
    const Value value = load(top, 64);
    top.bits += 8;
    return value;
  }

  template <class Operation>
  void calculate(const Operand& first, Value second, Operation operation) {
    last_result_ = truncated(combine(read(first), second, operation), first.size);
    if ((first.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0) write(first, last_result_);
  }

  // Checks the addresses, and makes every result a secret.
  void execute_opaque(const Instruction& instruction) {
    for (const Operand& operand : instruction.operands) {
      if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) read(operand);
    }
    for (const Operand& operand : instruction.operands) {
      if ((operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0) write(operand, {});
    }
    if (instruction.writes_flags) last_result_ = {};
  }

  void execute(const Instruction& instruction) {
    if (!instruction.is_listed) return report(Finding::unlisted_instruction);
    const std::vector<Operand>& operands = instruction.operands;
    switch (instruction.mnemonic) {
      case ZYDIS_MNEMONIC_NOP:
        return;
      case ZYDIS_MNEMONIC_MOV:
        return write(operands[0], read(operands[1]));
      case ZYDIS_MNEMONIC_KMOVQ:
        if (operands[0].type != ZYDIS_OPERAND_TYPE_REGISTER ||
            operands[0].reg.value != ZYDIS_REGISTER_K1)
          return execute_opaque(instruction);
        mask_ = read(operands[1]);
        return;
      case ZYDIS_MNEMONIC_VMOVDQU8:
        if (operands[1].reg.value == ZYDIS_REGISTER_K1 && mask_.kind == Kind::secret)
          report(Finding::secret_address);
        return execute_opaque(instruction);
      case ZYDIS_MNEMONIC_LEA:
        return write(operands[0], address_of(operands[1]));
      case ZYDIS_MNEMONIC_ADD:
        return calculate(operands[0], read(operands[1]), std::plus());
      case ZYDIS_MNEMONIC_INC:
        return calculate(operands[0], constant(1), std::plus());
      case ZYDIS_MNEMONIC_SUB:
      case ZYDIS_MNEMONIC_CMP:
        return calculate(operands[0], read(operands[1]), std::minus());
      case ZYDIS_MNEMONIC_DEC:
        return calculate(operands[0], constant(1), std::minus());
      case ZYDIS_MNEMONIC_AND:
      case ZYDIS_MNEMONIC_TEST:
        return calculate(operands[0], read(operands[1]), std::bit_and());
      case ZYDIS_MNEMONIC_PUSH:
        return push(read(operands[0]));
      case ZYDIS_MNEMONIC_POP:
        return write(operands[0], pop());
      case ZYDIS_MNEMONIC_LEAVE:
        integer(ZYDIS_REGISTER_RSP) = integer(ZYDIS_REGISTER_RBP);
        integer(ZYDIS_REGISTER_RBP) = pop();
        return;
      case ZYDIS_MNEMONIC_CALL: {
        const Value target = read(operands[0]);
        push(constant(next));
        return jump(target);
      }
      case ZYDIS_MNEMONIC_RET:
        return jump(pop());
      case ZYDIS_MNEMONIC_JMP:
        return jump(read(operands[0]));
      case ZYDIS_MNEMONIC_JZ:
      case ZYDIS_MNEMONIC_JNZ:
        if (last_result_.kind != Kind::constant) return report(Finding::secret_branch);
        if ((last_result_.bits == 0) == (instruction.mnemonic == ZYDIS_MNEMONIC_JZ))
          jump(read(operands[0]));
        return;
      default:
        return execute_opaque(instruction);
    }
  }

  std::array<Value, 16> integers_;
  Value mask_;         // k1, the only one that may govern a move
  Value last_result_;  // that set the flags; branches test only the zero flag
  std::unordered_map<const std::uint8_t*, Instruction> instructions_;
};

}  // namespace

Verdict analyse_x86(const void* entry, const std::vector<Argument>& arguments) {
  return X86Walk(entry, arguments).run();
}

}  // namespace gfjit::test::taint
