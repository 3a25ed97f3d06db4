#include "curve/weierstrass/weierstrass_formulas.hpp"

namespace gfjit::curve::weierstrass {
namespace {

using Ref = field::Formula::Ref;

// The parts of the operands.
constexpr Ref x1 = 0;
constexpr Ref y1 = 1;
constexpr Ref z1 = 2;
constexpr Ref x2 = 3;
constexpr Ref y2 = 4;
constexpr Ref z2 = 5;

// Small multiples are sums, which emitted code takes into the next product for nothing.
struct Writer : field::Formula {
  explicit Writer(std::size_t operands) : Formula(operands, 3) {}

  Ref squared(Ref a) { return square(a, 1); }
  Ref twice(Ref a) { return add(a, a); }
  Ref thrice(Ref a) { return add(twice(a), a); }
  Formula finish(Ref first, Ref second, Ref third) {
    set_results({first, second, third});
    return *this;
  }
};

}  // namespace

field::Formula chord() {
  Writer f(2);
  const Ref rise = f.subtract(y2, y1);
  return f.finish(rise, f.subtract(x2, x1), f.constant({}));
}

field::Formula tangent(const field::Polynomial& a) {
  Writer f(1);
  const Ref rise = f.add(f.thrice(f.squared(x1)), f.constant(a));
  return f.finish(rise, f.twice(y1), f.constant({}));
}

field::Formula sum_on_line() {
  Writer f(2);
  const Ref both = f.add(x1, x2);
  const Ref slope = f.multiply(z2, z1);
  const Ref x3 = f.subtract(f.squared(slope), both);
  const Ref y3 = f.subtract(f.multiply(f.subtract(x1, x3), slope), y1);
  return f.finish(x3, y3, f.constant({}));
}

// From Cohen, Miyaji and Ono, "Efficient elliptic curve exponentiation using mixed coordinates", as
// is the next.
field::Formula jacobian_double(const field::Polynomial& a) {
  Writer f(1);
  const Ref zz = f.squared(z1);
  const Ref yy2 = f.twice(f.squared(y1));
  const Ref xx3 = f.thrice(f.squared(x1));
  const Ref slope = f.add(f.multiply(f.squared(zz), f.constant(a)), xx3);
  const Ref s = f.twice(f.multiply(yy2, x1));
  const Ref yyyy8 = f.twice(f.squared(yy2));
  const Ref x3 = f.subtract(f.squared(slope), f.twice(s));
  const Ref z3 = f.twice(f.multiply(y1, z1));
  return f.finish(x3, f.subtract(f.multiply(f.subtract(s, x3), slope), yyyy8), z3);
}

field::Formula jacobian_mixed_sum() {
  Writer f(2);
  const Ref zz = f.squared(z1);
  const Ref zy = f.multiply(z1, y2);
  const Ref run = f.subtract(f.multiply(zz, x2), x1);
  const Ref rise = f.subtract(f.multiply(zz, zy), y1);
  const Ref run2 = f.squared(run);
  const Ref rise2 = f.squared(rise);
  const Ref run3 = f.multiply(run2, run);
  const Ref v = f.multiply(run2, x1);
  const Ref z3 = f.multiply(run, z1);
  const Ref x3 = f.subtract(f.subtract(rise2, run3), f.twice(v));
  const Ref lower = f.multiply(run3, y1);
  return f.finish(x3, f.subtract(f.multiply(f.subtract(v, x3), rise), lower), z3);
}

}  // namespace gfjit::curve::weierstrass
