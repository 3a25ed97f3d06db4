#include "runtime/oef/oef_formulas.hpp"

#include <map>
#include <stdexcept>
#include <string>
#include <utility>

namespace gfjit::runtime {
namespace {

using field::Formula;

struct Tower {
  struct Cofactor {
    Formula::Ref value;
    int degree;  // of the subfield that holds it
  };

  Formula::Ref norm;
  std::vector<Cofactor> cofactors = {};
};

// b_k is the product of the first k conjugates after the element itself. Bailey and Paar start from
// the element, and conjugate at the end; this way a product of two has no root of unity left in it.
Tower descend(field::FormulaWriter& writer, int degree,
              std::span<const profile::OefDescent> descents) {
  Formula& formula = writer.formula;
  Tower tower{writer.norm(writer.input(0))};
  for (const profile::OefDescent& descent : descents) {
    if (degree % descent.index != 0) throw std::invalid_argument("a descent leads to no subfield");
    search::validate_chain(descent.chain, descent.index, descent.chain.size());
    const int lower = degree / descent.index;
    std::map<int, Formula::Ref> b{
        {1, formula.conjugate(tower.norm, lower, conjugates_name(1, degree))}};
    for (const search::Step& step : descent.chain) {
      const int other = step.sum - step.shift;
      const int power = lower * step.shift;
      const Formula::Ref shifted =
          formula.conjugate(b.at(other), power,
                            conjugates_name(other, degree) + "^(p^" + std::to_string(power) + ")");
      b[step.sum] = formula.multiply_into(degree, shifted, b.at(step.shift),
                                          conjugates_name(step.sum, degree));
    }
    tower.cofactors.push_back({b.at(descent.index - 1), degree});
    tower.norm = formula.multiply_into(lower, tower.cofactors.back().value, tower.norm,
                                       "n" + std::to_string(lower));
    degree = lower;
  }
  if (degree != 1) throw std::invalid_argument("the descents do not reach GF(p)");
  return tower;
}

field::FormulaWriter writer_of(std::string name, std::size_t operands, const MaybeStep& step) {
  field::FormulaWriter writer(operands, step ? 2 : 1, step);
  writer.formula.name = std::move(name);
  return writer;
}

}  // namespace

std::string conjugates_name(int count, int degree) {
  return "b" + std::to_string(count) + "[" + std::to_string(degree) + "]";
}

Formula binary_formula(Formula::Kind kind, const MaybeStep& step) {
  const bool multiplies = kind == Formula::Kind::multiply;
  const bool adds = kind == Formula::Kind::add;
  field::FormulaWriter writer = writer_of(multiplies ? "multiply"
                                          : adds     ? "add"
                                                     : "subtract",
                                          2, step);
  const auto a = writer.input(0);
  const auto b = writer.input(1);
  return writer.finish(multiplies ? writer.multiply(a, b)
                       : adds     ? writer.add(a, b)
                                  : writer.subtract(a, b));
}

Formula square_formula(const MaybeStep& step) {
  field::FormulaWriter writer = writer_of("square", 1, step);
  return writer.finish(writer.square(writer.input(0)));
}

Formula negation_formula(const MaybeStep& step) {
  field::FormulaWriter writer = writer_of("negate", 1, step);
  return writer.finish(writer.subtract(writer.constant({}), writer.input(0)));
}

Formula frobenius_formula(int count, const MaybeStep& step) {
  field::FormulaWriter writer = writer_of("Frobenius " + std::to_string(count), 1, step);
  return writer.finish(writer.frobenius(writer.input(0), count));
}

Formula norm_formula(int degree, std::span<const profile::OefDescent> descents,
                     const MaybeStep& step) {
  field::FormulaWriter writer = writer_of("norm", 1, step);
  return writer.finish({descend(writer, degree, descents).norm});
}

// The cofactors come together while the inverse in GF(p) is awaited.
Formula tower_inversion(int degree, std::span<const profile::OefDescent> descents,
                        const MaybeStep& step) {
  field::FormulaWriter writer = writer_of("invert", 1, step);
  Formula& formula = writer.formula;
  const Tower tower = descend(writer, degree, descents);
  std::optional<Formula::Ref> cofactor;
  for (std::size_t i = tower.cofactors.size(); i-- > 0;) {
    const auto [factor, subfield] = tower.cofactors[i];
    cofactor = !cofactor ? factor
                         : formula.multiply_into(subfield, *cofactor, factor,
                                                 formula.operations()[factor].label + " * " +
                                                     formula.operations()[*cofactor].label);
  }
  Formula::Ref inverse = formula.invert_residue(tower.norm, "1/n1");
  if (cofactor)
    inverse = formula.multiply(inverse, *cofactor, step ? "1/n" + std::to_string(degree) : "1/a");
  return writer.finish(writer.inverse(writer.input(0), inverse));
}

}  // namespace gfjit::runtime
