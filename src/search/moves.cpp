#include "search/moves.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

// Why the pruning is sound. Call a chain ideal if it is optimal and has the fewest steps among
// those. A bound below holds for every ideal chain, and a step is skipped only if another with the
// same addends, which is kept, leaves an ideal chain ideal. So does trading a prefix for an
// equivalent one that is no dearer. Hence some prefix of an ideal chain always survives.

namespace gfjit::search {
namespace {

// A state's hash is the sum of these over its values, tables and lookups, in whatever order.
enum class Feature : std::uint8_t { value, table, lookup };
std::uint32_t hash_of(Feature feature, int number) {
  auto bits = (static_cast<std::uint64_t>(number) * 4 + static_cast<std::uint64_t>(feature) + 1) *
              0x9e3779b97f4a7c15U;
  bits ^= bits >> 29;
  return static_cast<std::uint32_t>(bits * bits >> 32);
}

}  // namespace

MoveGenerator::MoveGenerator(int target, const Costs& costs)
    : target_(target), costs_(costs), relaxed_(target, costs) {}

void MoveGenerator::set_cost_to_beat(double cost) {
  ceiling_ = cost * (1 - tie_margin);
  cheapest_lookup_ = HUGE_VAL;
  dearest_lookup_ = 0;
  table_discount_ = 0;
  table_surcharge_ = 0;
  every_value_is_used_ = true;
  const auto price = [&](int tables) {
    return costs_.lookup[static_cast<std::size_t>(tables - 1)];
  };
  for (int tables = 1; tables <= relaxed_.max_tables(); ++tables) {
    if (relaxed_.with_tables({}, tables) >= ceiling_) continue;
    const double lookup = price(tables);
    cheapest_lookup_ = std::min(cheapest_lookup_, lookup);
    dearest_lookup_ = std::max(dearest_lookup_, lookup);

    const double table_step = costs_.multiply + lookup;
    const double most_lookups = table_step * target_ > ceiling_ ? ceiling_ / table_step : target_;
    if (tables < relaxed_.max_tables()) {
      const double surcharge = (most_lookups + 1) * (price(tables + 1) - lookup);
      table_surcharge_ = std::max(table_surcharge_, surcharge);
    }
    if (tables > 1) {
      const double discount = most_lookups * (price(tables - 1) - lookup);
      table_discount_ = std::max(table_discount_, discount);
      // Dropping a step whose sum is never used saves its cost, and loses at most the discount.
      if (discount > table_step) every_value_is_used_ = false;
    }
  }
}

// Whether the prefix has a table, and could afford no more steps than it may open tables.
bool MoveGenerator::has_tables_to_spare() const {
  const Outline& outline = prefix_.outline;
  if (outline.tables == 0) return false;
  const double spent = static_cast<double>(prefix_.values.size() - 1) * costs_.multiply +
                       prefix_.squarings * costs_.square + outline.lookups * cheapest_lookup_;
  const double cheapest_step = costs_.multiply + std::min(costs_.square, cheapest_lookup_);
  return spent + (relaxed_.max_tables() - outline.tables + 1) * cheapest_step >= ceiling_;
}

// If the steps to come added only values above v, each sum would be a multiple of their greatest
// common divisor. When the target is not, one step must add v or less.
int MoveGenerator::addend_forced_by_divisors(const Prefix& prefix, int top) const {
  int divisor = top;
  int addend = 0;
  for (auto value = prefix.values.rbegin(); target_ % divisor != 0; ++value) {
    addend = value->number;
    divisor = std::gcd(addend, divisor % addend);  // the remainder is often 0
  }
  return addend;
}

// The step with the small addend raises the top value by no more than that addend, and in a relaxed
// chain it may as well come first.
double MoveGenerator::bound_with_small_addend(const Prefix& prefix, const Outline& outline,
                                              int addend) {
  const auto after_adding = [&](int amount, int lookups, int tables) {
    return relaxed_({std::min(outline.top + amount, target_), outline.largest_table,
                     outline.tables + tables, outline.lookups + lookups});
  };
  double best = HUGE_VAL;
  if (outline.tables < relaxed_.max_tables()) {
    // Its table serves other steps too, or this one alone.
    best = std::min(after_adding(addend, 1, 0), after_adding(addend, 1, 1));
  } else if (outline.tables > 0) {
    best = after_adding(std::min(addend, outline.largest_table), 1, 0);
  }
  const double least_rest = after_adding(addend, 0, 0);
  for (const Prefix::Value& shift : prefix.values) {
    const double squarings = shift.number * costs_.square;
    if (shift.number > addend || squarings + least_rest >= best) break;
    best = std::min(best, squarings + after_adding(shift.number, 0, 0));
  }
  return costs_.multiply + best;
}

// 0 if these two addends leave no value unused.
int MoveGenerator::smallest_unused(int addend, int other_addend) const {
  for (const Prefix::Value& value : prefix_.values) {
    if (!value.used && value.number != addend && value.number != other_addend) return value.number;
  }
  return 0;
}

// Returns false if the relaxed bound alone rules the move out.
bool MoveGenerator::add_move(int sum, const Prefix::Value& shift, Method method) {
  const bool lookup = method == Method::table;
  const bool opens_table = lookup && !shift.has_table;
  const int squarings = prefix_.squarings + (lookup ? 0 : shift.number);
  Outline outline = prefix_.outline;
  outline.top = sum;
  if (lookup) ++outline.lookups;
  if (opens_table) {
    ++outline.tables;
    outline.largest_table = std::max(outline.largest_table, shift.number);
  }

  const double spent =
      static_cast<double>(prefix_.values.size()) * costs_.multiply + squarings * costs_.square;
  if (spent >= ceiling_) return false;
  double bound = spent + relaxed_(outline);
  if (bound >= ceiling_) return false;

  work_ += prefix_.values.size();  // for the scans below
  const int unused = every_value_is_used_ ? smallest_unused(shift.number, sum - shift.number) : 0;
  if (sum == target_) {
    if (unused != 0) return true;
    bound = spent + relaxed_.with_tables(outline, outline.tables);
  } else {
    int addend = addend_forced_by_divisors(prefix_, sum);
    if (unused != 0 && (addend == 0 || unused < addend)) addend = unused;
    if (addend != 0) {
      bound = std::max(bound, spent + bound_with_small_addend(prefix_, outline, addend));
    }
  }
  if (bound >= ceiling_) return true;

  const std::uint32_t hash = parent_hash_ + hash_of(Feature::value, sum) +
                             (lookup ? hash_of(Feature::lookup, 0) : 0) +
                             (opens_table ? hash_of(Feature::table, shift.number) : 0);
  moves_.push_back({{parent_, hash, static_cast<std::uint16_t>(sum),
                     static_cast<std::uint16_t>(shift.number), lookup},
                    squarings,
                    bound});
  return true;
}

void MoveGenerator::add_moves(const Prefix::Value& larger, const Prefix::Value& smaller) {
  const int sum = larger.number + smaller.number;
  // Squarings by the larger addend would only cost more.
  const double squarings = smaller.number * costs_.square;

  // A lookup in an open table changes no price, so the cheaper method wins if that is known
  // already. A spare table wins if it pays for the most that it can add to the other lookups.
  const bool has_table = larger.has_table || smaller.has_table;
  const bool reuse = has_table && squarings > cheapest_lookup_;
  const bool table_wins = reuse
                              ? squarings >= dearest_lookup_
                              : tables_to_spare_ && squarings > dearest_lookup_ + table_surcharge_;
  if (!table_wins) add_move(sum, smaller, Method::squarings);
  if (reuse && sum > hopeless_reuse_ &&
      !add_move(sum, smaller.has_table ? smaller : larger, Method::table)) {
    hopeless_reuse_ = sum;
  }

  // A new table can wait for its next use if this step is as cheap without it. Should there be no
  // next use, the chain has one table fewer, and loses at most the discount.
  if (prefix_.outline.tables == relaxed_.max_tables() || sum <= hopeless_opening_ ||
      squarings + table_discount_ <= cheapest_lookup_ || (has_table && table_discount_ == 0)) {
    return;
  }
  // Later pairs have no larger addend than this one, so no better table to open.
  if (!larger.has_table && !add_move(sum, larger, Method::table)) {
    hopeless_opening_ = sum;
  } else if (!smaller.has_table && smaller.number != larger.number) {
    add_move(sum, smaller, Method::table);
  }
}

const std::vector<Move>& MoveGenerator::expand(const Tree& tree, NodeId id,
                                               std::size_t longest_in_full) {
  ++states_expanded_;
  parent_ = id;
  parent_hash_ = tree[id].state_hash;
  prefix_.load(tree, tree[id]);
  const int top = prefix_.outline.top;
  hopeless_reuse_ = hopeless_opening_ = top;
  tables_to_spare_ = has_tables_to_spare();
  moves_.clear();

  const std::size_t length = prefix_.values.size();
  const int least_larger = length > longest_in_full ? top : top / 2 + 1;
  const auto end = prefix_.values.rend();
  work_ += length;
  for (auto larger = prefix_.values.rbegin(); larger != end && larger->number >= least_larger;
       ++larger) {
    for (auto smaller = larger; smaller != end; ++smaller) {
      const int sum = larger->number + smaller->number;
      if (sum <= top) break;
      ++work_;
      if (sum <= target_) add_moves(*larger, *smaller);
    }
  }
  return moves_;
}

}  // namespace gfjit::search
