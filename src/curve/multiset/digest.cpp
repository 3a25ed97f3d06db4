#include "curve/multiset/digest.hpp"

#include <algorithm>

#include "field/conversions.hpp"
#include "runtime/calls/element_calls.hpp"

namespace gfjit::curve {

void write_digest(std::span<std::uint8_t> digest, const Curve& curve, const Word* point) noexcept {
  const runtime::Arithmetic& field = curve.arithmetic;
  const Word* z = point + 2 * curve.words;
  runtime::ElementWords x;
  runtime::ElementWords lambda;
  field.invert(lambda.data(), z);
  field.multiply(x.data(), lambda.data(), point);
  field.multiply(lambda.data(), lambda.data(), point + curve.words);
  const Word has_order_2 =
      ~field::mask_unless_zero(point, curve.words) & field::mask_unless_zero(z, curve.words);
  field::to_bytes(digest, x.data(), field::ByteOrder::little_endian, field.shape);
  digest.back() |= static_cast<std::uint8_t>((lambda[0] | has_order_2) << 7);
}

// Lambda is a root of x^2 + a + b / x^2.
DigestFault read_digest(Word* point, const Curve& curve,
                        std::span<const std::uint8_t> digest) noexcept {
  const runtime::Arithmetic& field = curve.arithmetic;
  DigestBytes bytes;
  std::ranges::copy(digest, bytes.begin());
  bytes[digest.size() - 1] &= 0x7f;
  const Word low_bit = digest.back() >> 7;
  PointWords read{};
  Word* const x = read.data();
  Word* const lambda = x + curve.words;
  if (!field::from_bytes(x, {bytes.data(), digest.size()}, field::ByteOrder::little_endian,
                         field.shape))
    return DigestFault::stray_bits;

  const Word has_lambda = field::mask_unless_zero(x, curve.words) & 1;
  runtime::divide(field, lambda, curve.root_of_b.data(), x);
  field.add(lambda, lambda, x);
  field.square(lambda, lambda);
  field.add(lambda, lambda, curve.a.data());
  if ((static_cast<Word>(runtime::trace(field, lambda)) & has_lambda) != 0)
    return DigestFault::off_curve;
  field.quadratic_root(lambda, lambda);
  lambda[0] = (lambda[0] & ~Word{1}) | low_bit;
  read[2 * curve.words] = has_lambda | low_bit;
  std::copy_n(read.begin(), curve.point_words(), point);
  return DigestFault::none;
}

const char* cause_of(DigestFault fault) {
  return fault == DigestFault::stray_bits
             ? "the digest has stray bits, above the degree of its curve's field"
             : "the digest is no point of the curve";
}

}  // namespace gfjit::curve
