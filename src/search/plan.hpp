// An Itoh-Tsujii chain for GF(2^m) and its price. With b_k = x^(2^k - 1), the inverse of x is
// b_(m-1) squared, and an addition chain for m - 1 leads there from b_1 = x.
#pragma once

#include <cstddef>
#include <vector>

namespace gfjit::search {

// In any one unit; finite and not negative.
struct Costs {
  double multiply = 0;
  double square = 0;
  // lookup[n - 1] is one lookup's cost when exactly n tables are in use. Its length is the most
  // tables that a plan may have.
  std::vector<double> lookup;

  [[nodiscard]] Costs with_at_most(std::size_t tables) const;
};

enum class Method { squarings, table };

// b_sum = (b_(sum - shift))^(2^shift) * b_shift
struct Step {
  int sum = 0;
  int shift = 0;
  Method method = Method::squarings;

  friend bool operator==(const Step&, const Step&) = default;
};

struct Plan {
  std::vector<Step> steps;  // by rising sum; empty for m = 2
  double cost = 0;          // with the final squaring
  bool optimal = false;     // proved so, under the costs
  std::size_t states_expanded = 0;
  std::size_t work = 0;  // in the unit of Limits::max_work
};

// The distinct shifts that are looked up, rising.
std::vector<int> table_shifts(const std::vector<Step>& steps);

// One step's cost in a plan that has `table_count` tables.
double step_cost(const Step& step, const Costs& costs, std::size_t table_count);
// With the final squaring.
double chain_cost(const std::vector<Step>& steps, const Costs& costs);

// Checks a chain without trusting its maker. Throws std::invalid_argument, naming the fault.
void validate_chain(const std::vector<Step>& steps, int degree, std::size_t max_tables);

}  // namespace gfjit::search
