// Inversion through the norm to a subfield, for degrees with the factor 2 or 3.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>

#include "runtime/binary/plan_builder.hpp"

namespace gfjit::runtime {

// Its maps have the method of `map`, and take at most `room` bytes. Nothing if the degree has no
// such factor, or if the plan cannot be predicted to take less than `ceiling_ns`.
std::optional<profile::Recipe> norm_recipe(PlanBuilder& builder, const profile::MapCosts& map,
                                           const jit::Variant& variant, std::size_t room,
                                           double ceiling_ns = HUGE_VAL);

}  // namespace gfjit::runtime
