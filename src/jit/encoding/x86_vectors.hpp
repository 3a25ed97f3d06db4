// The x86-64 instructions for each operation on vectors.
#pragma once

#include "jit/encoding/machine_code.hpp"
#include "jit/host/asmjit.hpp"

namespace gfjit::jit::x86_64 {

// An encoding that does not exist is 0.
struct Encodings {
  asmjit::InstId sse;
  asmjit::InstId vex;
  asmjit::InstId evex;
  OperandRules rules;
  bool takes_immediate = false;
};

extern const std::array<Encodings, op_count> encodings_by_op;

}  // namespace gfjit::jit::x86_64
