// A short Weierstrass curve over a field of odd order, as in section 7 of Bailey and Paar,
// "Efficient arithmetic in finite field extensions with application in elliptic curve
// cryptography". No call is constant time, and none but the constructor uses the heap.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "curve/scalar/byte_span.hpp"
#include "runtime/init/compiled_field.hpp"

namespace gfjit::curve {

class OefCurve {
 public:
  // x and y, or X, Y and Z, one right after another.
  struct Point {
    std::array<std::uint64_t, std::size_t{3} * field::most_oef_degree> words;
    bool is_finite = false;
  };

  // The field is over an odd prime, and outlives it. Throws std::invalid_argument for a singular
  // curve.
  OefCurve(const runtime::CompiledField& field, const jit::Target& target, const std::uint64_t* a,
           const std::uint64_t* b, std::optional<bool> projective);

  // These take and give affine points.
  [[nodiscard]] bool contains(const Point& point) const noexcept;
  // Given its x, which is reduced. `sign` is that of RFC 9380 for y. False if there is no such
  // point.
  [[nodiscard]] bool find_y(Point& point, bool sign) const noexcept;
  void add(Point& sum, const Point& term) const noexcept;
  void multiply(Point& product, ByteSpan k, const Point& point) const noexcept;

  const std::size_t words;  // of a coordinate
  const bool is_projective;

 private:
  [[nodiscard]] bool is_zero(const Point& point, std::size_t part) const noexcept;
  // x^3 + ax + b
  void right_side(std::uint64_t* out, const std::uint64_t* x) const noexcept;
  void assign(Point& point, const Point& from) const noexcept;
  void add_on_line(Point& sum, const Point& term, const Point& line) const noexcept;
  void double_affine(Point& point) const noexcept;
  // In the coordinates that were chosen. The term is affine.
  void double_total(Point& total) const noexcept;
  void add_to_total(Point& total, const Point& term) const noexcept;
  void to_affine(Point& total) const noexcept;

  const runtime::Arithmetic& field_;
  std::vector<std::uint64_t> a_;
  std::vector<std::uint64_t> b_;
  jit::Module code_;
  const jit::Kernel* chord_ = nullptr;
  const jit::Kernel* tangent_ = nullptr;
  const jit::Kernel* sum_on_line_ = nullptr;
  const jit::Kernel* jacobian_double_ = nullptr;
  const jit::Kernel* jacobian_sum_ = nullptr;
};

}  // namespace gfjit::curve
