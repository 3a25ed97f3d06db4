#include "jit/encoding/x86_encoder.hpp"

#include <asmjit/x86.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <span>
#include <utility>

#include "jit/encoding/constant_pool.hpp"
#include "jit/encoding/routine_set.hpp"
#include "jit/encoding/x86_vectors.hpp"
#include "jit/encoding/x86_words.hpp"

namespace gfjit::jit::x86_64 {
namespace {

namespace x86 = asmjit::x86;
using asmjit::Imm;
using asmjit::Label;
using Id = asmjit::InstId;
namespace Inst = x86::Inst;
using Kind = Place::Kind;

constexpr int return_address_bytes = 8;
constexpr int smallest_guard_page = 4096;

const Encodings& encodings_of(Op op) { return encodings_by_op[static_cast<std::size_t>(op)]; }

RulesByOp operand_rules(const Target& target) {
  RulesByOp rules;
  for (std::size_t op = 0; op < op_count; ++op) {
    const Encodings& encodings = encodings_of(static_cast<Op>(op));
    rules[op] = is_word_arithmetic(static_cast<Op>(op))
                    ? rules_of_word_arithmetic(static_cast<Op>(op))
                    : encodings.rules;
    if (target.isa == Isa::sse && encodings.sse != Inst::kIdNone) rules[op].overwrites_first = true;
  }
  return rules;
}

class Encoder {
 public:
  Encoder(const Program& program, const Target& target, std::string* listing)
      : program_(program),
        target_(target),
        integers_(IntegerRegisters::of(program, target)),
        rules_(rules_for(program, target)),
        assembly_(asmjit::Arch::kX64, out_, listing),
        routines_(program, target, rules_, assembly_),
        pool_(program.constants),
        pool_label_(assembly_.new_label("constants")) {}

  EncodedProgram run() {
    if (program_.tables_offset || program_.is_for_linker)
      out_.bind(start_ = assembly_.new_label(program_.is_for_linker ? "tables" : "start"));
    EncodedProgram encoded = routines_.lay_out(out_, [&](const AllocatedRoutine& routine) {
      routine.is_kernel() ? encode_kernel(routine) : encode_subroutine(routine);
    });
    out_.bind(pool_label_);
    assembly_.embed(pool_.bytes());
    encoded.constant_bytes = pool_.bytes().size();
    encoded.bytes = assembly_.finish();
    return encoded;
  }

 private:
  // Touches each page on the way, so that a large frame cannot step over a guard page.
  void grow_stack(int bytes) {
    for (int depth = smallest_guard_page; depth < bytes; depth += smallest_guard_page) {
      out_.test(x86::dword_ptr(x86::rsp, -depth), x86::eax);
    }
    if (bytes > 0) out_.sub(x86::rsp, bytes);
  }

  void encode_subroutine(const AllocatedRoutine& routine) {
    // With the return address, the frame keeps the stack aligned for vectors.
    stack_bytes_ = routine.machine.frame_bytes + max_vector_bytes - return_address_bytes;
    grow_stack(stack_bytes_);
    assembly_.frame_address_is(dwarf::x86_rsp, stack_bytes_ + return_address_bytes);
    Label pass;
    if (routine.is_loop()) {
      pass = assembly_.new_label(routine.source->name + " pass");
      out_.bind(pass);
    }
    encode_body(routine);
    if (routine.is_loop()) {
      out_.dec(integer(0));
      out_.jnz(pass);
    }
    out_.add(x86::rsp, stack_bytes_);
    assembly_.frame_address_is(dwarf::x86_rsp, return_address_bytes);
    out_.ret();
  }

  void encode_kernel(const AllocatedRoutine& routine) {
    const bool has_frame = routine.machine.frame_bytes > 0 || routine.calls;
    const auto used = static_cast<std::size_t>(routine.integers_used);
    int depth = return_address_bytes;
    const auto note_depth = [&](int change) {
      assembly_.frame_address_is(dwarf::x86_rsp, depth += change);
    };
    // DWARF numbers the other saved registers as the instructions do.
    const auto save = [&](const x86::Gp& saved) {
      out_.push(saved);
      note_depth(word_bytes);
      assembly_.register_is_saved(
          saved == x86::rbp ? dwarf::x86_rbp : static_cast<std::uint8_t>(saved.id()), depth);
    };
    out_.endbr64();
    for (std::size_t i = integers_.first_saved; i < used; ++i) save(integers_.all[i]);
    integers_.receive_arguments(out_, static_cast<std::size_t>(std::ranges::count(
                                          routine.source->code, Op::parameter, &Instruction::op)));
    if (has_frame) {
      save(x86::rbp);
      out_.mov(x86::rbp, x86::rsp);
      assembly_.frame_address_is(dwarf::x86_rbp, depth);
      out_.and_(x86::rsp, -max_vector_bytes);
      grow_stack(routine.machine.frame_bytes);
    }
    encode_body(routine);
    if (routine.forwards()) {
      out_.jmp(integer(routine.destination()));
      return;
    }
    if (!routine.source->integer_results.empty()) out_.mov(x86::rax, integer(0));
    if (has_frame) {
      out_.leave();
      note_depth(-word_bytes);
    }
    for (std::size_t i = used; i-- > integers_.first_saved;) {
      out_.pop(integers_.all[i]);
      note_depth(-word_bytes);
    }
    if (target_.isa != Isa::sse && !program_.has_word_arithmetic) out_.vzeroupper();
    out_.ret();
  }

  void encode_body(const AllocatedRoutine& routine) {
    routines_.for_each_instruction(routine, [&](const MachineInstruction& made) { encode(made); });
  }

  [[nodiscard]] x86::Gp integer(int index) const {
    return integers_.all[static_cast<std::size_t>(index)];
  }

  [[nodiscard]] std::int64_t integer_constant(Place place) const {
    return static_cast<std::int64_t>(
        program_.constants[static_cast<std::size_t>(place.offset)].word());
  }

  [[nodiscard]] std::optional<std::int32_t> small_constant(Place place) const {
    if (place.kind != Kind::constant) return std::nullopt;
    const std::int64_t value = integer_constant(place);
    return std::in_range<std::int32_t>(value) ? std::optional(static_cast<std::int32_t>(value))
                                              : std::nullopt;
  }

  asmjit::Operand word_operand(Place place) {
    asmjit::Operand made = other_operand(place);
    if (place.kind != Kind::none && !place.is_register())
      made.as<x86::Mem>().GFJIT_ASMJIT_NAME(setSize, set_size)(word_bytes);
    return made;
  }

  // Nearly every operand is a vector register, so that case is kept small enough to inline.
  asmjit::Operand operand(Place place, int width) {
    if (place.kind != Kind::vector) return other_operand(place);
    const auto id = static_cast<std::uint32_t>(static_cast<std::uint8_t>(place.index));
    if (width == max_vector_bytes) return x86::zmm(id);
    if (width > lane_bytes) return x86::ymm(id);
    return x86::xmm(id);
  }

  asmjit::Operand other_operand(Place place) {
    const std::int32_t offset = place.offset;
    switch (place.kind) {
      case Kind::integer:
        return integer(place.index);
      case Kind::constant:
        return x86::ptr(pool_label_, pool_.offset_of(static_cast<std::size_t>(offset)));
      case Kind::frame:
        return x86::ptr(x86::rsp, offset);
      case Kind::caller:
        return x86::ptr(x86::rsp, stack_bytes_ + return_address_bytes + offset);
      case Kind::address:
        if (place.second < 0) return x86::ptr(integer(place.index), offset);
        return x86::ptr(integer(place.index), integer(place.second), 0, offset);
      case Kind::vector:
      case Kind::none:
        break;
    }
    return {};
  }

  void copy(Place to, Place from, int width) {
    if (width == 0 && from.kind == Kind::constant) {
      out_.mov(integer(to.index), integer_constant(from));
      return;
    }
    const bool is_sse = target_.isa == Isa::sse;
    Id id = is_sse ? Inst::kIdMovups : Inst::kIdVmovups;
    if (width == 0) id = Inst::kIdMov;
    if (width == word_bytes) id = is_sse ? Inst::kIdMovq : Inst::kIdVmovq;
    out_.emit(id, operand(to, width), operand(from, width));
  }

  void copy_digit(const MachineInstruction& instruction) {
    const bool loads = instruction.op == Op::load_digit;
    const auto bytes = static_cast<std::uint32_t>(instruction.immediate);
    asmjit::Operand memory = other_operand(loads ? instruction.in[0] : instruction.out);
    memory.as<x86::Mem>().GFJIT_ASMJIT_NAME(setSize, set_size)(bytes);
    const x86::Gp whole = integer((loads ? instruction.out : instruction.in[0]).index);
    if (loads) {
      out_.emit(bytes == 4 ? Inst::kIdMov : Inst::kIdMovzx, whole.r32(), memory);
    } else if (bytes == 4) {
      out_.emit(Inst::kIdMov, memory, whole.r32());
    } else {
      out_.emit(Inst::kIdMov, memory, bytes == 1 ? x86::Gp(whole.r8()) : x86::Gp(whole.r16()));
    }
  }

  void copy_masked(const MachineInstruction& instruction) {
    out_.kmovq(x86::k1, integer(instruction.in[1].index));
    out_.k(x86::k1);
    if (instruction.op == Op::load_masked) out_.z();
    out_.emit(Inst::kIdVmovdqu8, operand(instruction.out, instruction.width),
              operand(instruction.in[0], instruction.width));
  }

  void encode(const MachineInstruction& instruction) {
    if (instruction.op == Op::resize || instruction.op == Op::from_integer)
      return copy(instruction.out, instruction.in[0], instruction.width);
    if (instruction.op == Op::call) {
      out_.call(routines_.entry_of(instruction.immediate));
      return;
    }
    if (is_word_arithmetic(instruction.op)) {
      const auto [a, b, unused] = instruction.in;
      return encode_word_arithmetic(
          out_, instruction,
          {integer(instruction.out.index), word_operand(a), word_operand(b), small_constant(b)},
          target_);
    }
    if (instruction.op == Op::load_digit || instruction.op == Op::store_digit)
      return copy_digit(instruction);
    if (is_masked(instruction.op)) return copy_masked(instruction);
    if (instruction.width == 0) return encode_integer(instruction);

    const Encodings& encodings = encodings_of(instruction.op);
    std::array<asmjit::Operand, 5> operands{operand(instruction.out, instruction.width)};
    std::size_t count = 1;
    std::span<const Place> inputs(instruction.in);
    if (rules_.by_op[static_cast<std::size_t>(instruction.op)].overwrites_first) {
      if (inputs[0] != instruction.out) copy(instruction.out, inputs[0], instruction.width);
      inputs = inputs.subspan(1);
    }
    for (const Place& input : inputs) {
      if (input.kind != Kind::none) operands[count++] = operand(input, instruction.width);
    }
    if (encodings.rules.memory_bytes != 0) {
      const auto narrow = static_cast<std::size_t>(encodings.rules.from_memory);
      operands[narrow + 1] = operand(inputs[narrow], lane_bytes);
    }
    if (encodings.takes_immediate) operands[count++] = Imm(instruction.immediate);
    if (instruction.op == Op::xor3) operands[count++] = Imm(0x96);
    if (instruction.op == Op::bit_select) operands[count++] = Imm(0xe4);
    if (instruction.op == Op::swap_lanes) operands[count++] = Imm(0x4e);
    const Id id = target_.isa == Isa::sse    ? encodings.sse
                  : target_.isa == Isa::avx2 ? encodings.vex
                                             : encodings.evex;
    out_.GFJIT_ASMJIT_NAME(emitOpArray, emit_op_array)(id, operands.data(), count);
  }

  void encode_integer(const MachineInstruction& instruction) {
    const x86::Gp out = integer(instruction.out.index);
    const std::uint64_t immediate = instruction.immediate;
    const bool is_sse = target_.isa == Isa::sse;
    if (instruction.op == Op::integer) {
      out_.mov(out, immediate);
    } else if (instruction.op == Op::table && (program_.tables_offset || program_.is_for_linker)) {
      out_.lea(out, x86::ptr(start_, static_cast<std::int32_t>(program_.tables_offset.value_or(0)) +
                                         static_cast<std::int32_t>(immediate)));
    } else if (instruction.op == Op::table) {
      out_.mov(out, reinterpret_cast<std::uintptr_t>(program_.tables) + immediate);
    } else if (instruction.op == Op::extract_word) {
      const asmjit::Operand vector = operand(instruction.in[0], lane_bytes);
      if (immediate == 0) {
        out_.emit(is_sse ? Inst::kIdMovq : Inst::kIdVmovq, out, vector);
      } else {
        out_.emit(is_sse ? Inst::kIdPextrq : Inst::kIdVpextrq, out, vector, Imm(1));
      }
    } else if (const x86::Gp in = integer(instruction.in[0].index);
               instruction.op == Op::bit_field) {
      if (is_sse) {
        if (in != out) out_.mov(out, in);
        out_.ror(out, immediate >> 32);
      } else {
        out_.rorx(out, in, immediate >> 32);
      }
      out_.and_(out.r32(), static_cast<std::uint32_t>(immediate));
    } else if (instruction.op == Op::advance) {
      out_.lea(out, x86::ptr(in, static_cast<std::int32_t>(immediate)));
    } else if (immediate == 3 || immediate == 5 || immediate == 9) {
      out_.lea(out.r32(),
               x86::ptr(in, in, static_cast<std::uint32_t>(std::countr_zero(immediate - 1))));
    } else {
      out_.imul(out.r32(), in.r32(), immediate);
    }
  }

  const Program& program_;
  Target target_;
  IntegerRegisters integers_;
  RegisterRules rules_;
  x86::Assembler out_;
  Assembly assembly_;
  RoutineSet routines_;
  ConstantPool pool_;
  Label pool_label_;
  Label start_;
  int stack_bytes_ = 0;  // of the routine being encoded
};

}  // namespace

RegisterRules rules_for(const Program& program, const Target& target) {
  return {operand_rules(target),
          static_cast<int>(IntegerRegisters::of(program, target).all.size())};
}

EncodedProgram encode_program(const Program& program, const Target& target, std::string* listing) {
  return Encoder(program, target, listing).run();
}

}  // namespace gfjit::jit::x86_64
