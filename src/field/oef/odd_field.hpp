// A field of odd order as a caller sees it: an Oef, or its extension by u^2 = n. There the words of
// a + bu are those of a, then those of b.
#pragma once

#include <optional>
#include <string>

#include "field/formula/formula_writer.hpp"
#include "field/oef/oef.hpp"

namespace gfjit::field {

struct OddField {
  [[nodiscard]] bool is_quadratic() const { return !n.empty(); }
  [[nodiscard]] std::size_t words() const { return oef.words() + n.size(); }
  [[nodiscard]] std::optional<OddStep> step() const;

  // The trace to GF(p) of each element that has one word of 1, and otherwise zeros.
  [[nodiscard]] Coefficients traces() const;
  [[nodiscard]] Coefficients non_square() const;

  // As the Oef's, with ", u^2 = x + 2" for an extension.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string describe() const;

  friend bool operator==(const OddField&, const OddField&) = default;

  Oef oef;
  Coefficients n = {};  // no square; empty if there is no extension
};

// 0 is one.
bool is_square(const Oef& field, const Coefficients& a);
// The first of x, x + 1, x + 2 and so on, counting in base p. In GF(p) it is the least.
Coefficients first_non_square(const Oef& field);

}  // namespace gfjit::field
