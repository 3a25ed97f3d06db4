// A curve's points and their multiples, where it has a generator G of prime order n. Points are
// affine, and numbers are big-endian bytes of any length. No call uses the heap.
#pragma once

#include <cstdint>
#include <span>

#include "curve/group/multipliers.hpp"
#include "curve/group/points.hpp"
#include "curve/scalar/byte_span.hpp"

namespace gfjit::curve {

struct Forced {
  ForcedMethods constant = {};
  ForcedMethods variable = {};
};

class Group {
 public:
  // Compiles it, and checks it. The field and the space for its tables outlive it.
  Group(const Parameters& parameters, const runtime::CompiledField& field,
        jit::BinaryBackend backend, field::TableSpace space, const Forced& forced = {},
        jit::Module module = {});

  // Each takes `constant` or `variable`. With the first, no branch or address depends on a number.
  // The points are public, and may be any on the curve.
  void multiply(Point& product, const Multipliers& by, ByteSpan k, const Point& p) const noexcept;
  void multiply_generator(Point& product, const Multipliers& by, ByteSpan k) const noexcept;
  // kG + lQ
  void multiply_both(Point& product, const Multipliers& by, ByteSpan k, ByteSpan l,
                     const Point& q) const noexcept;

  runtime::FieldExtras extras;
  const Scalars scalars;
  const PointCode code;
  const Points points;
  const Point generator;

 private:
  const MethodModel model_;

 public:
  const Multipliers constant;
  const Multipliers variable;

 private:
  void multiply_outside_subgroup(Point& product, const Multipliers& by, ByteSpan k,
                                 const Point& p) const noexcept;
};

}  // namespace gfjit::curve
