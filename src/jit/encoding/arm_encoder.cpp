#include "jit/encoding/arm_encoder.hpp"

#include <algorithm>
#include <optional>

#include "jit/encoding/arm_vectors.hpp"
#include "jit/encoding/arm_words.hpp"
#include "jit/encoding/constant_pool.hpp"
#include "jit/encoding/routine_set.hpp"

namespace gfjit::jit::aarch64 {
namespace {

using Kind = Place::Kind;

constexpr int pair_bytes = 16;
constexpr int probe_interval = 4096;
constexpr int scaled_offsets = 4096;  // that a load or store can hold

// The byte that fills the constant, if one does.
std::optional<std::uint8_t> repeated_byte(const Constant& constant) {
  const std::span bytes = std::span(constant.bytes).first(static_cast<std::size_t>(constant.width));
  if (std::ranges::count(bytes, bytes[0]) != constant.width) return std::nullopt;
  return bytes[0];
}

// A move makes sixteen bits at a time, from all zeros or all ones.
bool takes_two_moves(std::uint64_t word) {
  const auto pieces = [](std::uint64_t bits) {
    int count = 0;
    for (; bits != 0; bits >>= 16) count += (bits & 0xffff) != 0 ? 1 : 0;
    return count;
  };
  return std::min(pieces(word), pieces(~word)) <= 2;
}

class Encoder {
 public:
  Encoder(const Program& program, const Target& target, std::string* listing)
      : program_(program),
        assembly_(asmjit::Arch::kAArch64, out_, listing),
        routines_(program, target, rules_for(target), assembly_),
        pool_(program.constants),
        pool_label_(assembly_.new_label("constants")),
        words_(out_, program.constants) {}

  // The constants come first, so that each load knows whether they are within its reach.
  EncodedProgram run() {
    for (const auto& entry : routines_.by_index()) {
      for (const MachineInstruction& instruction : entry.second.machine.code) {
        if (instruction.op == Op::resize && is_pooled(instruction.in[0], instruction.width))
          pool_.offset_of(static_cast<std::size_t>(instruction.in[0].offset));
      }
    }
    out_.bind(pool_label_);
    assembly_.embed(pool_.bytes());
    EncodedProgram encoded =
        routines_.lay_out(out_, [&](const AllocatedRoutine& routine) { encode_routine(routine); });
    encoded.constant_bytes = pool_.bytes().size();
    encoded.bytes = assembly_.finish();
    return encoded;
  }

 private:
  using Pairs = std::vector<std::array<asmjit::Operand, 2>>;

  // The stack moves by whole pairs.
  static Pairs saved_by(const AllocatedRoutine& routine) {
    Pairs pairs;
    if (routine.calls) pairs.push_back({a64::x29, a64::x30});
    if (!routine.is_kernel()) return pairs;
    for (int i = first_saved_integer; i < routine.integers_used; i += 2)
      pairs.push_back({integer(i), integer(i + 1)});
    for (int i = first_saved_vector; i < routine.vectors_used; i += 2)
      pairs.push_back({vector(i).d(), vector(i + 1).d()});
    return pairs;
  }

  static bool holds_vectors(const Pairs::value_type& pair) {
    return pair[0].as<a64::Vec>() == a64::d(pair[0].id());
  }

  // The pair starts so many bytes below the frame address.
  void note_saved(const Pairs::value_type& pair, int bytes) {
    for (const asmjit::Operand& saved : pair) {
      const std::uint32_t number = saved.id() + (holds_vectors(pair) ? dwarf::arm_v0 : 0);
      assembly_.register_is_saved(static_cast<std::uint8_t>(number), bytes);
      bytes -= word_bytes;
    }
  }

  void transfer_pair(bool loads, const Pairs::value_type& pair, const a64::Mem& place) {
    const bool is_vector = holds_vectors(pair);
    const asmjit::InstId id = loads ? (is_vector ? a64::Inst::kIdLdp_v : a64::Inst::kIdLdp)
                                    : (is_vector ? a64::Inst::kIdStp_v : a64::Inst::kIdStp);
    out_.emit(id, pair[0], pair[1], place);
  }

  void encode_routine(const AllocatedRoutine& routine) {
    const Pairs saved = saved_by(routine);
    const int saved_bytes = static_cast<int>(saved.size()) * pair_bytes;
    const int frame_bytes = routine.machine.frame_bytes;
    stack_bytes_ = saved_bytes + frame_bytes;
    for (int at = 0; const auto& pair : saved) {
      transfer_pair(false, pair,
                    at == 0 ? a64::ptr_pre(a64::sp, -saved_bytes) : a64::ptr(a64::sp, at));
      if (at == 0) assembly_.frame_address_is(dwarf::arm_sp, saved_bytes);
      note_saved(pair, saved_bytes - at);
      at += pair_bytes;
    }
    if (routine.calls) out_.mov(a64::x29, a64::sp);
    grow_stack(saved_bytes);

    if (routine.is_loop()) {
      encode_loop(routine);
    } else {
      encode_body(routine);
    }

    if (frame_bytes > 0) advance(out_, a64::sp, a64::sp, frame_bytes);
    assembly_.frame_address_is(dwarf::arm_sp, saved_bytes);
    for (std::size_t i = saved.size(); i-- > 0;) {
      transfer_pair(true, saved[i],
                    i == 0 ? a64::ptr_post(a64::sp, saved_bytes)
                           : a64::ptr(a64::sp, static_cast<int>(i) * pair_bytes));
    }
    assembly_.frame_address_is(dwarf::arm_sp, 0);
    if (routine.forwards()) {
      // With branch protection, a jump may enter a function only through this register or the next.
      out_.mov(a64::x16, integer(routine.destination()));
      out_.br(a64::x16);
    } else {
      out_.ret(a64::x30);
    }
  }

  // From `depth` to stack_bytes_. It touches each page on the way, so that a large frame cannot
  // step over the guard.
  void grow_stack(int depth) {
    while (depth < stack_bytes_) {
      const int bytes = std::min(stack_bytes_ - depth, probe_interval);
      out_.sub(a64::sp, a64::sp, bytes);
      assembly_.frame_address_is(dwarf::arm_sp, depth += bytes);
      if (bytes == probe_interval) out_.str(a64::xzr, a64::ptr(a64::sp));
    }
  }

  void encode_loop(const AllocatedRoutine& routine) {
    const asmjit::Label pass = assembly_.new_label(routine.source->name + " pass");
    out_.bind(pass);
    const std::size_t start = out_.offset();
    encode_body(routine);
    out_.sub(integer(0), integer(0), 1);
    if (out_.offset() - start < reach_bytes()) {
      out_.cbnz(integer(0), pass);
    } else {
      const asmjit::Label end = assembly_.new_label(routine.source->name + " end");
      out_.cbz(integer(0), end);
      out_.b(pass);
      out_.bind(end);
    }
  }

  void encode_body(const AllocatedRoutine& routine) {
    const std::vector<MachineInstruction>& code = routine.machine.code;
    routines_.for_each_instruction(routine, [&](const MachineInstruction& instruction) {
      if (instruction.op == Op::resize) {
        copy(instruction.out, instruction.in[0], instruction.width);
      } else if (instruction.op == Op::call) {
        out_.bl(routines_.entry_of(instruction.immediate));
      } else if (instruction.op == Op::table) {
        find_table(integer(instruction.out.index), instruction.immediate);
      } else if (instruction.op == Op::load_digit || instruction.op == Op::store_digit) {
        copy_digit(instruction);
      } else if (instruction.width == 0) {
        words_.encode({&instruction, code.data() + code.size()});
      } else {
        encode_vector_operation(out_, instruction);
      }
    });
  }

  [[nodiscard]] const Constant& constant_at(Place place) const {
    return program_.constants[static_cast<std::size_t>(place.offset)];
  }

  [[nodiscard]] bool is_pooled(Place place, int width) const {
    if (place.kind != Kind::constant) return false;
    const Constant& constant = constant_at(place);
    return width == 0 ? !takes_two_moves(constant.word()) : !repeated_byte(constant);
  }

  // Of a literal load and of a conditional branch. Code for a linker grows as it is printed.
  [[nodiscard]] std::size_t reach_bytes() const {
    return program_.is_for_linker ? 1 << 19 : 1 << 20;
  }

  void find_by_linker(const a64::Gp& to, const std::string& symbol, std::uint64_t offset) {
    const std::string name = "x" + std::to_string(to.id());
    const std::string address = symbol + "+" + std::to_string(offset);
    assembly_.list("adrp " + name + ", " + address);
    assembly_.list("add " + name + ", " + name + ", :lo12:" + address);
  }

  // The address at this distance from the program's first byte.
  void find_in_code(const a64::Gp& to, std::int64_t offset) {
    const auto position = static_cast<std::int64_t>(out_.offset());
    const asmjit::Label here = assembly_.new_label("at " + std::to_string(position));
    out_.bind(here);
    out_.adr(to, here);
    advance(out_, to, to, offset - position);
  }

  void find_table(const a64::Gp& to, std::uint64_t offset) {
    if (program_.is_for_linker) return find_by_linker(to, "tables", offset);
    if (!program_.tables_offset)
      return load_integer(out_, to, reinterpret_cast<std::uintptr_t>(program_.tables) + offset);
    find_in_code(to, *program_.tables_offset + static_cast<std::int64_t>(offset));
  }

  a64::Mem pooled(Place place) {
    const std::int32_t offset = pool_.offset_of(static_cast<std::size_t>(place.offset));
    if (out_.offset() - static_cast<std::size_t>(offset) < reach_bytes())
      return a64::ptr(pool_label_, offset);
    if (program_.is_for_linker) {
      find_by_linker(scratch, "constants", static_cast<std::uint64_t>(offset));
    } else {
      find_in_code(scratch, offset);
    }
    return a64::ptr(scratch);
  }

  // It may take instructions to make, and lasts until the next.
  a64::Mem memory_at(Place place, int bytes) {
    if (place.kind == Kind::constant) return pooled(place);
    const a64::Gp base = place.kind == Kind::address ? integer(place.index) : a64::Gp(a64::sp);
    // The builder leaves no offset beside an index.
    if (place.second >= 0) return a64::ptr(base, integer(place.second));
    const int offset = place.offset + (place.kind == Kind::caller ? stack_bytes_ : 0);
    const bool is_scaled = offset >= 0 && offset % bytes == 0 && offset / bytes < scaled_offsets;
    if (is_scaled || std::abs(offset) < 256) return a64::ptr(base, offset);
    advance(out_, scratch, base, offset);
    return a64::ptr(scratch);
  }

  void copy(Place to, Place from, int width) {
    if (width == 0) return copy_integer(to, from);
    const auto sized = [&](Place place) -> a64::Vec {
      if (width == word_bytes) return vector(place.index).d();
      return vector(place.index).q();
    };
    if (!to.is_register()) {
      out_.str(sized(from), memory_at(to, width));
    } else if (from.is_register() && width == word_bytes) {
      out_.mov(vector(to.index).b8(), vector(from.index).b8());
    } else if (from.is_register()) {
      out_.mov(vector(to.index).b16(), vector(from.index).b16());
    } else if (from.kind == Kind::constant && !is_pooled(from, width)) {
      const a64::Vec whole = vector(to.index);
      out_.movi(width == word_bytes ? a64::Vec(whole.b8()) : whole.b16(),
                constant_at(from).bytes[0]);
    } else {
      out_.ldr(sized(to), memory_at(from, width));
    }
  }

  void copy_digit(const MachineInstruction& instruction) {
    constexpr std::array<asmjit::InstId, 3> loads{a64::Inst::kIdLdrb, a64::Inst::kIdLdrh,
                                                  a64::Inst::kIdLdr};
    constexpr std::array<asmjit::InstId, 3> stores{a64::Inst::kIdStrb, a64::Inst::kIdStrh,
                                                   a64::Inst::kIdStr};
    const bool is_loaded = instruction.op == Op::load_digit;
    const a64::Mem memory = memory_at(is_loaded ? instruction.in[0] : instruction.out,
                                      static_cast<int>(instruction.immediate));
    out_.emit((is_loaded ? loads : stores)[instruction.immediate / 2],
              integer((is_loaded ? instruction.out : instruction.in[0]).index).w(), memory);
  }

  void copy_integer(Place to, Place from) {
    if (!to.is_register()) {
      out_.str(integer(from.index), memory_at(to, word_bytes));
    } else if (from.is_register()) {
      out_.mov(integer(to.index), integer(from.index));
    } else if (from.kind == Kind::constant && !is_pooled(from, 0)) {
      out_.mov(integer(to.index), constant_at(from).word());
    } else {
      out_.ldr(integer(to.index), memory_at(from, word_bytes));
    }
  }

  const Program& program_;
  a64::Assembler out_;
  Assembly assembly_;
  RoutineSet routines_;
  ConstantPool pool_;
  asmjit::Label pool_label_;
  WordEncoder words_;
  int stack_bytes_ = 0;  // of the routine being encoded
};

}  // namespace

RegisterRules rules_for(const Target& target) {
  RegisterRules rules{.by_op = {}, .integer_registers = target.integer_registers()};
  for (std::size_t op = 0; op < op_count; ++op) rules.by_op[op] = rules_of(static_cast<Op>(op));
  // A copy to a register is a load already.
  rules.by_op[static_cast<std::size_t>(Op::resize)] = {.from_memory = 0};
  return rules;
}

EncodedProgram encode_program(const Program& program, const Target& target, std::string* listing) {
  return Encoder(program, target, listing).run();
}

}  // namespace gfjit::jit::aarch64
