#include "jit/encoding/routine_set.hpp"

#include <algorithm>

#include "jit/encoding/allocator.hpp"

namespace gfjit::jit {
namespace {

// Saved registers, the return address and alignment, on either architecture.
constexpr int most_bytes_beside_frame = 3 * max_vector_bytes;

}  // namespace

RoutineSet::RoutineSet(const Program& program, const Target& target, const RegisterRules& rules,
                       Assembly& assembly)
    : program_(program), assembly_(assembly) {
  for (std::size_t index = 0; index < program.routines.size(); ++index) {
    if (program.routines[index].kind >= Routine::Kind::kernel) allocate(index, target, rules);
  }
}

const AllocatedRoutine& RoutineSet::allocate(std::size_t index, const Target& target,
                                             const RegisterRules& rules) {
  const auto [place, is_new] = routines_.try_emplace(index);
  AllocatedRoutine& routine = place->second;
  if (!is_new) return routine;
  routine.source = &program_.routines[index];
  routine.machine = allocate_registers(program_, *routine.source, target, rules);
  routine.entry = assembly_.new_label(routine.source->name);
  for (const MachineInstruction& instruction : routine.machine.code) {
    if (const Place& out = instruction.out; out.is_register()) {
      int& used = out.kind == Place::Kind::vector ? routine.vectors_used : routine.integers_used;
      used = std::max(used, out.index + 1);
    } else if (instruction.op == Op::call) {
      const AllocatedRoutine& callee = allocate(instruction.immediate, target, rules);
      routine.integers_used = std::max(routine.integers_used, callee.integers_used);
      routine.vectors_used = std::max(routine.vectors_used, callee.vectors_used);
      routine.stack_bytes = std::max(routine.stack_bytes, callee.stack_bytes);
      routine.calls = true;
    }
  }
  routine.stack_bytes +=
      static_cast<std::size_t>(routine.machine.frame_bytes + most_bytes_beside_frame);
  return routine;
}

EncodedProgram RoutineSet::lay_out(
    asmjit::BaseAssembler& out, const std::function<void(const AllocatedRoutine&)>& encode) const {
  EncodedProgram encoded;
  for (const auto& [index, routine] : routines_) {
    out.align(asmjit::AlignMode::kCode, max_vector_bytes);
    const std::size_t first_line = assembly_.line_offsets().size();
    out.bind(routine.entry);
    const std::size_t offset = out.offset();
    encode(routine);
    encoded.routines.push_back({index, offset, out.offset() - offset,
                                assembly_.take_unwinding(offset), first_line,
                                assembly_.line_offsets().size() - first_line});
    if (!routine.is_kernel()) continue;
    encoded.entries.push_back(offset);
    encoded.stack_bytes = std::max(encoded.stack_bytes, routine.stack_bytes);
  }
  out.align(asmjit::AlignMode::kZero, max_vector_bytes);
  encoded.line_offsets = assembly_.line_offsets();
  if (assembly_.is_listed()) encoded.line_offsets.push_back(out.offset());
  return encoded;
}

}  // namespace gfjit::jit
