#include <algorithm>
#include <random>
#include <stdexcept>

#include "curve/batch.hpp"
#include "curve/curve.hpp"
#include "curve/digest.hpp"

namespace gfjit::curve {
namespace {

void require_of_curve(bool holds, const char* fault) {
  if (!holds) throw std::logic_error(std::string("a curve failed its self-check: ") + fault);
}

// (lambda^2 + lambda + a) x^2 = (x^2 + sqrt(b))^2, by the field's kernels, which have been checked.
bool is_on_curve(const Curve& curve, const Word* image) {
  const runtime::Arithmetic& field = curve.arithmetic;
  runtime::ElementWords left{};
  runtime::ElementWords right{};
  field.square(left.data(), image + curve.words);
  field.add(left.data(), left.data(), image + curve.words);
  field.add(left.data(), left.data(), curve.a.data());
  field.square(right.data(), image);
  field.multiply(left.data(), left.data(), right.data());
  field.add(right.data(), right.data(), curve.root_of_b.data());
  field.square(right.data(), right.data());
  return left == right || field::mask_unless_zero(image, curve.words) == 0;
}

DigestBytes digest_of(const Curve& curve, const Record& point) {
  DigestBytes digest{};
  write_digest({digest.data(), curve.arithmetic.shape.bytes()}, curve, point.data());
  return digest;
}

}  // namespace

// The three sums share no formula, and the two maps no code.
void check_curve(const Curve& curve) {
  const std::size_t group = std::max<std::size_t>(curve.affine_map().layout().group, 2);
  std::mt19937_64 random(curve.words);
  Batch batch(curve, 1);
  Record one_by_one{};
  Record of_images{};
  runtime::ElementWords w{};
  for (std::size_t i = 0; i < 2 * group; ++i) {
    // The second is the first again, for a doubling.
    for (std::size_t k = 0; k < curve.words && i != 1; ++k) w[k] = random();
    curve.arithmetic.shape.clear_excess(w.data());
    PointWords image;
    curve.map(image.data(), w.data());
    require_of_curve(is_on_curve(curve, image.data()), "an image is not on the curve");
    curve.add(of_images.data(), image.data());
    curve.add_image(one_by_one.data(), w.data());
    batch.push(w.data());
  }
  Record together{};
  batch.drain(together.data());
  const DigestBytes expected = digest_of(curve, of_images);
  require_of_curve(
      digest_of(curve, one_by_one) == expected && digest_of(curve, together) == expected,
      "its sums disagree");
}

}  // namespace gfjit::curve
