// The kernels of a program and the routines that they call, with their registers allocated.
#pragma once

#include <functional>
#include <map>

#include "jit/encoding/assembly.hpp"
#include "jit/encoding/encoder.hpp"
#include "jit/encoding/machine_code.hpp"

namespace gfjit::jit {

struct AllocatedRoutine {
  const Routine* source = nullptr;
  MachineRoutine machine;
  asmjit::Label entry;
  // These take in the routines that it calls. It writes only the first so many registers.
  int integers_used = 0;
  int vectors_used = 0;
  std::size_t stack_bytes = 0;
  bool calls = false;

  [[nodiscard]] bool is_kernel() const { return source->kind >= Routine::Kind::kernel; }
  [[nodiscard]] bool forwards() const { return source->kind == Routine::Kind::forwarder; }
  // The integer register that holds the address that it jumps to.
  [[nodiscard]] int destination() const {
    return static_cast<int>(source->integer_results.size()) - 1;
  }
  [[nodiscard]] bool is_loop() const { return source->kind == Routine::Kind::loop; }
};

class RoutineSet {
 public:
  RoutineSet(const Program& program, const Target& target, const RegisterRules& rules,
             Assembly& assembly);

  [[nodiscard]] const std::map<std::size_t, AllocatedRoutine>& by_index() const {
    return routines_;
  }
  [[nodiscard]] const asmjit::Label& entry_of(std::size_t index) const {
    return routines_.at(index).entry;
  }

  // Starts each on a cache line, and has `encode` write it there. Leaves the bytes to the caller.
  EncodedProgram lay_out(asmjit::BaseAssembler& out,
                         const std::function<void(const AllocatedRoutine&)>& encode) const;

  // Calls encode(instruction) on each in turn, after its note where that is new.
  template <class Encode>
  void for_each_instruction(const AllocatedRoutine& routine, Encode encode) const {
    Note note = 0;
    for (const MachineInstruction& instruction : routine.machine.code) {
      if (instruction.note != note && assembly_.is_listed())
        assembly_.comment(program_.notes[instruction.note]);
      note = instruction.note;
      encode(instruction);
    }
  }

 private:
  const AllocatedRoutine& allocate(std::size_t index, const Target& target,
                                   const RegisterRules& rules);

  const Program& program_;
  Assembly& assembly_;
  std::map<std::size_t, AllocatedRoutine> routines_;
};

}  // namespace gfjit::jit
