// A curve in one of the builds that a benchmark times.
#pragma once

#include <gfjit/curve.h>

#include "bench/build.hpp"

namespace gfjit::bench {

struct BuiltCurve : Built<gfjit_curve> {
  BuiltCurve(const Build& maker, const std::string& name, const gfjit_options& options)
      : Built(maker, GFJIT_IN(maker, gfjit_curve_init_with), GFJIT_IN(maker, gfjit_curve_free),
              name.c_str(), &options) {}
};

}  // namespace gfjit::bench
