#include "curve/weierstrass/weierstrass_formulas.hpp"

#include <numeric>
#include <utility>

namespace gfjit::curve::weierstrass {
namespace {

using Element = field::FormulaWriter::Element;

// Small multiples are sums, which emitted code takes into the next product for nothing.
struct Writer : field::FormulaWriter {
  Writer(const runtime::Arithmetic& field, std::size_t operands)
      : FormulaWriter(operands, 3 * field.parts(), field.step),
        parts(field.parts()),
        part_words(field.shape.words() / parts) {}

  [[nodiscard]] Element coordinate(std::size_t index) const {
    Element refs(parts);
    std::iota(refs.begin(), refs.end(), index * parts);
    return refs;
  }
  Element known(const std::uint64_t* words) {
    Element refs;
    for (; refs.size() < parts; words += part_words)
      refs.push_back(formula.constant(field::Polynomial({words, part_words})));
    return refs;
  }
  Element zero() {
    Element refs(parts, formula.constant({}));
    return refs;
  }
  Element twice(const Element& a) { return add(a, a); }
  Element thrice(const Element& a) { return add(twice(a), a); }
  field::Formula point(Element first, const Element& second, const Element& third) {
    first.insert(first.end(), second.begin(), second.end());
    first.insert(first.end(), third.begin(), third.end());
    return finish(std::move(first));
  }

  std::size_t parts;
  std::size_t part_words;
  Element x1 = coordinate(0), y1 = coordinate(1), z1 = coordinate(2);
  Element x2 = coordinate(3), y2 = coordinate(4), z2 = coordinate(5);
};

}  // namespace

field::Formula chord(const runtime::Arithmetic& field) {
  Writer f(field, 2);
  const Element rise = f.subtract(f.y2, f.y1);
  return f.point(rise, f.subtract(f.x2, f.x1), f.zero());
}

field::Formula tangent(const runtime::Arithmetic& field, const std::uint64_t* a) {
  Writer f(field, 1);
  const Element rise = f.add(f.thrice(f.square(f.x1)), f.known(a));
  return f.point(rise, f.twice(f.y1), f.zero());
}

field::Formula sum_on_line(const runtime::Arithmetic& field) {
  Writer f(field, 2);
  const Element both = f.add(f.x1, f.x2);
  const Element slope = f.multiply(f.z2, f.z1);
  const Element x3 = f.subtract(f.square(slope), both);
  const Element y3 = f.subtract(f.multiply(f.subtract(f.x1, x3), slope), f.y1);
  return f.point(x3, y3, f.zero());
}

// From Cohen, Miyaji and Ono, "Efficient elliptic curve exponentiation using mixed coordinates", as
// is the next.
field::Formula jacobian_double(const runtime::Arithmetic& field, const std::uint64_t* a) {
  Writer f(field, 1);
  const Element zz = f.square(f.z1);
  const Element yy2 = f.twice(f.square(f.y1));
  const Element xx3 = f.thrice(f.square(f.x1));
  const Element slope = f.add(f.multiply(f.square(zz), f.known(a)), xx3);
  const Element s = f.twice(f.multiply(yy2, f.x1));
  const Element yyyy8 = f.twice(f.square(yy2));
  const Element x3 = f.subtract(f.square(slope), f.twice(s));
  const Element z3 = f.twice(f.multiply(f.y1, f.z1));
  return f.point(x3, f.subtract(f.multiply(f.subtract(s, x3), slope), yyyy8), z3);
}

field::Formula jacobian_mixed_sum(const runtime::Arithmetic& field) {
  Writer f(field, 2);
  const Element zz = f.square(f.z1);
  const Element zy = f.multiply(f.z1, f.y2);
  const Element run = f.subtract(f.multiply(zz, f.x2), f.x1);
  const Element rise = f.subtract(f.multiply(zz, zy), f.y1);
  const Element run2 = f.square(run);
  const Element rise2 = f.square(rise);
  const Element run3 = f.multiply(run2, run);
  const Element v = f.multiply(run2, f.x1);
  const Element z3 = f.multiply(run, f.z1);
  const Element x3 = f.subtract(f.subtract(rise2, run3), f.twice(v));
  const Element lower = f.multiply(run3, f.y1);
  return f.point(x3, f.subtract(f.multiply(f.subtract(v, x3), rise), lower), z3);
}

}  // namespace gfjit::curve::weierstrass
