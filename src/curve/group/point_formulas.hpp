// Formulas on the points of y^2 + xy = x^3 + ax^2 + b, in three kinds of coordinates.
//
// Affine: x, y. The identity O is 0, 0, which is on no curve.
// Extended: S, T, X, Z, from Pornin, "Efficient and complete formulas for binary curves". With c
//   the fourth root of b, x = cX / Z, y = cS / Z^2 + x^2 + (a + 1)x and T = XZ. O has Z = 0, and -P
//   has S + T. A normalised point is S and T alone, with Z = 1.
// Lopez-Dahab, on Koblitz curves: X, Y, Z, with x = X / Z and y = Y / Z^2.
#pragma once

#include "curve/parameters.hpp"
#include "field/binary_field.hpp"
#include "field/formula/formula.hpp"

namespace gfjit::curve {

class PointFormulas {
 public:
  using Formula = field::Formula;

  // `field` outlives it.
  PointFormulas(const Parameters& parameters, const field::BinaryField& field);

  // Extended. The sums hold for all points of odd order, with no exception.
  [[nodiscard]] Formula add() const { return extended_sum(false); }
  [[nodiscard]] Formula add_normalised() const { return extended_sum(true); }
  // By the base: tau on a Koblitz curve, and otherwise 2.
  [[nodiscard]] Formula step() const;
  // The second operand starts with 1 / Z. O gives 0, 0.
  [[nodiscard]] Formula normalise() const;
  [[nodiscard]] Formula normalised_to_affine() const;
  [[nodiscard]] Formula affine_to_normalised() const;

  // Affine, for any points.
  // It is 0 just on the curve.
  [[nodiscard]] Formula equation() const;
  [[nodiscard]] Formula slope_divisor() const;
  // The first operand has the inverse of that divisor for a third part.
  [[nodiscard]] Formula affine_sum() const;

  // Lopez-Dahab. The sum's second point is affine. It gives Z = 0 where the points are equal, and
  // then X = 0 too. Neither may be O.
  [[nodiscard]] Formula lopez_dahab_sum() const;
  [[nodiscard]] Formula lopez_dahab_double() const;
  [[nodiscard]] Formula lopez_dahab_frobenius() const;
  [[nodiscard]] Formula lopez_dahab_to_extended() const;

 private:
  [[nodiscard]] Formula extended_sum(bool is_normalised) const;

  const field::BinaryField& field_;
  field::Polynomial a_;
  field::Polynomial a_plus_one_;
  field::Polynomial b_;
  field::Polynomial c_;
  bool is_koblitz_;
};

}  // namespace gfjit::curve
