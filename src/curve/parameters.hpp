// From the text that names a binary curve to its equation, y^2 + xy = x^3 + ax^2 + b, and its
// generator.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "field/polynomial.hpp"

namespace gfjit::curve {

// The subgroup of prime order that keys lie in.
struct Subgroup {
  field::Polynomial x;  // of its generator
  field::Polynomial y;
  field::Polynomial order;  // its bits
  unsigned cofactor = 0;    // 2 or 4
};

struct Parameters {
  std::string name;                  // the same for every spelling of the curve, with no space
  field::Polynomial modulus;         // of odd degree
  std::vector<field::Polynomial> a;  // two parts, for a curve over the quadratic extension
  field::Polynomial b;               // in the base field, and not 0

  std::optional<Subgroup> subgroup = {};  // of a standard curve

  [[nodiscard]] bool is_koblitz() const {
    return a.size() == 1 && a[0].degree() <= 0 && b.degree() == 0;
  }
  // The y of the point of order 2.
  [[nodiscard]] field::Polynomial root_of_b() const;
};

// Throws field::ModulusError or std::invalid_argument, naming the cause.
Parameters parse_curve(std::string_view text);

}  // namespace gfjit::curve
