// The search's heuristic: the cheapest relaxed chain, in which any number up to the top value may
// be an addend and the end may pass the target (Maitin-Shepard, sections 6.2 to 6.4).
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "search/plan.hpp"

namespace gfjit::search {

// All that the relaxation knows of a chain.
struct Outline {
  int top = 1;
  int largest_table = 0;  // 0 with no tables
  int tables = 0;
  int lookups = 0;
};

// The price of a lookup is known only at the end of a chain, so these bounds cover the lookups
// already made as well as every step to come. They leave out the final squaring.
class RelaxedBound {
 public:
  RelaxedBound(int target, const Costs& costs);

  [[nodiscard]] int max_tables() const { return static_cast<int>(costs_.lookup.size()); }

  // The turns of its inner loops so far.
  [[nodiscard]] std::size_t work() const { return work_; }

  // Over the chains that end with exactly `tables` tables, at least as many as the outline has.
  [[nodiscard]] double with_tables(const Outline& outline, int tables) const;
  // Over every number of tables.
  [[nodiscard]] double compute(const Outline& outline) const;

  // compute(), memoized. It never rises with the top value or the largest table.
  double operator()(const Outline& outline) {
    // Each member fits 16 bits, and top is not 0, so neither is a key.
    const auto key = static_cast<std::uint64_t>(outline.top) |
                     static_cast<std::uint64_t>(outline.largest_table) << 16 |
                     static_cast<std::uint64_t>(outline.tables) << 32 |
                     static_cast<std::uint64_t>(outline.lookups) << 48;
    const Memo& memo = slot(key);
    return memo.key == key ? memo.bound : memoize(key, outline);
  }

 private:
  // From `start`, this many lookups in tables that are yet to be opened reach the target.
  struct Finish {
    int start;
    int lookups;
  };
  struct Memo {
    std::uint64_t key = 0;
    double bound = 0;
  };

  // Outlines that differ only in their top value are neighbours, as they are asked for together.
  Memo& slot(std::uint64_t key) {
    return memo_[(((key >> 16) * 0x9e3779b97f4a7c15U >> 40) + key) & (memo_.size() - 1)];
  }
  double memoize(std::uint64_t key, const Outline& outline);

  [[nodiscard]] double least(const Outline& outline, int tables, double ceiling) const;
  [[nodiscard]] double climb(const Outline& outline, int goal, double table_step) const;

  Costs costs_;
  std::vector<double> cheapest_from_;          // the least of the lookup costs from each on
  std::vector<std::vector<Finish>> finishes_;  // by number of new tables, then by falling start
  std::vector<Memo> memo_ = std::vector<Memo>(64);  // direct-mapped; its size is a power of 2
  std::size_t misses_ = 0;
  mutable std::size_t work_ = 0;
};

}  // namespace gfjit::search
