// Affine points: their bytes as in SEC 1, their tests, and their sum. Those that take no inversion
// as an argument are for public points. None uses the heap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "curve/group/point_code.hpp"

namespace gfjit::curve {

enum class PointFault : std::uint8_t {
  none,
  length,
  form,
  range,
  off_curve,
  hybrid_bit,
  identity,
  subgroup
};

class Points {
 public:
  Points(const Parameters& parameters, const PointCode& code);

  [[nodiscard]] std::size_t coordinate_bytes() const { return code_.field.shape.bytes(); }
  // Of a point other than O.
  [[nodiscard]] std::size_t encoded_bytes(bool is_compressed) const {
    return 1 + (is_compressed ? 1 : 2) * coordinate_bytes();
  }

  // Any point on the curve, O included.
  [[nodiscard]] PointFault decode(Point& point, std::span<const std::uint8_t> bytes) const noexcept;
  // Only one of order n.
  [[nodiscard]] PointFault decode_key(Point& point,
                                      std::span<const std::uint8_t> bytes) const noexcept;
  // For a point other than O. Uncompressed, it is constant time.
  void encode(std::uint8_t* bytes, const Point& point, bool is_compressed) const noexcept;
  void write_x(std::uint8_t* bytes, const Point& point) const noexcept;

  // All ones unless it is O, in constant time.
  [[nodiscard]] Word is_finite(const Point& point) const noexcept {
    return field::mask_unless_zero(point.data(), 2 * code_.words);
  }
  // For a point other than O.
  [[nodiscard]] bool has_prime_order(const Point& point) const noexcept;
  // sum += term, which may be the sum itself. It is constant time if the inversion is.
  void add(Point& sum, const Point& term, const jit::Kernel& invert) const noexcept;

  const unsigned cofactor;  // 2 or 4

 private:
  // The low bit of y / x.
  [[nodiscard]] std::uint8_t bit_of(const Point& point) const noexcept;
  [[nodiscard]] PointFault decompress(Point& point, bool bit) const noexcept;

  const PointCode& code_;
  std::vector<Word> a_;
  std::vector<Word> b_;
};

}  // namespace gfjit::curve
