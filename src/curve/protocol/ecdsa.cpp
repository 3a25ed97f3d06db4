#include "curve/protocol/ecdsa.hpp"

#include "curve/protocol/nonces.hpp"
#include "curve/protocol/secrets.hpp"

namespace gfjit::curve {
namespace {

Integer scalar_of_digest(const Scalars& scalars, ByteSpan digest) {
  return scalars.reduce_once(scalars.leading_bits(digest));
}

// O gives 0, which is no r.
Integer scalar_of_x(const Group& group, const Multipliers& by, Point& extended) {
  by.to_affine(extended);
  std::array<std::uint8_t, most_coordinate_words * sizeof(Word)> x;
  group.points.write_x(x.data(), extended);
  return group.scalars.reduce(ByteSpan(x.data(), group.points.coordinate_bytes()));
}

}  // namespace

Signature sign_with_nonce(const Group& group, const Integer& key, const Integer& nonce,
                          ByteSpan digest) noexcept {
  const Scalars& scalars = group.scalars;
  Point point;
  group.constant.times_generator(point, nonce);
  const Integer r = scalar_of_x(group, group.constant, point);
  const Integer sum = scalars.add(scalar_of_digest(scalars, digest), scalars.multiply(r, key));
  return {r, scalars.divide(sum, nonce)};
}

Signature sign(const Group& group, const Integer& key, Sha sha, ByteSpan digest) noexcept {
  const Integers& integers = group.scalars.integers;
  for (Nonces nonces(group.scalars, sha, key, scalar_of_digest(group.scalars, digest));;) {
    const Signature made = sign_with_nonce(group, key, nonces.next(), digest);
    if (reveal(integers.is_nonzero(made.r) & integers.is_nonzero(made.s))) return made;
  }
}

bool verify(const Group& group, const Point& key, ByteSpan digest,
            const Signature& signature) noexcept {
  const Scalars& scalars = group.scalars;
  const Scalars::Factor inverse = scalars.prepare(scalars.divide({1}, signature.s));
  Point point;
  group.variable.times_both(point, scalars.times(scalar_of_digest(scalars, digest), inverse),
                            scalars.times(signature.r, inverse), key.data());
  return scalar_of_x(group, group.variable, point) == signature.r;
}

}  // namespace gfjit::curve
