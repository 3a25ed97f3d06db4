#include "curve/group/point_formulas.hpp"

#include "curve/group/record_writer.hpp"

namespace gfjit::curve {

PointFormulas::PointFormulas(const Parameters& parameters, const field::BinaryField& field)
    : field_(field),
      a_(parameters.a[0]),
      a_plus_one_(a_ + field::Polynomial::monomial(0)),
      b_(parameters.b),
      c_(field.frobenius(b_, field.degree() - 2)),
      is_koblitz_(parameters.is_koblitz()) {}

// Where a is 0 and b is 1, it takes 7 products and 2 squarings, and one product less for Z2 = 1.
field::Formula PointFormulas::extended_sum(bool is_normalised) const {
  RecordWriter<4> writer(2);
  const auto [s1, t1, x1, z1] = writer.operand(0);
  const auto [s2, t2, x2, z2] = writer.operand(1);
  const Coordinate xx = (x1 * (is_normalised ? t2 : x2)).squared();
  const Coordinate zz = (is_normalised ? z1 : z1 * z2).squared();
  Coordinate ss = s1 * s2;
  Coordinate d = (s1 + t1) * (s2 + t2);
  const Coordinate z3 = d + ss;
  if (!a_.is_zero()) {
    const Coordinate e = t1 * t2 * field_.multiply(a_, a_);
    ss = ss + e;
    d = d + e;
  }
  const Coordinate x3 = (xx + zz) * c_;
  const Coordinate s3 = (xx * ss + zz * d) * c_;
  return writer.finish({s3, x3 * z3, x3, z3});
}

field::Formula PointFormulas::step() const {
  RecordWriter<4> writer(1);
  const auto [s, t, x, z] = writer.operand(0);
  if (is_koblitz_) return writer.finish({s.squared(), t.squared(), x.squared(), z.squared()});
  // The sum of two equal points, in which every product is a square.
  const Coordinate zz = z.squared();
  const Coordinate both = x.squared() + zz;
  const Coordinate x3 = both.squared() * c_;
  const Coordinate z3 = t.squared();
  const Coordinate s3 = (both * s.plus_multiple(t, a_) + zz * t).squared() * c_;
  return writer.finish({s3, x3 * z3, x3, z3});
}

field::Formula PointFormulas::normalise() const {
  RecordWriter<4> writer(2);
  const std::array point = writer.operand(0);
  const Coordinate inverse = writer.operand(1)[0];
  return writer.finish({point[0] * inverse.squared(), point[2] * inverse});
}

field::Formula PointFormulas::normalised_to_affine() const {
  RecordWriter<2> writer(1);
  const auto [s, t] = writer.operand(0);
  const Coordinate x = t * c_;
  return writer.finish({x, (s * c_ + x.squared()).plus_multiple(x, a_plus_one_)});
}

field::Formula PointFormulas::affine_to_normalised() const {
  RecordWriter<2> writer(1);
  const auto [x, y] = writer.operand(0);
  const field::Polynomial inverse = field_.invert(c_);
  return writer.finish({(y + x.squared()).plus_multiple(x, a_plus_one_) * inverse, x * inverse});
}

field::Formula PointFormulas::equation() const {
  RecordWriter<2> writer(1);
  const auto [x, y] = writer.operand(0);
  return writer.finish({y * (y + x) + x.squared() * (x + a_) + b_});
}

field::Formula PointFormulas::slope_divisor() const {
  RecordWriter<2> writer(2);
  const Coordinate x1 = writer.operand(0)[0];
  const Coordinate run = x1 + writer.operand(1)[0];
  return writer.finish({run + x1.unless_zero(run.is_zero())});
}

field::Formula PointFormulas::affine_sum() const {
  RecordWriter<3> writer(2);
  const auto [x1, y1, inverse] = writer.operand(0);
  const auto [x2, y2, unused] = writer.operand(1);
  const Coordinate run = x1 + x2;
  const Coordinate slope = run.is_zero().chooses(x1.squared() + y1, y1 + y2) * inverse;
  const Coordinate x3 = slope.squared() + slope + run + a_;
  const Coordinate y3 = slope * (x1 + x3) + x3 + y1;
  const Coordinate unless_opposite = run | (y1 + y2 + x1);
  // Beside O, which is all zeros, the other point is the sum of the coordinates.
  const Coordinate has_identity = (x1 | y1).is_zero() | (x2 | y2).is_zero();
  return writer.finish({has_identity.chooses(run, x3.unless_zero(unless_opposite)),
                        has_identity.chooses(y1 + y2, y3.unless_zero(unless_opposite))});
}

// Section 3.2 of Aranha et al., "Faster implementation of scalar multiplication on Koblitz curves",
// with the term for a = 1 that it leaves out. The lowering reduces a sum of products once.
field::Formula PointFormulas::lopez_dahab_sum() const {
  RecordWriter<3> writer(2);
  const auto [x1, y1, z1] = writer.operand(0);
  const auto [x2, y2, unused] = writer.operand(1);
  const Coordinate b = x1 + z1 * x2;
  const Coordinate a = y1 + z1.squared() * y2;
  const Coordinate c = b * z1;
  const Coordinate z3 = c.squared();
  const Coordinate e = c * a;
  const Coordinate x3 = (a.squared() + c * b.squared() + e).plus_multiple(z3, a_);
  const Coordinate y3 = (z3 * x2 + x3) * (e + z3) + z3.squared() * (y2 + x2);
  return writer.finish({x3, y3, z3});
}

field::Formula PointFormulas::lopez_dahab_double() const {
  RecordWriter<3> writer(1);
  const auto [x, y, z] = writer.operand(0);
  const Coordinate xx = x.squared();
  const Coordinate zz = z.squared();
  const Coordinate z3 = xx * zz;
  const Coordinate z4 = zz.squared();
  const Coordinate x3 = xx.squared() + z4;
  return writer.finish({x3, z4 * z3 + x3 * (y.squared() + z4).plus_multiple(z3, a_), z3});
}

field::Formula PointFormulas::lopez_dahab_frobenius() const {
  RecordWriter<3> writer(1);
  const auto [x, y, z] = writer.operand(0);
  return writer.finish({x.squared(), y.squared(), z.squared()});
}

field::Formula PointFormulas::lopez_dahab_to_extended() const {
  RecordWriter<3> writer(1);
  const auto [x, y, z] = writer.operand(0);
  const Coordinate t = x * z;
  return writer.finish({(y + x.squared()).plus_multiple(t, a_plus_one_), t, x, z});
}

}  // namespace gfjit::curve
