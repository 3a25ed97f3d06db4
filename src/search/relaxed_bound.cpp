#include "search/relaxed_bound.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

// A cheapest relaxed chain can be put in this order, since a step that adds a fixed amount is best
// taken before the steps that multiply the top value:
//   1. lookups in the largest table that is already open,
//   2. runs of squarings, each at most doubling the top value,
//   3. lookups in new tables, each opened for the top value of its time.

namespace gfjit::search {
namespace {

constexpr std::size_t max_memo_slots = std::size_t{1} << 16;  // 1 MiB

// The least k with from * 2^k >= goal, for 0 < from <= goal.
int doublings(int from, int goal) {
  const int k =
      std::countl_zero(static_cast<unsigned>(from)) - std::countl_zero(static_cast<unsigned>(goal));
  return (from << k) < goal ? k + 1 : k;
}

}  // namespace

RelaxedBound::RelaxedBound(int target, const Costs& costs) : costs_(costs) {
  // Each table needs a step of its own.
  costs_.lookup.resize(std::min(costs.lookup.size(), static_cast<std::size_t>(target - 1)));
  cheapest_from_ = costs_.lookup;
  std::partial_sum(cheapest_from_.rbegin(), cheapest_from_.rend(), cheapest_from_.rbegin(),
                   std::ranges::min);

  finishes_.push_back({{target, 0}});
  for (int tables = 1; tables <= std::min(max_tables(), doublings(1, target)); ++tables) {
    // q - 1 lookups in one table multiply the top value by q. The product is greatest when the
    // lookups are dealt to the tables in turn.
    std::vector<Finish>& finishes = finishes_.emplace_back();
    int growth = 1 << tables;
    for (int lookups = tables; finishes.empty() || finishes.back().start > 1; ++lookups) {
      const int start = (target + growth - 1) / growth;
      if (finishes.empty() || start < finishes.back().start) finishes.push_back({start, lookups});
      const int factor = lookups / tables + 1;
      growth = growth / factor * (factor + 1);
    }
  }
}

// Parts 1 and 2, up to `goal`. Every number of lookups is a candidate: squarings may beat the
// table, because they can double.
double RelaxedBound::climb(const Outline& outline, int goal, double table_step) const {
  const auto by_squarings = [&](int from) {
    return from >= goal ? 0
                        : doublings(from, goal) * costs_.multiply + (goal - from) * costs_.square;
  };
  const int table = outline.largest_table;
  if (table == 0 || outline.top >= goal) return by_squarings(outline.top);
  const auto with_lookups = [&](int lookups) {
    return lookups * table_step + by_squarings(outline.top + lookups * table);
  };

  const int fitting = (goal - outline.top) / table;
  const double premium = table_step - table * costs_.square;
  if (premium <= 0) return std::min(with_lookups(fitting), with_lookups(fitting + 1));

  const double all_squarings = (goal - outline.top) * costs_.square;
  double best = by_squarings(outline.top);
  for (int lookups = 1; lookups <= fitting + 1; ++lookups) {
    if (all_squarings + lookups * premium >= best) break;
    ++work_;
    best = std::min(best, with_lookups(lookups));
  }
  return best;
}

// with_tables(), or `ceiling` if that is less.
double RelaxedBound::least(const Outline& outline, int tables, double ceiling) const {
  ++work_;
  if (tables == 0 && outline.lookups > 0) return ceiling;
  const double lookup = tables == 0 ? 0 : costs_.lookup[static_cast<std::size_t>(tables - 1)];
  const double table_step = costs_.multiply + lookup;
  const double past = outline.lookups * lookup;
  const int new_tables = tables - outline.tables;
  // With so many new tables, one lookup in each passes the target from anywhere.
  if (static_cast<std::size_t>(new_tables) >= finishes_.size()) {
    return std::min(ceiling, past + new_tables * table_step);
  }

  double best = ceiling;
  for (const Finish& finish : finishes_[static_cast<std::size_t>(new_tables)]) {
    const double fixed = past + finish.lookups * table_step;
    if (fixed >= best) break;
    ++work_;
    best = std::min(best, fixed + climb(outline, finish.start, table_step));
    if (finish.start <= outline.top) break;
  }
  return best;
}

double RelaxedBound::with_tables(const Outline& outline, int tables) const {
  return least(outline, tables, HUGE_VAL);
}

double RelaxedBound::compute(const Outline& outline) const {
  double best = HUGE_VAL;
  const int most_needed =
      std::min(outline.tables + static_cast<int>(finishes_.size()) - 1, max_tables());
  for (int tables = most_needed; tables >= outline.tables; --tables)
    best = least(outline, tables, best);
  // More tables add a step each, so they pay only while lookups grow cheaper.
  for (int tables = most_needed + 1; tables <= max_tables(); ++tables) {
    const double lookup = cheapest_from_[static_cast<std::size_t>(tables - 1)];
    if (outline.lookups * lookup + (tables - outline.tables) * (costs_.multiply + lookup) >= best)
      break;
    best = least(outline, tables, best);
  }
  return best;
}

double RelaxedBound::memoize(std::uint64_t key, const Outline& outline) {
  // Growing with use spares a short search the time to clear a large memo.
  if (2 * ++misses_ > memo_.size() && memo_.size() < max_memo_slots) {
    for (const Memo& memo : std::exchange(memo_, std::vector<Memo>(4 * memo_.size()))) {
      if (memo.key != 0) slot(memo.key) = memo;
    }
  }
  slot(key) = {key, compute(outline)};
  return slot(key).bound;
}

}  // namespace gfjit::search
