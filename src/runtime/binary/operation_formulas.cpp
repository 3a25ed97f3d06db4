#include "runtime/binary/operation_formulas.hpp"

#include <bit>
#include <stdexcept>
#include <utility>

#include "field/field_constants.hpp"
#include "runtime/binary/mirror.hpp"

namespace gfjit::runtime {

using field::Formula;
using field::FormulaWriter;
using field::Polynomial;
using profile::LinearRecipe;

namespace {

// A sum of `length` conjugates is built from the top bit of the length down. Each step doubles the
// `terms` so far, and then perhaps adds one.
struct Doubling {
  int terms;
  bool adds_one;
  std::optional<jit::MapShape> map;
  bool is_last;
};

std::vector<Doubling> doublings_to(int length, const LinearRecipe& recipe) {
  std::vector<Doubling> steps;
  for (int bit = static_cast<int>(std::bit_width(static_cast<unsigned>(length))) - 2; bit >= 0;
       --bit) {
    steps.push_back({length >> (bit + 1), (length >> bit & 1) != 0,
                     bit < recipe.multi_squarings ? recipe.map : std::nullopt, bit == 0});
  }
  return steps;
}

}  // namespace

Formula OperationFormulas::add() const {
  FormulaWriter writer(2, parts_);
  return writer.finish(writer.add(writer.input(0), writer.input(1)));
}

Formula OperationFormulas::multiply() const {
  FormulaWriter writer(2, parts_);
  return writer.finish(writer.multiply(writer.input(0), writer.input(1)));
}

Formula OperationFormulas::square() const { return frobenius(1, std::nullopt); }

field::MapLayout OperationFormulas::layout_of(const jit::MapShape& shape) const {
  return jit::layout_of(shape, field_, {.working_bits = field_.degree()}, problem_.target);
}

Formula::Ref OperationFormulas::raise(Formula& formula, Ref a, int power,
                                      const std::optional<jit::MapShape>& map) const {
  if (power == 0) return a;
  return map ? formula.map(a, {power}, layout_of(*map)) : formula.square(a, power);
}

Formula OperationFormulas::frobenius(int power, const std::optional<jit::MapShape>& map) const {
  FormulaWriter writer(1, parts_);
  return writer.finish(writer.conjugate(writer.input(0), power, [&](Ref part) {
    return raise(writer.formula, part, power % field_.degree(), map);
  }));
}

Formula OperationFormulas::square_root(const LinearRecipe& recipe) const {
  const int power = static_cast<int>(parts_) * field_.degree() - 1;
  if (recipe.map) return frobenius(power, recipe.map);
  FormulaWriter writer(1, parts_);
  const Ref root_of_x = writer.formula.constant(field::square_root_of_x(field_));
  return writer.finish(writer.conjugate(
      writer.input(0), power, [&](Ref part) { return writer.square_root(part, root_of_x); }));
}

// Its sum is that of a^(4^i) for i up to (m - 1) / 2.
Formula OperationFormulas::half_trace(const LinearRecipe& recipe) const {
  Formula formula;
  Ref sum = Formula::input;
  for (const Doubling& step : doublings_to((field_.degree() + 1) / 2, recipe)) {
    sum = formula.add(raise(formula, sum, 2 * step.terms, step.map), sum);
    if (step.adds_one) sum = formula.add(formula.square(sum, 2), Formula::input);
  }
  return formula;
}

// With d of trace 1, the sum of c^(2^i) d^(2^j) over i < j < m is a root. It
// doubles with the help of the sums of as many conjugates of c, and of d.
Formula OperationFormulas::even_quadratic_root(const LinearRecipe& recipe) const {
  const Polynomial d = Polynomial::monomial(field::trace_bits(field_).exponents().back());
  Formula formula;
  Ref root = formula.constant({});
  Ref c_sum = Formula::input;
  Polynomial d_sum = d;
  for (const Doubling& step : doublings_to(field_.degree(), recipe)) {
    const Polynomial later = field_.frobenius(d_sum, step.terms);
    const Ref across = formula.multiply(c_sum, formula.constant(later));
    root = step.terms == 1
               ? across
               : formula.add(formula.add(root, across), raise(formula, root, step.terms, step.map));
    if (step.is_last) break;
    c_sum = formula.add(raise(formula, c_sum, step.terms, step.map), c_sum);
    d_sum += later;
    if (!step.adds_one) continue;
    d_sum = field_.square(d_sum);
    const Ref first = formula.multiply(Formula::input, formula.constant(d_sum));
    root = formula.add(formula.square(root, 1), first);
    c_sum = formula.add(formula.square(c_sum, 1), Formula::input);
    d_sum += d;
  }
  return formula;
}

Formula OperationFormulas::base_quadratic_root(const LinearRecipe& recipe) const {
  if (!recipe.map || recipe.multi_squarings > 0)
    return field_.degree() % 2 == 1 ? half_trace(recipe) : even_quadratic_root(recipe);
  Formula formula;
  formula.map(Formula::input,
              purpose_ == Purpose::use ? field::quadratic_root_map(field_)
                                       : field::LinearMap::placeholder(),
              layout_of(*recipe.map));
  return formula;
}

// (x + yu)^2 + x + yu is x^2 + x + y^2 + (y^2 + y) u. Of the two roots y, one leaves a trace of 0
// to solve for x; with the other, the half-trace misses by 1.
Formula OperationFormulas::quadratic_root(const LinearRecipe& recipe) const {
  Formula base = base_quadratic_root(recipe);
  if (parts_ == 1) return base;
  FormulaWriter writer(1, parts_);
  Formula& formula = writer.formula;
  const auto c = writer.input(0);
  const Ref y = formula.include(base, c[1]);
  const Ref rest = formula.add(formula.square(y, 1), c[0]);
  const Ref x = formula.include(base, rest);
  const Ref miss = formula.add(formula.add(formula.square(x, 1), x), rest);
  return writer.finish({x, formula.add(y, miss)});
}

Formula OperationFormulas::matrix(std::span<const std::vector<Polynomial>> images,
                                  const jit::MapShape& shape) const {
  FormulaWriter writer(1, parts_);
  const auto degree = static_cast<std::size_t>(field_.degree());
  FormulaWriter::Element sum;
  for (std::size_t from = 0; from < parts_; ++from) {
    FormulaWriter::Element image;
    for (std::size_t to = 0; to < parts_; ++to) {
      field::LinearMap block = field::LinearMap::placeholder(static_cast<int>(from * parts_ + to));
      if (purpose_ == Purpose::use) {
        block.columns.clear();
        for (const auto& column : images.subspan(from * degree, degree))
          block.columns.push_back(column[to]);
      }
      image.push_back(writer.formula.map(from, block, layout_of(shape)));
    }
    sum = from == 0 ? image : writer.add(sum, image);
  }
  return writer.finish(sum);
}

std::vector<int> OperationFormulas::frobenius_ladder(const LinearRecipe& recipe) const {
  std::vector<int> shifts;
  for (int shift = field_.degree();
       recipe.map && shift > 1 && std::ssize(shifts) < recipe.multi_squarings;)
    shifts.push_back(shift = (shift + 1) / 2);
  return shifts;
}

Formula quadratic_inversion(const Formula& base, const profile::Problem& problem) {
  FormulaWriter writer(1, 2);
  Formula& formula = writer.formula;
  const auto reflect = [&](FormulaWriter::Element element) {
    for (Formula::Ref& part : element) part = problem.is_mirror ? formula.reverse(part) : part;
    return element;
  };
  const auto a = reflect(writer.input(0));
  Formula::Ref inverse_norm = formula.include(base, writer.norm(a));
  if (problem.is_mirror)
    inverse_norm = formula.multiply(inverse_norm, formula.constant(mirror_scale(problem.field)));
  return writer.finish(reflect(writer.inverse(a, inverse_norm)));
}

}  // namespace gfjit::runtime
