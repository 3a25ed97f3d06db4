// A rough model of a recent out-of-order core. It shapes sums, orders instructions and stands in
// for measurement; no result depends on it.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "jit/ir/program.hpp"

namespace gfjit::jit {

enum class Unit : std::uint8_t {
  none,
  multiplier,
  shuffler,
  loader,
  logic,
  integer,
  word_multiplier
};
inline constexpr std::size_t unit_kinds = 7;
// By unit. For the multiplier, it is in each pair of cycles.
inline constexpr std::array<std::uint8_t, unit_kinds> starts_per_cycle{1, 1, 2, 2, 3, 3, 1};

struct Timing {
  Unit unit = Unit::none;
  std::uint8_t latency = 0;
};

constexpr Timing timing_of(Op op, bool is_widest) {
  switch (op) {
    case Op::parameter:
    case Op::call:
    case Op::result:
    case Op::constant:
    case Op::integer:
    case Op::resize:
      return {Unit::none, 0};
    case Op::load:
      return {Unit::loader, 8};
    case Op::store:
    case Op::store_lane:
      return {Unit::loader, 2};
    case Op::clmul:
      return {Unit::multiplier, 5};
    case Op::bit_xor:
    case Op::xor3:
    case Op::bit_and:
    case Op::bit_or:
    case Op::subtract:
    case Op::add_32:
    case Op::add_64:
    case Op::insert_lane:
      return {Unit::logic, 2};
    case Op::bit_field:
    case Op::advance:
    case Op::scale:
      return {Unit::integer, 2};
    case Op::word_multiply:
    case Op::word_multiply_wide:
      return {Unit::word_multiplier, 3};
    case Op::trailing_zeros:
      return {Unit::integer, 2};
    case Op::high_word:
      return {Unit::none, 1};
    case Op::from_integer:
    case Op::extract_word:
      return {Unit::shuffler, 5};
    case Op::affine:
    case Op::invert_affine:
    case Op::swap_lanes:
      return {Unit::shuffler, 3};
    case Op::permute_bytes:
    case Op::permute_words:
    case Op::permute_bytes_2:
    case Op::permute_words_2:
      if (is_widest) return {Unit::shuffler, 5};
      return {Unit::shuffler, 4};
    default:
      return is_word_arithmetic(op) ? Timing{Unit::integer, 1} : Timing{Unit::shuffler, 2};
  }
}

inline Timing timing_of(const Instruction& instruction) {
  static constexpr auto table = [] {
    std::array<Timing, 2 * op_count> all{};
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i] = timing_of(static_cast<Op>(i / 2), i % 2 == 1);
    return all;
  }();
  return table[2 * static_cast<std::size_t>(instruction.op) +
               (instruction.width == max_vector_bytes ? 1 : 0)];
}

// Which execution units are taken in which cycle.
class UnitSchedule {
 public:
  // Starts an instruction in the first cycle, from `earliest` on, in which the unit can.
  int reserve(Unit unit, int earliest) {
    if (unit == Unit::none) return earliest;
    const auto kind = static_cast<std::size_t>(unit);
    auto cycle = static_cast<std::size_t>(earliest - first_cycle_);
    while (cycle < taken_.size() && taken_[cycle][kind] == starts_per_cycle[kind]) ++cycle;
    if (cycle >= taken_.size()) taken_.resize((cycle | 255) + 1);
    ++taken_[cycle][kind];
    if (unit == Unit::multiplier) ++taken_[cycle ^ 1][kind];
    return first_cycle_ + static_cast<int>(cycle);
  }

  // Nothing will be reserved before this cycle. A loop can pass millions, which need no record.
  void skip_to(int cycle) {
    const auto passed = std::min<std::ptrdiff_t>((cycle & ~1) - first_cycle_, std::ssize(taken_));
    taken_.erase(taken_.begin(), taken_.begin() + passed);
    first_cycle_ = cycle & ~1;
  }

 private:
  int first_cycle_ = 0;                                                     // even
  std::vector<std::array<std::uint8_t, std::bit_ceil(unit_kinds)>> taken_;  // by cycle, from that
};

// The same for instructions that start in order, where only each unit's latest cycle matters.
class UnitsInOrder {
 public:
  [[nodiscard]] int first_free(Unit unit, int earliest) const {
    return std::max(earliest, states_[static_cast<std::size_t>(unit)].free_from);
  }

  int reserve(Unit unit, int earliest) {
    if (unit == Unit::none) return earliest;
    const auto kind = static_cast<std::size_t>(unit);
    State& state = states_[kind];
    const int start = first_free(unit, earliest);
    state.starts = start == state.free_from ? state.starts + 1 : 1;
    state.free_from = start;
    if (state.starts == starts_per_cycle[kind])
      state = {(unit == Unit::multiplier ? start | 1 : start) + 1, 0};
    return start;
  }

 private:
  struct State {
    int free_from = 0;
    int starts = 0;  // in that cycle
  };

  std::array<State, unit_kinds> states_;
};

}  // namespace gfjit::jit
