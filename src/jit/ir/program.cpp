#include "jit/ir/program.hpp"

#include <algorithm>

namespace gfjit::jit {

std::size_t Constants::add(const Constant& constant) {
  const std::span bytes = std::span(constant.bytes).first(static_cast<std::size_t>(constant.width));
  const std::size_t number =
      numbers_.find_or_add(hash_words(std::as_bytes(bytes)), constants_.size(),
                           [&](std::size_t known) { return constants_[known] == constant; });
  if (number == constants_.size()) constants_.push_back(constant);
  return number;
}

std::vector<Value> live_instructions(const Routine& routine) {
  std::vector<char> needed(routine.code.size(), 0);
  for (const Value result : routine.results) needed[result] = 1;
  for (const Value result : routine.integer_results) needed[result] = 1;
  std::vector<Value> live;
  live.reserve(routine.code.size());
  for (auto value = static_cast<Value>(routine.code.size()); value-- > 0;) {
    const Instruction& instruction = routine.code[value];
    const bool stores = is_store(instruction.op) ||
                        (instruction.op == Op::call && routine.calls[instruction.immediate].stores);
    if (needed[value] == 0 && !stores) continue;
    live.push_back(value);
    for_each_operand(routine, instruction, [&](Value operand) { needed[operand] = 1; });
  }
  std::ranges::reverse(live);
  return live;
}

}  // namespace gfjit::jit
