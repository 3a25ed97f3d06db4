#include "jit/ir/sum_fusion.hpp"

#include <algorithm>
#include <vector>

namespace gfjit::jit {

void fuse_sums(Routine& routine) {
  std::vector<Instruction>& code = routine.code;
  std::vector<int> readers(code.size());
  for (const Value value : routine.order)
    for_each_operand(routine, code[value], [&](Value operand) { ++readers[operand]; });
  for (const Value result : routine.results) ++readers[result];
  // Whether an operand is of this kind, and has no other reader. That operand then becomes the
  // first.
  const auto has_private = [&](Instruction& sum, Op op) {
    auto* const found = std::ranges::find_if(sum.in, [&](Value operand) {
      return operand != no_value && readers[operand] == 1 && code[operand].op == op &&
             code[operand].width == sum.width;
    });
    if (found == sum.in.end()) return false;
    std::iter_swap(found, sum.in.begin());
    return true;
  };

  for (const Value value : routine.order) {
    Instruction& outer = code[value];
    if (outer.op != Op::bit_xor) continue;
    if (has_private(outer, Op::bit_xor)) {
      const Instruction& inner = code[outer.in[0]];
      outer.in = {inner.in[0], inner.in[1], outer.in[1]};
      outer.op = Op::xor3;
    } else if (has_private(outer, Op::xor3) && has_private(code[outer.in[0]], Op::bit_xor)) {
      // The sum between them takes in the first, and passes its latest operand on.
      Instruction& middle = code[outer.in[0]];
      const Instruction& inner = code[middle.in[0]];
      outer.in[2] = std::max(middle.in[1], middle.in[2]);
      middle.in = {inner.in[0], inner.in[1], std::min(middle.in[1], middle.in[2])};
      outer.op = Op::xor3;
    }
  }
  routine.order = live_instructions(routine);
}

}  // namespace gfjit::jit
