// A routine after register allocation: the same operations, on real registers and memory.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "jit/ir/program.hpp"

namespace gfjit::jit {

struct alignas(8) Place {
  enum class Kind : std::uint8_t {
    none,
    vector,    // register `index`
    integer,   // register `index`
    constant,  // Program::constants[offset]
    frame,     // at `offset` in this routine's frame
    caller,    // at `offset` in its caller's frame
    address    // at integer registers `index` + `second` (if not -1) + `offset`
  };

  Kind kind = Kind::none;
  std::int8_t index = -1;
  std::int8_t second = -1;
  std::int32_t offset = 0;

  static Place in_register(Kind kind, int index) { return {kind, static_cast<std::int8_t>(index)}; }

  [[nodiscard]] bool is_register() const { return kind == Kind::vector || kind == Kind::integer; }
  friend bool operator==(const Place&, const Place&) = default;
};

// Every copy, load and whole store is an Op::resize from in[0] to out. The immediate of a call is
// its routine. The other accesses also go from in[0] to out, with any mask in in[1], and a lane or
// a digit's bytes as their immediate.
struct MachineInstruction {
  Op op = Op::resize;
  std::uint8_t width = 0;
  Note note = 0;
  Place out = {};
  std::array<Place, 3> in = {};
  std::uint64_t immediate = 0;
};

// Arguments and results go in registers by their order in their class. Those for which there are
// too few go at the start of the caller's frame, arguments before results. A loop's results take
// the places of its arguments. A call keeps no register.
struct MachineRoutine {
  std::vector<MachineInstruction> code;
  int frame_bytes = 0;  // a multiple of max_vector_bytes
};

// How an operation may take its operands.
struct OperandRules {
  int from_memory = -1;   // the operand that may be in memory
  bool commutes = false;  // its operands may change places
  // in[0] is copied to out, from anywhere, before the others are read.
  bool overwrites_first = false;
  int memory_bytes = 0;  // that the operand which may be in memory has; 0: the whole width
  // Where it is set, that operand can only be an integer constant which passes this test.
  bool (*only_constants)(std::uint64_t) = nullptr;
};
using RulesByOp = std::array<OperandRules, op_count>;

// What an encoder offers the allocator.
struct RegisterRules {
  RulesByOp by_op;
  int integer_registers = 0;
};

}  // namespace gfjit::jit
