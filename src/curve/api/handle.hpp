// What the C ABI hands out for a curve.
#pragma once

#include <gfjit/curve.h>

#include <optional>

#include "curve/curve_field.hpp"
#include "curve/group/group.hpp"
#include "curve/multiset/curve.hpp"
#include "runtime/api/c_boundary.hpp"

struct gfjit_curve {
  gfjit_curve(const gfjit::curve::Parameters& parameters, gfjit::curve::CurveField made);

  const gfjit::curve::Curve curve;
  const std::optional<gfjit::curve::Group> group;  // of a standard curve
  // Last, since it is finished only once they have their tables. Their destructors do not use it.
  const gfjit_field field;
};
