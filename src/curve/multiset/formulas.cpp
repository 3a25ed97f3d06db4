// The map is that of Maitin-Shepard, Tibouchi and Aranha, "Elliptic Curve Multiset Hash", with
// t = z. The projective sums are those of Oliveira, Lopez, Aranha and Rodriguez-Henriquez, "Two is
// the fastest prime".
#include "curve/multiset/formulas.hpp"

#include <array>

#include "field/field_constants.hpp"
#include "field/words.hpp"

namespace gfjit::curve {
namespace {

using field::Polynomial;
using field::StagedFormula;
using field::StageWriter;
using Element = StageWriter::Element;
using Bit = StageWriter::Ref;

struct Projective {
  Element x;
  Element l;
  Element z;
};

Projective point_at(const StageWriter& f, std::size_t first) {
  return {f.input(first), f.input(first + 1), f.input(first + 2)};
}

Projective choose(StageWriter& f, Bit bit, const Projective& if_set, const Projective& otherwise) {
  return {f.select(bit, if_set.x, otherwise.x), f.select(bit, if_set.l, otherwise.l),
          f.select(bit, if_set.z, otherwise.z)};
}

struct Chord {
  Projective sum;
  Element lambdas;  // 0 where they are the same
  Element xs;       //
};

// For points that are neither O nor T, and not equal. `is_affine` says that q.z is 1.
Chord chord(StageWriter& f, const Projective& p, const Projective& q, bool is_affine) {
  const auto by_q_z = [&](const Element& a) { return is_affine ? a : f.multiply(a, q.z); };
  const Element v = f.multiply(q.x, p.z);
  const Element l_by_z = f.multiply(q.l, p.z);
  const Element a = f.add(l_by_z, by_q_z(p.l));
  const Element u = by_q_z(p.x);
  const Element b = f.square(f.add(u, v));
  const Element av = f.multiply(a, v);
  const Element au = f.multiply(a, u);
  const Element ab = by_q_z(f.multiply(a, b));
  const Element squared = f.square(f.add(av, b));
  return {
      {f.multiply(au, av), f.add(squared, f.multiply(ab, f.add(p.l, p.z))), f.multiply(ab, p.z)},
      a,
      b};
}

// For a point that is neither O nor T.
Projective tangent(StageWriter& f, const Projective& p, const StageWriter::Constant& a) {
  const Element lz = f.multiply(p.l, p.z);
  const Element zz = f.square(p.z);
  const Element ll_lz = f.add(f.square(p.l), lz);
  const Element w = f.add(ll_lz, f.times(zz, a));
  const Element x = f.square(w);
  const Element z = f.multiply(w, zz);
  const Element xz_squared = f.square(f.multiply(p.x, p.z));
  const Element crossed = f.add(xz_squared, f.multiply(w, lz));
  return {x, f.add(crossed, f.add(x, z)), z};
}

// (x, lambda) + T is (sqrt(b) / x, lambda + 1). For T itself this gives O.
Projective plus_order_2(StageWriter& f, const Projective& p, const Polynomial& root_of_b) {
  return {f.times(f.square(p.z), {root_of_b}), f.multiply(f.add(p.l, p.z), p.x),
          f.multiply(p.x, p.z)};
}

// The sum of the two affine points that are the formula's inputs, from the slope of their line.
std::array<Element, 2> third_point(StageWriter& f, const Element& slope,
                                   const StageWriter::Constant& a) {
  const Element squared = f.square(slope);
  const Element x3_x1 = f.plus(f.add(f.add(squared, slope), f.input(2)), a);
  const Element y3_x3 = f.add(f.multiply(x3_x1, slope), f.input(1));
  const Element x3 = f.add(x3_x1, f.input(0));
  return {x3, f.add(y3_x3, x3)};
}

}  // namespace

// The trace of a + bu is that of b.
Formulas::Formulas(const Parameters& curve, const field::BinaryField& field,
                   field::StageAbilities abilities)
    : curve_(curve),
      field_(field),
      abilities_(abilities),
      root_of_b_(curve.root_of_b()),
      maps_to_order_2_(field::parity_under(curve.a.back().to_words(field.words()).data(),
                                           field::trace_bits(field).words()) == 0) {}

StageWriter Formulas::writer_for(std::size_t operands) const {
  return {field_, operands, curve_.a.size(), abilities_};
}

// With d = (w^2 + w + a) / (z^2 + z + 1), the three candidates for x are zd, (z + 1) d and
// (z^2 + z) d. If v = sqrt(b) / x for the third, the others have (z + 1) v and zv. So two divisions
// serve all three, and one of them is by a short constant.
//
// y / x is a root of v^2 + x + a, and so v plus a root of v + x + a, which has the same trace.
Formulas::Image Formulas::image_of(Writer& f, const Element& w) const {
  const Writer::Constant z{Polynomial::monomial(1)};
  const Polynomial scale = Polynomial::from_exponents(std::array{2, 1, 0});
  const Element c = f.plus(f.add(f.square(w), w), curve_.a);
  Element divisor = f.times(c, {Polynomial::from_exponents(std::array{2, 1})});
  // Where c is 0 the image is T: it divides by 1, and every candidate is 0.
  if (maps_to_order_2_) divisor = f.plus_bit(divisor, f.is_zero({c}));
  const Element d = f.times(c, {field_.invert(scale)});

  const Element v3 = f.divide(field_.multiply(root_of_b_, scale), divisor);
  const Element v2 = f.times(v3, z);
  const Element x1 = f.times(d, z);
  const Element v2_x1 = f.plus(f.add(v2, x1), curve_.a);
  const Bit first_fails = f.trace(f.formula.add(v2_x1.back(), v3.back()));
  const Bit is_third = f.both(first_fails, f.trace(f.formula.add(v2_x1.back(), d.back())));
  const Bit is_second = f.formula.add(first_fails, is_third);
  const Element third = f.times(f.only_if(is_third, x1), z);
  const Element x = f.add(f.add(x1, f.only_if(is_second, d)), third);
  const Element v =
      f.add(f.only_if(f.opposite(is_third), v2), f.only_if(f.opposite(is_second), v3));

  const Element root = f.add(f.quadratic_root(f.plus(f.add(v, x), curve_.a)), v);
  // The definition's root is the one whose first part has trace 0, plus w's low bit.
  const Bit sign = f.formula.parity(w[0], Polynomial::monomial(0), "the sign");
  return {x, f.plus_bit(root, f.formula.add(f.trace(root[0]), sign))};
}

StagedFormula Formulas::map() const {
  Writer f = writer_for(1);
  const auto [x, y_over_x] = image_of(f, f.input(0));
  return f.finish({x, f.add(x, y_over_x), f.constant({Polynomial::monomial(0)})});
}

StagedFormula Formulas::affine_map() const {
  Writer f = writer_for(1);
  const auto [x, y_over_x] = image_of(f, f.input(0));
  Element y = f.multiply(y_over_x, x);
  if (maps_to_order_2_)
    y[0] =
        f.formula.add(y[0], f.formula.unless_zero(f.formula.constant(root_of_b_), f.is_zero({x})));
  return f.finish({x, y}, 2);
}

// In each exceptional case, X or Z comes out as 0.
StagedFormula Formulas::usual_image_sum() const {
  Writer f = writer_for(4);
  const Projective p = point_at(f, 0);
  const auto [x, y_over_x] = image_of(f, f.input(3));
  const Projective sum = chord(f, p, {x, f.add(x, y_over_x), {}}, true).sum;
  const Bit fails = f.formula.either(f.is_zero({sum.x}), f.is_zero({sum.z}));
  const Projective chosen = choose(f, fails, p, sum);
  return f.finish({chosen.x, chosen.l, chosen.z, {fails}});
}

StagedFormula Formulas::sum() const {
  Writer f = writer_for(6);
  const Projective p = point_at(f, 0);
  const Projective q = point_at(f, 3);
  const Chord apart = chord(f, p, q, false);
  const Bit is_double = f.is_zero({apart.lambdas, apart.xs});
  Projective sum = choose(f, is_double, tangent(f, p, curve_.a), apart.sum);
  // Where the sum is T, both formulas give 0 for Z too.
  sum.z = f.plus_bit(sum.z, f.is_zero({sum.x}));

  const Bit p_has_order_2 = f.is_zero({p.x});
  const Bit either_has = f.formula.either(p_has_order_2, f.is_zero({q.x}));
  sum = choose(f, either_has, plus_order_2(f, choose(f, p_has_order_2, q, p), root_of_b_), sum);
  sum = choose(f, f.is_zero({q.z}), p, sum);
  sum = choose(f, f.is_zero({p.z}), q, sum);
  return f.finish({sum.x, sum.l, sum.z});
}

// A chord's slope is (y1 + y2) / (x1 + x2), and a tangent's x1 + y1 / x1. The rest is the same.
StagedFormula Formulas::affine_sum() const {
  Writer f = writer_for(4);
  const Element x1 = f.input(0);
  const Element y1 = f.input(1);
  const Element x2 = f.input(2);
  const Element y2 = f.input(3);
  const Element xs = f.add(x1, x2);
  const Bit same_x = f.is_zero({xs});
  const Bit divides_by_zero = f.both(same_x, f.is_zero({x1}));
  const Element divisor = f.plus_bit(f.add(xs, f.only_if(same_x, x1)), divides_by_zero);

  const Element inverse = f.divide(Polynomial::monomial(0), divisor);
  const Element ys = f.add(y1, y2);
  const Element quotient = f.multiply(inverse, f.add(ys, f.only_if(same_x, y1)));
  const Element slope = f.add(quotient, f.only_if(same_x, x1));
  const auto [x3, y3] = third_point(f, slope, curve_.a);

  // Adding the coordinates is right where one point is O, and for T + T.
  const Bit either_is_identity = f.formula.either(f.is_zero({x1, y1}), f.is_zero({x2, y2}));
  const Bit is_plain = f.formula.either(either_is_identity, divides_by_zero);
  const Bit are_opposite = f.both(same_x, f.opposite(f.is_zero({ys})));
  const Bit is_usual = f.opposite(f.formula.either(is_plain, are_opposite));
  const auto chosen = [&](const Element& usual, const Element& plain) {
    const Element kept = f.only_if(is_usual, usual);
    return f.add(kept, f.only_if(is_plain, plain));
  };
  const Element x = chosen(x3, f.add(x1, x2));
  return f.finish({x, chosen(y3, ys)});
}

StagedFormula Formulas::usual_affine_sum() const {
  Writer f = writer_for(4);
  const Element inverse = f.divide(Polynomial::monomial(0), f.add(f.input(0), f.input(2)));
  const auto [x3, y3] =
      third_point(f, f.multiply(inverse, f.add(f.input(1), f.input(3))), curve_.a);
  return f.finish({x3, y3});
}

}  // namespace gfjit::curve
