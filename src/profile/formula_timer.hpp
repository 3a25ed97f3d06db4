// Ranks formulas over a binary field, by timing the very code that the JIT makes of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "profile/ranker.hpp"

namespace gfjit::profile {

struct Trial {
  field::Formula formula;
  jit::Variant variant;
  std::optional<double> estimated_ns = {};
  std::string name = {};
};

// Each trial runs in a chain through its first operand. Its tables hold noise, since its time does
// not depend on their contents. One whose tables cannot be mapped cannot run.
class FormulaTimer : public Ranker {
 public:
  explicit FormulaTimer(const Problem& given, double cycle_ns = 0)
      : Ranker(given, given.field.degree(), cycle_ns),
        problem(given),
        pair_(2 * static_cast<std::size_t>(given.field.words())) {}

  using Ranker::rank;
  // Code that it keeps serves a trial that comes again.
  Ranking rank(std::span<const Trial> trials, const Care& care, bool keeps_code = false);
  // The nanoseconds of one call of each.
  std::vector<double> times_of(std::span<const Trial> trials, const Care& care = quick_care) {
    return rank(trials, care).ns;
  }

  const Problem problem;

 private:
  void forget_kernels();
  void reserve_tables(std::size_t bytes);
  std::optional<Stopwatch::Runner> build(jit::Module& code, const Trial& trial);

  field::TablePages scratch_;
  std::vector<std::uint64_t> pair_;                      // of operands
  std::deque<std::pair<Trial, jit::Kernel*>> compiled_;  // for the present scratch
};

}  // namespace gfjit::profile
