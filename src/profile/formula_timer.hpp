// Ranks formulas over a binary field by the very code that the JIT makes of them: it times that
// code, or runs it through the simulator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <list>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "jit/binary/lowering.hpp"
#include "jit/ir/core_model.hpp"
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
  // Going `by_model`, it simulates the trials that have no estimate. Code that it keeps serves a
  // trial that comes again.
  Ranking rank(std::span<const Trial> trials, const Care& care, bool keeps_code = false);
  // The nanoseconds of one call of each.
  std::vector<double> times_of(std::span<const Trial> trials, const Care& care = quick_care) {
    return rank(trials, care).ns;
  }

  // The nanoseconds of one call, were all its tables in the nearest cache. Throws OutOfTime.
  double simulated_ns(const Trial& trial);
  [[nodiscard]] bool can_simulate() const { return problem.target.isa != jit::Isa::portable; }

  const Problem problem;
  jit::Core core = jit::typical_core;

 private:
  jit::Program& lower(const Trial& trial);
  jit::Kernel& compile(jit::Module& code, const Trial& trial);
  void forget_kernels();
  void reserve_tables(std::size_t bytes);
  std::optional<Stopwatch::Runner> build(jit::Module& code, const Trial& trial);

  std::list<jit::Lowering> lowerings_;  // the last to be used first
  field::TablePages scratch_;
  std::vector<std::uint64_t> pair_;                      // of operands
  std::deque<std::pair<Trial, jit::Kernel*>> compiled_;  // for the present scratch
};

}  // namespace gfjit::profile
