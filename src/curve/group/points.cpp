#include "curve/group/points.hpp"

#include <algorithm>

#include "field/conversions.hpp"
#include "runtime/calls/element_calls.hpp"

namespace gfjit::curve {
namespace {

// The first byte of a point. A compressed or hybrid one adds the low bit of y / x.
constexpr std::uint8_t identity_tag = 0;
constexpr std::uint8_t compressed_tag = 2;
constexpr std::uint8_t uncompressed_tag = 4;
constexpr std::uint8_t hybrid_tag = 6;

}  // namespace

Points::Points(const Parameters& parameters, const PointCode& code)
    : cofactor(parameters.subgroup.value().cofactor),
      code_(code),
      a_(parameters.a[0].to_words(static_cast<int>(code.words))),
      b_(parameters.b.to_words(static_cast<int>(code.words))) {}

PointFault Points::decode(Point& point, std::span<const std::uint8_t> bytes) const noexcept {
  point = {};
  if (bytes.empty()) return PointFault::length;
  const std::uint8_t tag = bytes[0];
  if (tag == identity_tag) return bytes.size() == 1 ? PointFault::none : PointFault::length;
  const bool is_compressed = (tag & ~1) == compressed_tag;
  const bool is_hybrid = (tag & ~1) == hybrid_tag;
  if (!is_compressed && !is_hybrid && tag != uncompressed_tag) return PointFault::form;
  if (bytes.size() != encoded_bytes(is_compressed)) return PointFault::length;
  for (std::size_t part = 0; part < (is_compressed ? 1 : 2); ++part) {
    if (!field::from_bytes(&point[part * code_.words],
                           bytes.subspan(1 + part * coordinate_bytes(), coordinate_bytes()),
                           field::ByteOrder::big_endian, code_.field.shape))
      return PointFault::range;
  }
  if (is_compressed) return decompress(point, (tag & 1) != 0);
  Point difference;
  code_.equation(difference.data(), point.data());
  if (field::mask_unless_zero(difference.data(), code_.words) != 0) return PointFault::off_curve;
  return is_hybrid && (tag & 1) != bit_of(point) ? PointFault::hybrid_bit : PointFault::none;
}

std::uint8_t Points::bit_of(const Point& point) const noexcept {
  Point ratio;
  runtime::divide(code_.field, ratio.data(), &point[code_.words], point.data());
  return ratio[0] & 1;
}

// y / x is a root of z^2 + z = x + a + b / x^2. Where x is 0 there is one y, and SEC 1 ignores the
// bit.
PointFault Points::decompress(Point& point, bool bit) const noexcept {
  const runtime::Arithmetic& field = code_.field;
  const Word* const x = point.data();
  Word* const y = &point[code_.words];
  if (field::mask_unless_zero(x, code_.words) == 0) {
    field.square_root(y, b_.data());
    return PointFault::none;
  }
  field.square(y, x);
  runtime::divide(field, y, b_.data(), y);
  field.add(y, y, x);
  field.add(y, y, a_.data());
  if (runtime::trace(field, y) != 0) return PointFault::off_curve;
  field.quadratic_root(y, y);
  y[0] = (y[0] & ~Word{1}) | Word{bit};
  field.multiply(y, y, x);
  return PointFault::none;
}

PointFault Points::decode_key(Point& point, std::span<const std::uint8_t> bytes) const noexcept {
  if (const PointFault fault = decode(point, bytes); fault != PointFault::none) return fault;
  if (is_finite(point) == 0) return PointFault::identity;
  return has_prime_order(point) ? PointFault::none : PointFault::subgroup;
}

void Points::write_x(std::uint8_t* bytes, const Point& point) const noexcept {
  field::to_bytes({bytes, coordinate_bytes()}, point.data(), field::ByteOrder::big_endian,
                  code_.field.shape);
}

void Points::encode(std::uint8_t* bytes, const Point& point, bool is_compressed) const noexcept {
  const Word* const y = &point[code_.words];
  write_x(bytes + 1, point);
  if (is_compressed) {
    bytes[0] = compressed_tag | bit_of(point);
    return;
  }
  bytes[0] = uncompressed_tag;
  field::to_bytes({bytes + 1 + coordinate_bytes(), coordinate_bytes()}, y,
                  field::ByteOrder::big_endian, code_.field.shape);
}

// The points of order n are the multiples of the cofactor. A point is a double just where x + a has
// trace 0, and then a half of it has x^2 = y + zx, for a root of z^2 + z = x + a. From Knudsen,
// "Elliptic scalar multiplication using point halving".
bool Points::has_prime_order(const Point& point) const noexcept {
  const runtime::Arithmetic& field = code_.field;
  Point value;
  Word* const z = value.data();
  field.add(z, point.data(), a_.data());
  if (runtime::trace(field, z) != 0) return false;
  if (cofactor == 2) return true;
  field.quadratic_root(z, z);
  field.multiply(z, z, point.data());
  return runtime::trace(field, z) == runtime::trace(field, &point[code_.words]);
}

void Points::add(Point& sum, const Point& term, const jit::Kernel& invert) const noexcept {
  Word* const divisor = &sum[2 * code_.words];
  code_.slope_divisor(divisor, sum.data(), term.data());
  invert(divisor, divisor);
  code_.affine_sum(sum.data(), sum.data(), term.data());
}

}  // namespace gfjit::curve
