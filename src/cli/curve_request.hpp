// Makes the curve that a command's flags ask for.
#pragma once

#include <gfjit/curve.hpp>

#include "cli/commands.hpp"

namespace gfjit::cli {

inline Curve make_curve(const FieldRequest& request) {
  if (!request.profile_path) return {request.name, request.options};
  Curve curve = Curve::from_profile_file(request.name, *request.profile_path, request.options);
  report_unused_profile(gfjit_curve_field(curve.get()), true);
  return curve;
}

}  // namespace gfjit::cli
