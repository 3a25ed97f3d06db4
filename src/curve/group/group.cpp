#include "curve/group/group.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "curve/group/group_check.hpp"

namespace gfjit::curve {
namespace {

Integer order_of(const Parameters& parameters) {
  const field::Polynomial bits = parameters.subgroup.value().order;
  std::vector<std::uint8_t> bytes;
  for (int i = bits.degree() / 8; i >= 0; --i) bytes.push_back(bits.byte(i));
  return integer_from(bytes);
}

Point generator_of(const Parameters& parameters, std::size_t words) {
  Point point{};
  std::ranges::copy(parameters.subgroup.value().x.words(), point.begin());
  std::ranges::copy(parameters.subgroup.value().y.words(), &point[words]);
  return point;
}

}  // namespace

// What serves in constant time also serves in variable time, so it has the first call on the space.
Group::Group(const Parameters& parameters, const runtime::CompiledField& field,
             jit::BinaryBackend backend, field::TableSpace space, const Forced& forced,
             jit::Module module)
    : extras(field, std::move(backend), space, std::move(module)),
      scalars(order_of(parameters)),
      code(parameters, extras),
      points(parameters, code),
      generator(generator_of(parameters, code.words)),
      model_(code, scalars, extras),
      constant({code, scalars, generator, extras, model_}, runtime::Secrecy::secret,
               forced.constant),
      variable({code, scalars, generator, extras, model_}, runtime::Secrecy::none, forced.variable,
               &constant) {
  check_group(*this);
}

void Group::multiply(Point& product, const Multipliers& by, ByteSpan k,
                     const Point& p) const noexcept {
  if (points.is_finite(p) == 0) {
    product = {};
  } else if (points.has_prime_order(p)) {
    by.times_point(product, scalars.reduce(k), p.data());
    by.to_affine(product);
  } else {
    multiply_outside_subgroup(product, by, k, p);
  }
}

// With the cofactor h and k = qh + r, kP = q(hP) + rP, and hP is in the subgroup.
void Group::multiply_outside_subgroup(Point& product, const Multipliers& by, ByteSpan k,
                                      const Point& p) const noexcept {
  const Word remainder = k.empty() ? 0 : k.back() & (points.cofactor - 1);
  Point small_multiple{};
  Point multiple = p;
  for (Word r = 1; r < points.cofactor; ++r) {
    const Word is_wanted = ~field::mask_unless_zero(field::opaque(remainder) ^ r);
    for (std::size_t i = 0; i < 2 * code.words; ++i) small_multiple[i] |= multiple[i] & is_wanted;
    points.add(multiple, p, variable.invert);
  }
  product = {};
  if (points.is_finite(multiple) != 0) {
    const Integer rest = scalars.subtract(scalars.reduce(k), {static_cast<Limb>(remainder)});
    by.times_point(product, scalars.divide(rest, {points.cofactor}), multiple.data());
    by.to_affine(product);
  }
  points.add(product, small_multiple, by.invert);
}

void Group::multiply_generator(Point& product, const Multipliers& by, ByteSpan k) const noexcept {
  by.times_generator(product, scalars.reduce(k));
  by.to_affine(product);
}

void Group::multiply_both(Point& product, const Multipliers& by, ByteSpan k, ByteSpan l,
                          const Point& q) const noexcept {
  if (points.is_finite(q) != 0 && points.has_prime_order(q)) {
    by.times_both(product, scalars.reduce(k), scalars.reduce(l), q.data());
    return by.to_affine(product);
  }
  Point other;
  multiply(other, by, l, q);
  multiply_generator(product, by, k);
  points.add(product, other, by.invert);
}

}  // namespace gfjit::curve
