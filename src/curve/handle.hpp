// What the C ABI hands out for a curve.
#pragma once

#include <gfjit/curve.h>

#include "curve/curve.hpp"
#include "runtime/c_boundary.hpp"

struct gfjit_curve {
  gfjit_curve(const gfjit::curve::Parameters& parameters, const gfjit::runtime::Settings& settings)
      : field{plan_field_of(parameters, settings)},
        curve(parameters, gfjit::runtime::Backend(field.compiled), settings.constant_time) {
    field.compiled.guest_code_bytes = curve.code_bytes();
  }

  gfjit_field field;
  const gfjit::curve::Curve curve;
};
