// The map to a curve, and sums of points. Each formula lists its record, an element at a time.
//
// A projective point is X, L, Z, with x = X / Z and lambda = x + y / x = L / Z. It is the identity
// O if Z is 0, and else the point T of order 2 if X is 0. An affine point is x, y, with 0, 0 for O.
#pragma once

#include "curve/parameters.hpp"
#include "field/formula/stage_writer.hpp"

namespace gfjit::curve {

class Formulas {
 public:
  // `curve` and `field` outlive it.
  Formulas(const Parameters& curve, const field::BinaryField& field,
           field::StageAbilities abilities = {});

  // w becomes its image, projective with Z = 1.
  [[nodiscard]] field::StagedFormula map() const;
  // P, Q become P + Q, for any projective points.
  [[nodiscard]] field::StagedFormula sum() const;
  // P, w become P plus the image of w, and 0; or in an exceptional case P, and 1.
  [[nodiscard]] field::StagedFormula usual_image_sum() const;

  // P, w become P and the image of w, both affine.
  [[nodiscard]] field::StagedFormula affine_map() const;
  // P, Q become P + Q, for any affine points.
  [[nodiscard]] field::StagedFormula affine_sum() const;
  // The same where neither is O. It divides by 0 where they have the same x.
  [[nodiscard]] field::StagedFormula usual_affine_sum() const;

 private:
  using Writer = field::StageWriter;
  using Element = Writer::Element;

  struct Image {
    Element x;
    Element y_over_x;
  };

  [[nodiscard]] Writer writer_for(std::size_t operands) const;
  [[nodiscard]] Image image_of(Writer& f, const Element& w) const;

  const Parameters& curve_;
  const field::BinaryField& field_;
  field::StageAbilities abilities_;
  field::Polynomial root_of_b_;
  bool maps_to_order_2_;
};

}  // namespace gfjit::curve
