#include "jit/encoding/passing.hpp"

#include <algorithm>
#include <array>

namespace gfjit::jit {
namespace {

int passed_in_registers(bool is_vector, const Target& target) {
  return is_vector ? target.vector_registers() - 1 : integers_passed_in_registers;
}

Place passing_register(bool is_vector, int index) {
  return Place::in_register(is_vector ? Place::Kind::vector : Place::Kind::integer, index);
}

// The first of a move's class that passes nothing.
Place spare_register(const Move& move, const Target& target) {
  return passing_register(move.width != 0, passed_in_registers(move.width != 0, target));
}

}  // namespace

Passing::Passing(const Routine& routine, const Target& target, Place::Kind frame)
    : target_(target), most_vectors_(routine.most_vectors_in_registers), frame_(frame) {
  std::array<std::size_t, 2> parameters{};  // integers, vectors
  for (const Instruction& instruction : routine.code) {
    if (instruction.op != Op::parameter) continue;
    ++parameters[instruction.is_vector() ? 1 : 0];
    slot_bytes_ = std::max<int>(slot_bytes_, instruction.width);
  }
  for (const Value result : routine.results)
    slot_bytes_ = std::max<int>(slot_bytes_, routine.code[result].width);
  arguments_ = area_at(0, parameters[1], parameters[0]);
  results_ = routine.kind == Routine::Kind::loop
                 ? arguments_
                 : area_at(arguments_.end, routine.results.size(), routine.integer_results.size());
}

int Passing::in_registers(bool is_vector) const {
  const int count = passed_in_registers(is_vector, target_);
  return is_vector ? std::min(count, most_vectors_) : count;
}

Passing::Area Passing::area_at(int start, std::size_t vectors, std::size_t integers) const {
  const auto in_memory = [&](bool is_vector, std::size_t count) {
    return std::max(static_cast<int>(count) - in_registers(is_vector), 0);
  };
  const int middle = start + in_memory(true, vectors) * slot_bytes_;
  const int end = middle + in_memory(false, integers) * word_bytes;
  const int widest = target_.vector_bytes();
  return {start, middle, (end + widest - 1) / widest * widest};
}

Place Passing::place(const Area& area, bool is_vector, std::size_t position) const {
  const int beyond = static_cast<int>(position) - in_registers(is_vector);
  if (beyond < 0) return passing_register(is_vector, static_cast<int>(position));
  return {.kind = frame_,
          .offset = is_vector ? area.vectors + beyond * slot_bytes_
                              : area.integers + beyond * word_bytes};
}

std::vector<Move> in_sequence(std::vector<Move> moves, const Target& target) {
  std::vector<Move> copies;
  std::erase_if(moves, [&](const Move& move) {
    const bool is_store = move.from.is_register() && !move.to.is_register();
    if (is_store) copies.push_back(move);
    return is_store || move.to == move.from;
  });
  const auto between_registers = [](const Move& move) { return move.from.is_register(); };
  const auto is_read = [&](const Place& place) {
    return std::ranges::any_of(moves, [&](const Move& move) { return move.from == place; });
  };
  for (;;) {
    const auto next = std::ranges::find_if(
        moves, [&](const Move& move) { return between_registers(move) && !is_read(move.to); });
    if (next != moves.end()) {
      copies.push_back(*next);
      moves.erase(next);
      continue;
    }
    // Only cycles are left, so a register that passes nothing is free to break one.
    const auto in_cycle = std::ranges::find_if(moves, between_registers);
    if (in_cycle == moves.end()) break;
    copies.push_back({spare_register(*in_cycle, target), in_cycle->from, in_cycle->width});
    in_cycle->from = copies.back().to;
  }
  for (Move& move : moves) {
    if (!move.to.is_register()) {
      copies.push_back({spare_register(move, target), move.from, move.width});
      move.from = copies.back().to;
    }
    copies.push_back(move);
  }
  return copies;
}

}  // namespace gfjit::jit
