// The short chains that the profiler times.
#pragma once

#include <cstddef>

#include "field/formula/formula.hpp"

namespace gfjit::profile {

// Each step takes the value so far to a conjugate of it, and multiplies the two.
class Workload {
 public:
  Workload& squaring_steps(int steps, int squarings);
  // The steps go round `tables` tables.
  Workload& map_steps(std::size_t steps, const field::MapLayout& layout, std::size_t tables);
  // With two maps and two products, of which the second map can run beside the rest.
  Workload& tripling_steps(std::size_t steps, const field::MapLayout& layout, std::size_t tables);

  // Each maps the value before the last, and so can start while the last is still being made.
  Workload& staggered_steps(std::size_t steps, const field::MapLayout& layout, std::size_t tables);

  // As a descent to a subfield: the conjugates are multiplied together beside the steps.
  Workload& gathering_steps(std::size_t steps, const field::MapLayout& layout, std::size_t tables);

  // With no conjugates, or no products.
  Workload& products(int count);
  Workload& squarings(int count);

  [[nodiscard]] const field::Formula& formula() const { return formula_; }

 private:
  field::Formula::Ref conjugate(field::Formula::Ref value, const field::MapLayout& layout,
                                std::size_t tables);

  field::Formula formula_;
  field::Formula::Ref value_ = field::Formula::input;
  std::size_t maps_ = 0;
};

}  // namespace gfjit::profile
