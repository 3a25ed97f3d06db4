#include "runtime/oef/oef_formulas.hpp"

#include <map>
#include <stdexcept>
#include <string>

namespace gfjit::runtime {
namespace {

using field::Formula;

struct Tower {
  struct Cofactor {
    Formula::Ref value;
    int degree;  // of the subfield that holds it
  };

  Formula::Ref norm = Formula::input;
  std::vector<Cofactor> cofactors = {};
};

// b_k is the product of the first k conjugates after the element itself. Bailey and Paar start from
// the element, and conjugate at the end; this way a product of two has no root of unity left in it.
Tower descend(Formula& formula, int degree, std::span<const profile::OefDescent> descents) {
  Tower tower;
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

}  // namespace

std::string conjugates_name(int count, int degree) {
  return "b" + std::to_string(count) + "[" + std::to_string(degree) + "]";
}

Formula binary_formula(Formula::Kind kind) {
  Formula formula(2);
  formula.name = kind == Formula::Kind::multiply ? "multiply"
                 : kind == Formula::Kind::add    ? "add"
                                                 : "subtract";
  formula.append({.kind = kind, .a = 0, .b = 1});
  return formula;
}

Formula square_formula() {
  Formula formula;
  formula.name = "square";
  formula.square(Formula::input, 1);
  return formula;
}

Formula negation_formula() {
  Formula formula;
  formula.name = "negate";
  formula.subtract(formula.constant({}), Formula::input);
  return formula;
}

Formula frobenius_formula(int count) {
  Formula formula;
  formula.name = "Frobenius " + std::to_string(count);
  formula.conjugate(Formula::input, count);
  return formula;
}

Formula norm_formula(int degree, std::span<const profile::OefDescent> descents) {
  Formula formula;
  formula.name = "norm";
  descend(formula, degree, descents);
  return formula;
}

// The cofactors come together while the inverse in GF(p) is awaited.
Formula tower_inversion(int degree, std::span<const profile::OefDescent> descents) {
  Formula formula;
  formula.name = "invert";
  const Tower tower = descend(formula, degree, descents);
  Formula::Ref cofactor = tower.cofactors.back().value;
  for (std::size_t i = tower.cofactors.size() - 1; i-- > 0;) {
    const auto [factor, subfield] = tower.cofactors[i];
    cofactor = formula.multiply_into(
        subfield, cofactor, factor,
        formula.operations()[factor].label + " * " + formula.operations()[cofactor].label);
  }
  formula.multiply(formula.invert_residue(tower.norm, "1/n1"), cofactor, "1/a");
  return formula;
}

}  // namespace gfjit::runtime
