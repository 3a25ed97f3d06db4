// What the C ABI hands out for a curve.
#pragma once

#include <gfjit/curve.h>

#include <optional>

#include "curve/group/group.hpp"
#include "curve/multiset/curve.hpp"
#include "runtime/api/c_boundary.hpp"

struct gfjit_curve {
  // The field is the one that plan_field_of gives.
  gfjit_curve(const gfjit::curve::Parameters& parameters, gfjit::runtime::CompiledField compiled);

  gfjit_field field;
  const gfjit::curve::Curve curve;
  std::optional<const gfjit::curve::Group> group;  // of a standard curve
};
