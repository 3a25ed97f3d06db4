#include "jit/x86_encoder.hpp"

#include <asmjit/x86.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cstdio>
#include <cstring>
#include <map>
#include <new>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <utility>

#include "jit/allocator.hpp"
#include "jit/x86_words.hpp"

namespace gfjit::jit {
namespace {

namespace x86 = asmjit::x86;
using asmjit::Imm;
using asmjit::Label;
using Id = asmjit::InstId;
namespace Inst = x86::Inst;
using Kind = Place::Kind;

constexpr int return_address_bytes = 8;
constexpr int smallest_guard_page = 4096;

struct Encodings {
  Id sse;
  Id vex;
  Id evex;
  OperandRules rules;
  bool takes_immediate = false;
};

constexpr Encodings list_encodings(Op op) {
  constexpr OperandRules commuting{.from_memory = 1, .commutes = true};
  constexpr OperandRules second{.from_memory = 1};
  constexpr OperandRules third{.from_memory = 2, .overwrites_first = true};
  constexpr Id none = Inst::kIdNone;
  switch (op) {
    case Op::bit_xor:
      return {Inst::kIdPxor, Inst::kIdVpxor, Inst::kIdVpxorq, commuting};
    case Op::bit_and:
      return {Inst::kIdPand, Inst::kIdVpand, Inst::kIdVpandq, commuting};
    case Op::bit_or:
      return {Inst::kIdPor, Inst::kIdVpor, Inst::kIdVporq, commuting};
    case Op::subtract:
      return {Inst::kIdPsubq, Inst::kIdVpsubq, Inst::kIdVpsubq, second};
    case Op::resize:
      return {none, none, none, {.from_memory = 0}};
    case Op::broadcast_word:
      return {none,
              Inst::kIdVpbroadcastq,
              Inst::kIdVpbroadcastq,
              {.from_memory = 0, .memory_bytes = word_bytes}};
    case Op::broadcast_lane:
      return {none,
              Inst::kIdVbroadcasti128,
              Inst::kIdVbroadcasti32x4,
              {.from_memory = 0, .memory_bytes = lane_bytes}};
    case Op::insert_lane:
      return {none,
              Inst::kIdVinserti128,
              Inst::kIdVinserti32x4,
              {.from_memory = 1, .memory_bytes = lane_bytes},
              true};
    case Op::store_lane:
      return {none, Inst::kIdVextracti128, Inst::kIdVextracti32x4, {}, true};
    case Op::xor3:
      return {none, none, Inst::kIdVpternlogq, {2, true, true}};
    case Op::shift_left:
      return {Inst::kIdPsllq, Inst::kIdVpsllq, Inst::kIdVpsllq, {}, true};
    case Op::shift_right:
      return {Inst::kIdPsrlq, Inst::kIdVpsrlq, Inst::kIdVpsrlq, {}, true};
    case Op::clmul:
      return {Inst::kIdPclmulqdq, Inst::kIdVpclmulqdq, Inst::kIdVpclmulqdq, second, true};
    case Op::affine:
      return {none, Inst::kIdVgf2p8affineqb, Inst::kIdVgf2p8affineqb, second, true};
    case Op::invert_affine:
      return {none, Inst::kIdVgf2p8affineinvqb, Inst::kIdVgf2p8affineinvqb, second, true};
    case Op::shuffle_bytes:
      return {Inst::kIdPshufb, Inst::kIdVpshufb, Inst::kIdVpshufb, second};
    case Op::select_words:
      return {Inst::kIdShufpd, Inst::kIdVshufpd, Inst::kIdVshufpd, second, true};
    case Op::align_bytes:
      return {Inst::kIdPalignr, Inst::kIdVpalignr, Inst::kIdVpalignr, second, true};
    case Op::interleave_low_8:
      return {Inst::kIdPunpcklbw, Inst::kIdVpunpcklbw, Inst::kIdVpunpcklbw, second};
    case Op::interleave_high_8:
      return {Inst::kIdPunpckhbw, Inst::kIdVpunpckhbw, Inst::kIdVpunpckhbw, second};
    case Op::interleave_low_32:
      return {Inst::kIdPunpckldq, Inst::kIdVpunpckldq, Inst::kIdVpunpckldq, second};
    case Op::interleave_high_32:
      return {Inst::kIdPunpckhdq, Inst::kIdVpunpckhdq, Inst::kIdVpunpckhdq, second};
    case Op::add_32:
      return {Inst::kIdPaddd, Inst::kIdVpaddd, Inst::kIdVpaddd, commuting};
    case Op::add_64:
      return {Inst::kIdPaddq, Inst::kIdVpaddq, Inst::kIdVpaddq, commuting};
    case Op::shift_left_32:
      return {Inst::kIdPslld, Inst::kIdVpslld, Inst::kIdVpslld, {}, true};
    case Op::shift_right_32:
      return {Inst::kIdPsrld, Inst::kIdVpsrld, Inst::kIdVpsrld, {}, true};
    case Op::rotate_32:
      return {none, none, Inst::kIdVprord, {}, true};
    case Op::rotate_64:
      return {none, none, Inst::kIdVprorq, {}, true};
    case Op::swap_lanes:
      return {none, Inst::kIdVpermq, none, {.from_memory = 0}};
    case Op::permute_bytes:
      return {none, none, Inst::kIdVpermb, second};
    case Op::permute_words:
      return {none, none, Inst::kIdVpermq, second};
    case Op::permute_bytes_2:
      return {none, none, Inst::kIdVpermi2b, third};
    case Op::permute_words_2:
      return {none, none, Inst::kIdVpermi2q, third};
    default:
      return {none, none, none, {}};
  }
}

const Encodings& encodings_of(Op op) {
  static constexpr auto table = [] {
    std::array<Encodings, op_count> all{};
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = list_encodings(static_cast<Op>(i));
    return all;
  }();
  return table[static_cast<std::size_t>(op)];
}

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

// asmjit leaves a rejected instruction out and carries on, so its first error is kept.
class FirstError : public asmjit::ErrorHandler {
 public:
  void handleError(asmjit::Error error, const char* message, asmjit::BaseEmitter*) override {
    if (error_ != asmjit::kErrorOk) return;
    error_ = error;
    std::snprintf(message_.data(), message_.size(), "asmjit: %s", message);
  }

  void raise() const {
    if (error_ == asmjit::kErrorOutOfMemory) throw std::bad_alloc();
    if (error_ != asmjit::kErrorOk) throw std::logic_error(message_.data());
  }

 private:
  asmjit::Error error_ = asmjit::kErrorOk;
  std::array<char, 200> message_{};
};

// asmjit ignores what a logger returns, so a line lost for want of memory is remembered here.
class Listing : public asmjit::StringLogger {
 public:
  Listing() {
    setIndentation(asmjit::FormatIndentationGroup::kCode, 2);
    addFlags(asmjit::FormatFlags::kHexImms);
  }

  asmjit::Error _log(const char* text, std::size_t size) noexcept override {
    const asmjit::Error error = StringLogger::_log(text, size);
    if (error != asmjit::kErrorOk) is_whole_ = false;
    return error;
  }

  [[nodiscard]] std::string text() const {
    if (!is_whole_) throw std::bad_alloc();
    return {data(), dataSize()};
  }

 private:
  bool is_whole_ = true;
};

class Encoder {
 public:
  Encoder(const Program& program, const Target& target, x86::Assembler& assembler)
      : program_(program),
        target_(target),
        integers_(IntegerRegisters::of(program, target)),
        rules_{operand_rules(target), static_cast<int>(integers_.all.size())},
        out_(assembler),
        pool_label_(new_label("constants")),
        pool_offsets_(program.constants.size(), -1) {}

  // Leaves the bytes to the caller.
  EncodedProgram run() {
    for (std::size_t index = 0; index < program_.routines.size(); ++index) {
      if (program_.routines[index].kind == Routine::Kind::kernel) allocate(index);
    }
    EncodedProgram encoded;
    for (const auto& [index, allocated] : routines_) {
      out_.align(asmjit::AlignMode::kCode, max_vector_bytes);
      out_.bind(allocated.entry);
      const Routine& routine = program_.routines[index];
      if (routine.kind == Routine::Kind::kernel) {
        encoded.entries.push_back(out_.offset());
        encoded.stack_bytes = std::max(encoded.stack_bytes, stack_bytes_of(index));
        encode_kernel(routine, allocated.machine);
      } else {
        encode_subroutine(routine, allocated.machine);
      }
    }
    encoded.instruction_bytes = out_.offset();
    out_.align(asmjit::AlignMode::kZero, max_vector_bytes);
    out_.bind(pool_label_);
    comment(std::to_string(pool_.size()) + " bytes");
    out_.setLogger(nullptr);
    out_.embed(pool_.data(), pool_.size());
    return encoded;
  }

 private:
  struct Allocated {
    MachineRoutine machine;
    Label entry;
  };

  // Spelt as an identifier, and numbered when the name is taken.
  Label new_label(std::string stem) {
    std::ranges::replace_if(
        stem, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    if (std::isdigit(stem[0]) != 0) stem.insert(0, "_");
    std::string name = stem;
    for (int n = 2; !label_names_.insert(name).second; ++n) name = stem + "_" + std::to_string(n);
    return out_.newNamedLabel(name.c_str());
  }

  // Gives the integer registers that it uses, with those that it calls.
  int allocate(std::size_t index) {
    const auto [entry, is_new] = routines_.try_emplace(index);
    MachineRoutine& machine = entry->second.machine;
    if (!is_new) return machine.integers_used;
    const Routine& routine = program_.routines[index];
    entry->second = {allocate_registers(program_, routine, target_, rules_),
                     new_label(routine.name)};
    for (const MachineInstruction& instruction : machine.code) {
      if (instruction.op == Op::call)
        machine.integers_used = std::max(machine.integers_used, allocate(instruction.immediate));
    }
    return machine.integers_used;
  }

  // Each frame comes with at most three vectors' worth of saved registers and alignment.
  [[nodiscard]] std::size_t stack_bytes_of(std::size_t index) const {
    const MachineRoutine& machine = routines_.at(index).machine;
    std::size_t callees = 0;
    for (const Call& call : program_.routines[index].calls) {
      if (routines_.contains(call.routine))
        callees = std::max(callees, stack_bytes_of(call.routine));
    }
    return callees + static_cast<std::size_t>(machine.frame_bytes + 3 * max_vector_bytes);
  }

  void comment(const std::string& text) {
    if (out_.logger() != nullptr) out_.comment(("; " + text).c_str());
  }

  // Touches each page on the way, so that a large frame cannot step over a guard page.
  void grow_stack(int bytes) {
    for (int depth = smallest_guard_page; depth < bytes; depth += smallest_guard_page) {
      out_.test(x86::dword_ptr(x86::rsp, -depth), x86::eax);
    }
    if (bytes > 0) out_.sub(x86::rsp, bytes);
  }

  void encode_subroutine(const Routine& routine, const MachineRoutine& machine) {
    // With the return address, the frame keeps the stack aligned for vectors.
    stack_bytes_ = machine.frame_bytes + max_vector_bytes - return_address_bytes;
    grow_stack(stack_bytes_);
    const bool is_loop = routine.kind == Routine::Kind::loop;
    Label pass;
    if (is_loop) {
      pass = new_label(routine.name + " pass");
      out_.bind(pass);
    }
    encode_body(machine);
    if (is_loop) {
      out_.dec(integer(0));
      out_.jnz(pass);
    }
    out_.add(x86::rsp, stack_bytes_);
    out_.ret();
  }

  void encode_kernel(const Routine& routine, const MachineRoutine& machine) {
    const bool has_frame = machine.frame_bytes > 0 || !routine.calls.empty();
    const auto used = static_cast<std::size_t>(machine.integers_used);
    out_.endbr64();
    for (std::size_t i = integers_.first_saved; i < used; ++i) out_.push(integers_.all[i]);
    integers_.receive_arguments(out_, static_cast<std::size_t>(std::ranges::count(
                                          routine.code, Op::parameter, &Instruction::op)));
    if (has_frame) {
      out_.push(x86::rbp);
      out_.mov(x86::rbp, x86::rsp);
      out_.and_(x86::rsp, -max_vector_bytes);
      grow_stack(machine.frame_bytes);
    }
    encode_body(machine);
    if (!routine.integer_results.empty()) out_.mov(x86::rax, integer(0));
    if (has_frame) out_.leave();
    for (std::size_t i = used; i-- > integers_.first_saved;) out_.pop(integers_.all[i]);
    if (target_.isa != Isa::sse && !program_.has_word_arithmetic) out_.vzeroupper();
    out_.ret();
  }

  void encode_body(const MachineRoutine& machine) {
    Note note = 0;
    for (const MachineInstruction& instruction : machine.code) {
      if (instruction.note != note && out_.logger() != nullptr)
        comment(program_.notes[instruction.note]);
      note = instruction.note;
      encode(instruction);
    }
  }

  std::int32_t add_to_pool(const Constant& constant) {
    // Each size fills cache lines of its own, so that nothing is lost to alignment.
    const auto width = static_cast<std::size_t>(constant.width);
    std::size_t& next = pool_next_[width];
    if (next % max_vector_bytes == 0) {
      next = pool_.size();
      pool_.resize(next + max_vector_bytes);
    }
    std::memcpy(&pool_[next], constant.bytes.data(), width);
    return static_cast<std::int32_t>(std::exchange(next, next + width));
  }

  x86::Mem pooled(std::size_t number) {
    if (pool_offsets_[number] < 0) pool_offsets_[number] = add_to_pool(program_.constants[number]);
    return x86::ptr(pool_label_, pool_offsets_[number]);
  }

  [[nodiscard]] x86::Gp integer(int index) const {
    return integers_.all[static_cast<std::size_t>(index)];
  }

  [[nodiscard]] std::int64_t integer_constant(Place place) const {
    std::int64_t value = 0;
    std::memcpy(&value, program_.constants[static_cast<std::size_t>(place.offset)].bytes.data(),
                sizeof value);
    return value;
  }

  [[nodiscard]] std::optional<std::int32_t> small_constant(Place place) const {
    if (place.kind != Kind::constant) return std::nullopt;
    const std::int64_t value = integer_constant(place);
    return std::in_range<std::int32_t>(value) ? std::optional(static_cast<std::int32_t>(value))
                                              : std::nullopt;
  }

  asmjit::Operand word_operand(Place place) {
    asmjit::Operand made = other_operand(place);
    if (made.isMem()) made.as<x86::Mem>().setSize(word_bytes);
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
        return pooled(static_cast<std::size_t>(offset));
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

  void encode(const MachineInstruction& instruction) {
    if (instruction.op == Op::resize || instruction.op == Op::from_integer)
      return copy(instruction.out, instruction.in[0], instruction.width);
    if (instruction.op == Op::call) {
      out_.call(routines_.at(instruction.immediate).entry);
      return;
    }
    if (is_word_arithmetic(instruction.op)) {
      const auto [a, b, unused] = instruction.in;
      return encode_word_arithmetic(
          out_, instruction,
          {integer(instruction.out.index), word_operand(a), word_operand(b), small_constant(b)},
          target_);
    }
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
    if (instruction.op == Op::swap_lanes) operands[count++] = Imm(0x4e);
    const Id id = target_.isa == Isa::sse    ? encodings.sse
                  : target_.isa == Isa::avx2 ? encodings.vex
                                             : encodings.evex;
    out_.emitOpArray(id, operands.data(), count);
  }

  void encode_integer(const MachineInstruction& instruction) {
    const x86::Gp out = integer(instruction.out.index);
    const std::uint64_t immediate = instruction.immediate;
    const bool is_sse = target_.isa == Isa::sse;
    if (instruction.op == Op::integer) {
      out_.mov(out, immediate);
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
  x86::Assembler& out_;
  std::map<std::size_t, Allocated> routines_;  // the kernels, and those that they call
  int stack_bytes_ = 0;                        // of the routine being encoded
  std::set<std::string> label_names_;
  Label pool_label_;
  std::vector<std::uint8_t> pool_;
  std::vector<std::int32_t> pool_offsets_;        // by constant; negative until it is first used
  std::map<std::size_t, std::size_t> pool_next_;  // by width
};

}  // namespace

EncodedProgram encode_x86(const Program& program, const Target& target, std::string* listing) {
  FirstError error;
  Listing logger;
  asmjit::CodeHolder code;
  if (code.init(asmjit::Environment(asmjit::Arch::kX64)) != asmjit::kErrorOk)
    throw std::bad_alloc();
  code.setErrorHandler(&error);
  x86::Assembler assembler;
  if (code.attach(&assembler) != asmjit::kErrorOk) throw std::bad_alloc();
  if (listing != nullptr) assembler.setLogger(&logger);

  EncodedProgram encoded = Encoder(program, target, assembler).run();
  error.raise();
  const asmjit::CodeBuffer& buffer = code.textSection()->buffer();
  encoded.bytes.assign(buffer.begin(), buffer.end());
  if (listing != nullptr) *listing = logger.text();
  return encoded;
}

}  // namespace gfjit::jit
