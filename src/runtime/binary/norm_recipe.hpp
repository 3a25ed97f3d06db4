// Inversion through the norm to a subfield, for degrees with the factor 2 or 3.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include "runtime/binary/plan_builder.hpp"

namespace gfjit::runtime {

// The subfield in which the descents end, and how it is inverted.
struct NormEnd {
  profile::Ending ending = profile::Ending::chain;
  int degree = 0;

  friend auto operator<=>(const NormEnd&, const NormEnd&) = default;
};

// Those that are worth pricing with this map. There are none if the degree has neither factor.
std::vector<NormEnd> norm_ends(const PlanBuilder& builder, const profile::MapCosts& map);

// Its maps have the method of `map`, and take at most `room` bytes. Nothing if they cannot, or if
// the plan cannot be predicted to take less than `ceiling_ns`.
std::optional<profile::Recipe> norm_recipe(PlanBuilder& builder, const profile::MapCosts& map,
                                           const jit::Variant& variant, const NormEnd& end,
                                           std::size_t room, double ceiling_ns = HUGE_VAL);

}  // namespace gfjit::runtime
