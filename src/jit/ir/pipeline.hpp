// Instructions on their way through a Core, which starts the oldest of those that are ready. They
// are given in the order of the code.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "jit/ir/core_model.hpp"

namespace gfjit::jit {

class Pipeline {
 public:
  explicit Pipeline(const Core& core);

  // So many instructions enter the core, each after a further delay for fetching it.
  void dispatch(int count, double delay = 0);
  // Work of the last of them, whose operands are ready in that cycle. Gives the cycle of its
  // result.
  int execute(Work work, int width, int ready, int length = 1);
  // The last of them is done in that cycle.
  void retire(int cycle) { retired_ = std::max(retired_, cycle); }
  // When all so far are done.
  [[nodiscard]] int retired() const { return retired_; }

 private:
  static constexpr int whole_cycle = 48;
  // An instruction cannot enter the core until the one so far before it has retired.
  static constexpr std::size_t window = 448;
  // Nor can it while so many vector instructions wait to start.
  static constexpr int waiting_room = 64;
  // A burst of carry-less products can use what so many cycles before it left unused.
  static constexpr double burst_cycles = 128;

  // Each kind of work is a resource. That of logic also stands for all the vector pipes together.
  struct Claim {
    std::size_t resource = 0;
    int amount = 0;  // a whole cycle's worth takes the resource from all others
  };
  using Claims = std::array<Claim, 3>;

  std::uint8_t& taken(std::size_t cycle, std::size_t resource);
  void wait_to_start(int cycle);

  const Core& core_;
  std::array<std::array<Claims, width_kinds>, work_kinds> claims_{};
  struct Cycle {
    std::array<std::uint8_t, work_kinds> taken{};
    std::uint8_t vector_starts = 0;
  };
  std::vector<Cycle> cycles_;
  double dispatched_ = 0;  // the cycle in which the last instruction entered
  int retired_ = 0;
  double next_clmul_ = 0;  // the earliest that the sustained rate allows
  std::array<int, window> retirements_{};
  std::size_t entered_ = 0;
  int waiting_ = 0;  // vector instructions that start in cycle `counted_` or later
  std::size_t counted_ = 0;
};

}  // namespace gfjit::jit
