// A model of an out-of-order core. Code is shaped and ordered for a typical one, so that a plan
// gives the same code on every host. No result depends on it.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "jit/ir/program.hpp"

namespace gfjit::jit {

// Instructions that a core treats alike.
enum class Work : std::uint8_t {
  logic,
  shift,
  blend,    // of whole words, within lanes
  shuffle,  // of bytes, within lanes
  permute,  // across lanes
  affine,
  clmul,
  load,
  store,
  transfer,  // between an integer and a vector
  integer,
  word_product,
  none
};
inline constexpr std::size_t work_kinds = static_cast<std::size_t>(Work::none) + 1;
constexpr bool is_vector_work(Work work) { return work <= Work::clmul; }

constexpr Work work_of(Op op) {
  switch (op) {
    case Op::parameter:
    case Op::call:
    case Op::result:
    case Op::constant:
    case Op::integer:
    case Op::table:
    case Op::resize:
    case Op::high_word:
      return Work::none;
    case Op::load:
    case Op::load_digit:
    case Op::load_masked:
      return Work::load;
    case Op::store:
    case Op::store_lane:
    case Op::store_digit:
    case Op::store_masked:
      return Work::store;
    case Op::clmul:
      return Work::clmul;
    case Op::bit_xor:
    case Op::xor3:
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_select:
    case Op::subtract:
    case Op::add_8:
    case Op::minimum_8:
    case Op::add_32:
    case Op::subtract_32:
    case Op::minimum_32:
    case Op::add_64:
    case Op::minimum_64:
    case Op::insert_lane:
      return Work::logic;
    case Op::shift_left:
    case Op::shift_right:
    case Op::shift_right_signed:
    case Op::shift_left_32:
    case Op::shift_right_32:
    case Op::rotate_32:
    case Op::rotate_64:
      return Work::shift;
    case Op::select_words:
      return Work::blend;
    case Op::bit_field:
    case Op::advance:
    case Op::scale:
      return Work::integer;
    case Op::word_multiply:
    case Op::word_multiply_wide:
      return Work::word_product;
    case Op::from_integer:
    case Op::extract_word:
      return Work::transfer;
    case Op::affine:
    case Op::invert_affine:
    case Op::multiply_bytes:
    case Op::multiply_32:
    case Op::add_low_52:
    case Op::add_high_52:
      return Work::affine;
    case Op::swap_lanes:
    case Op::permute_bytes:
    case Op::permute_words:
    case Op::permute_bytes_2:
    case Op::permute_words_2:
    case Op::permute_halves_2:
      return Work::permute;
    default:
      return is_word_arithmetic(op) ? Work::integer : Work::shuffle;
  }
}

// Some operations are two instructions in a row, or take as long.
constexpr int length_of(Op op) { return op == Op::bit_field || op == Op::trailing_zeros ? 2 : 1; }

// Of 16 bytes or less, of 32 and of 64.
inline constexpr std::size_t width_kinds = 3;
constexpr std::size_t width_kind(int width) { return static_cast<std::size_t>(width) / 32; }

// All times are in cycles.
struct Core {
  struct Cost {
    std::array<int, width_kinds> latency{};
    std::array<double, width_kinds> interval{};  // between independent instructions
    double shuffle_share = 0;                    // the part of that for which shuffles must wait
  };

  std::array<Cost, work_kinds> costs{};
  double dispatch_interval = 0;
  // Some cores start carry-less products quickly in a burst, but hold their average to this.
  double sustained_clmul_interval = 0;

  constexpr Cost& operator[](Work work) { return costs[static_cast<std::size_t>(work)]; }
  constexpr const Cost& operator[](Work work) const {
    return costs[static_cast<std::size_t>(work)];
  }
};

inline constexpr Core typical_core{{{{{2, 2, 2}, {0.25, 0.25, 0.3}, 0},
                                     {{2, 2, 2}, {0.5, 0.5, 0.5}, 0.8},
                                     {{2, 2, 2}, {0.33, 0.33, 0.33}, 0},
                                     {{2, 2, 2}, {0.5, 0.5, 0.5}, 1},
                                     {{3, 4, 5}, {0.5, 0.5, 0.5}, 1},
                                     {{3, 3, 3}, {0.5, 0.5, 0.5}, 1},
                                     {{5, 5, 5}, {1, 1, 1}, 0.5},
                                     {{8, 8, 8}, {0.5, 0.5, 0.5}},
                                     {{2, 2, 2}, {0.5, 0.5, 1}},
                                     {{4, 4, 4}, {1, 1, 1}},
                                     {{1, 1, 1}, {0.25, 0.25, 0.25}},
                                     {{3, 3, 3}, {1, 1, 1}},
                                     {}}},
                                   1.0 / 6,
                                   2};

// The builder and the scheduler count in whole cycles, and on fewer kinds of unit.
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
inline constexpr std::array<std::uint8_t, unit_kinds> starts_per_cycle{1, 1, 2, 2, 3, 3, 1};

constexpr Unit unit_of(Work work) {
  using enum Unit;
  constexpr std::array<Unit, work_kinds> units{
      logic,  shuffler, logic,    shuffler, shuffler,        shuffler, multiplier,
      loader, loader,   shuffler, integer,  word_multiplier, none};
  return units[static_cast<std::size_t>(work)];
}

struct Timing {
  Unit unit = Unit::none;
  std::uint8_t latency = 0;
  Work work = Work::none;
};

inline Timing timing_of(const Instruction& instruction) {
  static constexpr auto table = [] {
    std::array<Timing, width_kinds * op_count> all{};
    for (std::size_t i = 0; i < all.size(); ++i) {
      const auto op = static_cast<Op>(i / width_kinds);
      const Work work = work_of(op);
      const int latency = op == Op::high_word ? 1 : typical_core[work].latency[i % width_kinds];
      all[i] = {unit_of(work), static_cast<std::uint8_t>(length_of(op) * latency), work};
    }
    return all;
  }();
  return table[width_kinds * static_cast<std::size_t>(instruction.op) +
               width_kind(instruction.width)];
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
    return first_cycle_ + static_cast<int>(cycle);
  }

  // Nothing will be reserved before this cycle. A loop can pass millions, which need no record.
  void skip_to(int cycle) {
    const auto passed = std::min<std::ptrdiff_t>(cycle - first_cycle_, std::ssize(taken_));
    taken_.erase(taken_.begin(), taken_.begin() + passed);
    first_cycle_ = cycle;
  }

 private:
  int first_cycle_ = 0;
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
    if (state.starts == starts_per_cycle[kind]) state = {start + 1, 0};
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
