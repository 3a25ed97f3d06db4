#include "jit/ir/loop_registers.hpp"

#include <algorithm>
#include <utility>

namespace gfjit::jit {
namespace {

// For an operand that must come from memory, and for a result that may not overwrite its operands.
constexpr int spare_registers = 2;

// The most vectors that a pass makes and needs at once.
int pressure_of(const Routine& loop, std::vector<int> readers) {
  const auto is_made = [&](Value value) {
    const Instruction& made = loop.code[value];
    return made.is_vector() && made.op != Op::parameter && made.op != Op::constant;
  };
  int live = 0;
  int most = 0;
  for (const Value value : loop.order) {
    for_each_operand(loop, loop.code[value], [&](Value operand) {
      if (--readers[operand] == 0 && is_made(operand)) --live;
    });
    if (is_made(value)) most = std::max(most, ++live);
  }
  return most;
}

}  // namespace

std::vector<std::size_t> keep_in_registers(Routine& loop, Builder& caller,
                                           std::vector<Value>& arguments) {
  std::vector<int> readers(loop.code.size());
  for (const Value value : loop.order)
    for_each_operand(loop, loop.code[value], [&](Value operand) { ++readers[operand]; });
  std::vector<Value> changing;
  std::vector<Value> fixed;
  for (Value value = 0; value < loop.code.size(); ++value) {
    const Instruction& made = loop.code[value];
    if (!made.is_vector()) continue;
    if (made.op == Op::parameter)
      (loop.results[made.immediate] == value ? fixed : changing).push_back(value);
    if (made.op == Op::constant && readers[value] > 0) fixed.push_back(value);
  }
  std::ranges::stable_sort(fixed, std::greater(), [&](Value value) { return readers[value]; });

  // A call keeps no register.
  const int taken = static_cast<int>(changing.size()) + pressure_of(loop, readers);
  const int left = caller.target().vector_registers() - taken - spare_registers;
  const int room = loop.calls.empty() ? std::max(left, 0) : 0;
  loop.most_vectors_in_registers = static_cast<int>(changing.size()) + room;
  std::vector<Value> parameters = std::move(changing);
  for (int place = 0; const Value value : fixed) {
    if (place++ < room || loop.code[value].op == Op::parameter) parameters.push_back(value);
  }

  std::vector<std::size_t> positions(arguments.size());
  const std::vector<Value> given = std::exchange(arguments, {});
  const std::vector<Value> results = std::exchange(loop.results, {});
  for (const Value value : parameters) {
    Instruction& made = loop.code[value];
    const bool is_constant = made.op == Op::constant;
    if (!is_constant) positions[made.immediate] = arguments.size();
    loop.results.push_back(is_constant ? value : results[made.immediate]);
    arguments.push_back(is_constant ? caller.emit(Op::constant, made.width, {}, made.immediate)
                                    : given[made.immediate]);
    made.op = Op::parameter;
    made.immediate = arguments.size() - 1;
  }
  return positions;
}

}  // namespace gfjit::jit
