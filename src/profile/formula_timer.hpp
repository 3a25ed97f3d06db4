// Prices formulas by timing the very code that the JIT makes of them.
#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "field/formula/formula.hpp"
#include "jit/module.hpp"
#include "profile/constraints.hpp"
#include "profile/stopwatch.hpp"

namespace gfjit::profile {

struct Trial {
  field::Formula formula;
  jit::Variant variant;

  friend bool operator==(const Trial&, const Trial&) = default;
};

class OutOfTime : public std::exception {};

class FormulaTimer {
 public:
  using Clock = std::chrono::steady_clock;

  // Times are scaled to a clock with this cycle, or for 0 to the present one.
  explicit FormulaTimer(const Problem& given, double cycle_ns = 0)
      : problem(given), stopwatch(given.field.degree(), cycle_ns) {}

  // Nanoseconds for one call of each trial, in a chain through its first operand. Their tables hold
  // noise, since timing does not depend on the contents. A trial whose tables cannot be mapped,
  // or whose stack is past the limit, costs infinity. Throws OutOfTime once the deadline has
  // passed.
  std::vector<double> price(std::span<const Trial> trials, const Care& care = quick_care);
  // The same, but it keeps the code until the next `price`, for trials that may come again.
  std::vector<double> price_and_keep(std::span<const Trial> trials, const Care& care);

  [[nodiscard]] bool is_out_of_time() const { return Clock::now() >= deadline; }

  const Problem problem;
  Stopwatch stopwatch;
  Clock::time_point deadline = Clock::time_point::max();
  // Told how far each call of `price` has come.
  std::function<void(std::size_t done, std::size_t total)> on_progress;

 private:
  void reserve_tables(std::size_t bytes);
  // Null if it cannot run.
  const jit::Kernel* compile(const Trial& trial);

  field::TablePages scratch_;
  std::deque<std::pair<Trial, jit::Kernel>> compiled_;  // for the present scratch
};

}  // namespace gfjit::profile
