#include "constant_time/taint.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <unordered_map>

#include "constant_time/instruction.hpp"

namespace gfjit::test {
namespace {

using Operand = ZydisDecodedOperand;

// A result is of the latest kind among its operands.
enum class Kind { constant, pointer, secret };

struct Value {
  Kind kind = Kind::secret;
  std::uint64_t bits = 0;  // meaningless in a secret
};

Value constant(std::uint64_t bits) { return {Kind::constant, bits}; }

template <class Operation>
Value combine(Value a, Value b, Operation operation) {
  return {std::max(a.kind, b.kind), operation(a.bits, b.bits)};
}

Value operator+(Value a, Value b) { return combine(a, b, std::plus()); }

Value truncated(Value value, int bits) {
  if (bits > 64) return {};
  return {value.kind, value.bits & ~std::uint64_t{0} >> (64 - bits)};
}

// The imagined caller's addresses. They are not canonical, so no real table or code is there.
constexpr std::uint64_t region = std::uint64_t{1} << 60;
constexpr std::uint64_t stack_top = 7 * region;
constexpr std::uint64_t caller_address = 8 * region;
constexpr std::uint64_t stack_bytes = 8 << 20;
constexpr std::size_t most_steps = 200'000'000;

class Machine {
 public:
  Machine(const void* entry, const std::vector<Argument>& arguments)
      : entry_(static_cast<const std::uint8_t*>(entry)),
        entry_address_(reinterpret_cast<std::uintptr_t>(entry)),
        arguments_(arguments),
        next_(entry_address_) {
    constexpr std::array registers{ZYDIS_REGISTER_RDI, ZYDIS_REGISTER_RSI, ZYDIS_REGISTER_RDX,
                                   ZYDIS_REGISTER_RCX, ZYDIS_REGISTER_R8,  ZYDIS_REGISTER_R9};
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const auto& [kind, value, before] = arguments[i];
      if (kind == Argument::Kind::count) integer(registers.at(i)) = constant(value);
      if (kind == Argument::Kind::address)
        integer(registers.at(i)) = {Kind::pointer, (i + 1) * region + before};
    }
    integer(ZYDIS_REGISTER_RSP) = {Kind::pointer, stack_top};
    push(constant(caller_address));
  }

  Verdict run() {
    for (std::size_t steps = 0;; ++steps) {
      if (next_ == caller_address) return {Finding::none, "", steps};
      const std::uint64_t offset = next_ - entry_address_;
      const auto [known, is_new] = instructions_.try_emplace(offset);
      if (is_new) known->second = decode(entry_ + offset);
      next_ += known->second.length;
      execute(known->second);
      if (steps == most_steps) report(Finding::endless);
      if (finding_ != Finding::none)
        return {finding_, disassemble(entry_ + offset) + " at " + std::to_string(offset), steps};
    }
  }

 private:
  struct Slot {
    Value value;
    int bits;
  };

  void report(Finding finding) {
    if (finding_ == Finding::none) finding_ = finding;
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
    if (name == ZYDIS_REGISTER_RIP) return constant(next_);
    return is_whole_integer(name) ? integer(name) : Value{};
  }

  Value address_of(const Operand& memory) {
    return read(memory.mem.base) + constant(static_cast<std::uint64_t>(memory.mem.disp.value)) +
           combine(read(memory.mem.index), constant(memory.mem.scale), std::multiplies());
  }

  Value load(Value address, int bits) {
    if (address.kind == Kind::secret) report(Finding::secret_address);
    const auto slot = stack_.find(address.bits);
    return slot != stack_.end() && slot->second.bits == bits ? slot->second.value : Value{};
  }

  void store(Value address, int bits, Value value) {
    if (address.kind == Kind::secret) return report(Finding::secret_address);
    const std::uint64_t end = address.bits + static_cast<std::uint64_t>(bits / 8);
    const auto is_within = [&](std::uint64_t first, std::uint64_t bytes) {
      return address.kind == Kind::pointer && address.bits - first < bytes && end - first <= bytes;
    };
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      if (arguments_[i].kind == Argument::Kind::address &&
          is_within((i + 1) * region, arguments_[i].value))
        return;
    }
    if (!is_within(stack_top - stack_bytes, stack_bytes)) return report(Finding::stray_store);
    for (auto slot = stack_.lower_bound(address.bits - 7);
         slot != stack_.end() && slot->first < end;) {
      const bool overlaps =
          slot->first + static_cast<std::uint64_t>(slot->second.bits / 8) > address.bits;
      slot = overlaps ? stack_.erase(slot) : std::next(slot);
    }
    if (value.kind != Kind::secret) stack_[address.bits] = {value, bits};
  }

  Value read(const Operand& operand) {
    switch (operand.type) {
      case ZYDIS_OPERAND_TYPE_REGISTER:
        return truncated(read(operand.reg.value), operand.size);
      case ZYDIS_OPERAND_TYPE_MEMORY:
        return load(address_of(operand), operand.size);
      case ZYDIS_OPERAND_TYPE_IMMEDIATE:
        return constant(operand.imm.value.u + (operand.imm.is_relative != 0 ? next_ : 0));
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

  void jump(Value target) {
    if (target.kind != Kind::constant) report(Finding::secret_branch);
    next_ = target.bits;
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
        push(constant(next_));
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

  const std::uint8_t* entry_;
  std::uint64_t entry_address_;
  std::vector<Argument> arguments_;
  std::uint64_t next_;  // the instruction pointer
  std::array<Value, 16> integers_;
  Value last_result_;                    // that set the flags; branches test only the zero flag
  std::map<std::uint64_t, Slot> stack_;  // by address; the bytes of no slot are secret
  std::unordered_map<std::uint64_t, Instruction> instructions_;  // by offset
  Finding finding_ = Finding::none;
};

}  // namespace

Verdict analyse(const void* entry, const std::vector<Argument>& arguments) {
  return Machine(entry, arguments).run();
}

Verdict analyse(const void* entry, int words) {
  return analyse(entry, {{.value = 8 * static_cast<std::size_t>(words)}, {}, {}});
}

}  // namespace gfjit::test
