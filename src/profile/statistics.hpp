#pragma once

#include <cmath>
#include <span>
#include <utility>
#include <vector>

namespace gfjit::profile {

// Of at least one value.
double quantile(std::vector<double> values, double share);
inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

struct Line {
  double intercept = 0;
  double slope = 0;
};

// Theil and Sen's estimator, which a disturbed sample does not move. The xs are distinct, and at
// least two.
Line fit_line(std::span<const double> xs, std::span<const double> ys);

// A time, to a thousandth. More digits would be noise.
inline double rounded(double value) { return std::round(value * 1000) / 1000; }

}  // namespace gfjit::profile
