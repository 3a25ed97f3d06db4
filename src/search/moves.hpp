// The steps by which a chain may go on and still beat a given cost.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "search/plan.hpp"
#include "search/prefix.hpp"
#include "search/relaxed_bound.hpp"

namespace gfjit::search {

// A bound and a cost that are equal on paper are summed in different orders. Without this margin,
// rounding would decide whether the many chains that tie with the best are searched.
constexpr double tie_margin = 1e-12;

struct Move {
  Node node;
  int squarings = 0;  // in the whole chain
  // On the cost of the finished chain, without the final squaring.
  double bound = 0;
};

class MoveGenerator {
 public:
  MoveGenerator(int target, const Costs& costs);

  [[nodiscard]] int target() const { return target_; }
  [[nodiscard]] double ceiling() const { return ceiling_; }
  [[nodiscard]] double root_bound() const { return relaxed_.compute({}); }
  [[nodiscard]] std::size_t states_expanded() const { return states_expanded_; }

  // From now on, only chains that cost less than this, by more than rounding, are wanted.
  void set_cost_to_beat(double cost);

  // Work is counted in turns of the inner loops, so that it bounds time and reads no clock.
  [[nodiscard]] std::size_t work() const { return work_ + relaxed_.work(); }

  // The wanted extensions of a node, valid until the next call. A chain of more values than
  // `longest_in_full` gets only the steps that add its top value, which are far fewer.
  const std::vector<Move>& expand(const Tree& tree, NodeId id,
                                  std::size_t longest_in_full = SIZE_MAX);

  // What the steps to come and all lookups cost at least, if one of those steps has an addend of
  // at most `addend`. The chain has the prefix's values, and then the outline's top value.
  double bound_with_small_addend(const Prefix& prefix, const Outline& outline, int addend);
  // The continuation of that chain must have an addend of at most this. 0 if nothing is known.
  [[nodiscard]] int addend_forced_by_divisors(const Prefix& prefix, int top) const;

 private:
  void add_moves(const Prefix::Value& larger, const Prefix::Value& smaller);
  bool add_move(int sum, const Prefix::Value& shift, Method method);
  [[nodiscard]] bool has_tables_to_spare() const;
  [[nodiscard]] int smallest_unused(int addend, int other_addend) const;

  int target_;
  Costs costs_;
  RelaxedBound relaxed_;
  std::size_t states_expanded_ = 0;
  std::size_t work_ = 0;

  // These hold for every chain under the ceiling.
  double ceiling_ = 0;
  double cheapest_lookup_ = 0;
  double dearest_lookup_ = 0;
  double table_discount_ = 0;   // the most that one more table takes off the other lookups
  double table_surcharge_ = 0;  // the most that it adds to them
  bool every_value_is_used_ = false;

  // The expansion in progress.
  NodeId parent_ = 0;
  std::uint32_t parent_hash_ = 0;
  Prefix prefix_;
  bool tables_to_spare_ = false;
  int hopeless_reuse_ = 0;    // no sum up to this pays for a lookup in an open table
  int hopeless_opening_ = 0;  // nor up to this for a new table
  std::vector<Move> moves_;
};

}  // namespace gfjit::search
