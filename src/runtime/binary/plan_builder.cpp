#include "runtime/binary/plan_builder.hpp"

#include <gfjit/gfjit.h>
#include <spdlog/fmt/fmt.h>

#include <stdexcept>
#include <string>

#include "field/formula/interpreter.hpp"
#include "field/subfield.hpp"
#include "profile/prediction.hpp"
#include "runtime/binary/mirror.hpp"
#include "runtime/binary/tower.hpp"

namespace gfjit::runtime {
namespace {

using field::Formula;
using field::Polynomial;
using profile::Conjugation;
using profile::Ending;
using Ref = Formula::Ref;

// Finding the bits that tell a larger subfield's elements apart takes too long.
constexpr int largest_restricted_degree = 320;

void require(bool holds, const char* fault) {
  if (!holds) throw std::invalid_argument(fault);
}

std::string chain_name(int index) { return "b" + std::to_string(index); }
std::string norm_name(int degree) { return "n" + std::to_string(degree); }
std::string cofactor_name(int degree) { return "c" + std::to_string(degree); }
std::string raised(const std::string& name, int power) {
  return name + "^(2^" + std::to_string(power) + ")";
}

Formula::Table unsplit_table(const field::LinearMap& map, const jit::MapShape& shape,
                             int output_bits, const jit::Target& target) {
  return {map, unsplit_layout(shape, map, output_bits, target)};
}

// With n_d the norm of x in GF(2^d) and c the product of the conjugates that made it, 1/x = c/n_d.
// Each step down costs one map and one product on the critical path, since c is made beside it.
class Assembly {
 public:
  Assembly(PlanBuilder& builder, const profile::Recipe& recipe)
      : builder_(builder), problem_(builder.problem), degree_(problem_.field.degree()) {
    plan_.recipe = recipe;
    // Division steps take any modulus alike.
    is_mirrored_ = problem_.is_mirror && plan_.algorithm() != "division_steps";
  }

  Plan run() {
    const profile::Recipe& recipe = plan_.recipe;
    if (is_mirrored_) norm_ = enter_mirror(formula_);
    first_unclaimed_ = formula_.operations().size();
    for (const profile::Descent& descent : recipe.descents) descend(descent);
    require(recipe.chain.empty() || (degree_ > 1 && recipe.ending == Ending::chain),
            "it has a chain that it does not need");
    // The norm to GF(2) is 1, or else c is 0 as well.
    if (degree_ > 1 || recipe.ending != Ending::chain) {
      const Ref inverse = recipe.ending == Ending::tower   ? invert_in_tower()
                          : recipe.ending == Ending::chain ? invert_by_chain()
                                                           : invert_by_division_steps();
      if (cofactor_) {
        formula_.multiply(inverse, *cofactor_, result_name());
        add_step({"multiply",
                  {},
                  result_name() + " = " + cofactor_name(degree_) + " * 1/" + norm_name(degree_),
                  "product"});
      }
    }
    if (is_mirrored_) {
      leave_mirror(formula_, problem_.field);
      add_step({"mirror", {}, "reverse the bits at both ends, and rescale", "product"});
    }
    check_live_values(formula_, problem_.field);
    predict();
    return std::move(plan_);
  }

 private:
  void add_step(PlanStep step) {
    plan_.steps.push_back(std::move(step));
    spans_.emplace_back(first_unclaimed_, formula_.operations().size());
    first_unclaimed_ = formula_.operations().size();
  }

  void predict() {
    const profile::Prediction prediction =
        profile::predict(formula_, plan_.recipe.variant, builder_.profile, problem_);
    const std::vector<double>& costs = prediction.operation_ns;
    for (std::size_t i = 0; i < spans_.size(); ++i) {
      for (Ref ref = spans_[i].first; ref < spans_[i].second; ++ref)
        plan_.steps[i].ns += costs[ref];
    }
    if (is_mirrored_) plan_.steps.back().ns += costs[1];
    plan_.predicted_ns = prediction.ns;
  }

  Ref apply(Ref a, const Formula::Table& table, std::string label) {
    return formula_.map(a, table.map, table.layout, std::move(label));
  }

  Ref conjugate(Ref a, int power, const Conjugation& by, std::string label) {
    if (!by.map) return formula_.square(a, power, std::move(label));
    return apply(a, builder_.table_for(by, degree_, power, plan_.recipe.variant), std::move(label));
  }

  [[nodiscard]] std::string result_name() const { return is_mirrored_ ? "1/r" : "1/a"; }

  static std::string method_of(const Conjugation& by) {
    return std::string(by.map ? field::name_of(by.map->method) : "squarings");
  }

  void descend(const profile::Descent& descent) {
    const int index = static_cast<int>(descent.size()) + 1;
    require(index == 2 || index == 3, "it descends to a subfield by an index other than 2 or 3");
    require(degree_ % index == 0, "it descends to a subfield that does not exist");
    const int lower = degree_ / index;
    PlanStep step{"norm", {{"from", degree_}, {"to", lower}}, {}, "squarings"};
    std::vector<Ref> conjugates;
    for (int power = lower; const Conjugation& by : descent) {
      conjugates.push_back(conjugate(norm_, power, by, raised(norm_name(degree_), power)));
      if (by.map) step.method = method_of(by);
      power += lower;
    }
    const auto label_of = [&](Ref value) { return formula_.operations()[value].label; };
    // Only the product of all the factors has the short name.
    const auto extend = [&](std::string& product, Ref factor, const std::string& name) {
      product += (product.empty() ? "" : " * ") + label_of(factor);
      return factor == conjugates.back() ? name : product;
    };
    std::string norm = norm_name(degree_);
    if (lower > 1) {
      for (const Ref factor : conjugates) {
        const std::string label = extend(norm, factor, norm_name(lower));
        norm_ = factor == conjugates.front() ? formula_.multiply(factor, norm_, label)
                                             : formula_.multiply(norm_, factor, label);
      }
    }
    std::string cofactor = cofactor_ ? cofactor_name(degree_) : "";
    for (const Ref factor : conjugates) {
      const std::string label =
          extend(cofactor, factor, lower > 1 ? cofactor_name(lower) : result_name());
      cofactor_ = cofactor_ ? formula_.multiply(factor, *cofactor_, label) : factor;
    }
    step.equation = lower > 1 ? norm_name(lower) + " = " + norm
                              : result_name() + " = " + cofactor + ", as n1 = 1";
    add_step(std::move(step));
    degree_ = lower;
  }

  Ref invert_in_tower() {
    require(is_tower_degree(degree_) && problem_.target.gfni,
            "it inverts in a tower, which needs GFNI and a subfield of 1, 2, 4 or 8 bytes");
    const Ref inverse = formula_.include(builder_.tower(degree_), norm_);
    const std::string name = "1/" + norm_name(degree_);
    if (degree_ == 8) {
      add_step({"byte_inverse", {}, name + " as a byte", "gfni"});
    } else {
      add_step({"tower", {{"from", degree_}}, name + " in a tower over GF(2^8)", "gfni"});
    }
    return inverse;
  }

  Ref invert_by_division_steps() {
    const field::BinaryField& field = problem_.field;
    const std::string name = "1/" + (cofactor_ ? norm_name(degree_) : "a");
    Ref inverse = 0;
    if (cofactor_) {
      require(degree_ > 1 && builder_.can_restrict_to(degree_),
              "it takes division steps in a subfield that is too large or too small");
      const jit::MapShape shape =
          plan_.recipe.descents.back().back().map.value_or(jit::MapShape{field::MapMethod::masks});
      const field::Subfield& subfield = builder_.subfield(degree_);
      const Ref own =
          apply(norm_, unsplit_table(subfield.to_own_basis, shape, degree_, problem_.target),
                norm_name(degree_) + " in a basis of its subfield");
      inverse = apply(
          formula_.invert_modulo(own, subfield.modulus, name + " in that basis"),
          unsplit_table({.columns = subfield.basis}, shape, field.degree(), problem_.target), name);
    } else {
      inverse = formula_.invert_modulo(
          norm_, problem_.is_mirror ? reciprocal(field.modulus()) : field.modulus(), name);
    }
    add_step({"division_steps",
              {{"count", 2 * degree_ - 1}},
              name + " by " + std::to_string(2 * degree_ - 1) + " division steps",
              "division_steps"});
    return inverse;
  }

  Ref invert_by_chain() {
    const std::vector<profile::ChainStep>& chain = plan_.recipe.chain;
    require(chain.size() <= GFJIT_MAX_STEPS, "the chain has more than 128 steps");
    search::validate_chain(profile::steps_of(chain), degree_, chain.size());
    // powers[k][s] is b_k^(2^s), where b_k = x^(2^k - 1).
    std::map<int, std::map<int, Ref>> powers{{1, {{0, norm_}}}};
    for (const profile::ChainStep& step : chain) {
      const int other = step.sum - step.shift;
      const bool squares = plan_.recipe.squares_early && &step == &chain.back();
      const int shift = step.shift + (squares ? 1 : 0);
      const std::string label = raised(chain_name(other), shift);
      std::map<int, Ref>& known = powers.at(other);
      // Squarings go on from the nearest power that an earlier step has made.
      const auto [start, from] =
          step.by.map ? *known.begin() : *std::prev(known.upper_bound(shift));
      if (start < shift) known[shift] = conjugate(from, shift - start, step.by, label);
      const Ref shifted = known.at(shift);
      const std::string plain_name = chain_name(step.shift) + (squares ? "^2" : "");
      std::map<int, Ref>& plains = powers.at(step.shift);
      if (squares && !plains.contains(1)) plains[1] = formula_.square(plains.at(0), 1, plain_name);
      const Ref plain = plains.at(squares ? 1 : 0);
      const std::string name = chain_name(step.sum) + (squares ? "^2" : "");
      powers[step.sum][0] = step.shifted_is_late ? formula_.multiply(shifted, plain, name)
                                                 : formula_.multiply(plain, shifted, name);
      add_step({"chain",
                {{"sum", step.sum}, {"shift", step.shift}},
                fmt::format("{} = {} * {}", name, label, plain_name),
                method_of(step.by)});
    }
    if (plan_.recipe.squares_early && !chain.empty()) return powers.rbegin()->second.at(0);
    plan_.final_squaring_ns = builder_.profile.square;
    ++first_unclaimed_;
    return formula_.square(powers.rbegin()->second.at(0), 1, "1/b1");
  }

  PlanBuilder& builder_;
  const profile::Problem& problem_;
  Plan plan_;
  Formula& formula_ = plan_.formula;
  std::vector<std::pair<Ref, Ref>> spans_;  // each step's operations
  Ref first_unclaimed_ = 0;
  int degree_;  // of the subfield that holds the norm so far
  bool is_mirrored_ = false;
  Ref norm_ = Formula::input;
  std::optional<Ref> cofactor_;
};

}  // namespace

Plan PlanBuilder::build(const profile::Recipe& recipe) { return Assembly(*this, recipe).run(); }

void PlanBuilder::simulate(Plan& plan, profile::FormulaTimer& timer) const {
  if (plan.is_simulated || !timer.can_simulate()) return;
  const double ns = timer.simulated_ns({plan.formula, plan.recipe.variant}) +
                    unsimulated_ns(plan.formula, profile, problem);
  plan.predicted_ns = std::max(ns - profile.overhead, 0.0);
  plan.is_simulated = true;
}

bool PlanBuilder::allows(const Plan& plan) const {
  return plan.formula.table_bytes() <= problem.allowance &&
         (plan.formula.is_constant_time() || !problem.constant_time);
}

bool PlanBuilder::can_restrict_to(int subfield_degree) const {
  return subfield_degree < problem.field.degree() && subfield_degree <= largest_restricted_degree;
}

Formula::Table PlanBuilder::table_for(const Conjugation& by, int subfield_degree, int power,
                                      const jit::Variant& variant) {
  return {
      by.is_restricted ? restricted_map(subfield_degree, power) : field::LinearMap{.power = power},
      layout_for(by, subfield_degree, power, variant)};
}

field::MapLayout PlanBuilder::layout_for(const Conjugation& by, int subfield_degree, int power,
                                         const jit::Variant& variant) {
  const jit::MapShape& shape = by.map.value();
  if (!by.is_restricted) return jit::layout_of(shape, problem.field, variant, problem.target);
  return unsplit_layout(shape, restricted_map(subfield_degree, power), problem.field.degree(),
                        problem.target);
}

const field::Subfield& PlanBuilder::subfield(int degree) {
  return subfields_.try_emplace(degree, problem.field, degree).first->second;
}

const field::LinearMap& PlanBuilder::restricted_map(int subfield_degree, int power) {
  const field::BinaryField& field = problem.field;
  require(can_restrict_to(subfield_degree), "it restricts a map to a subfield that is too large");
  const auto [map, is_new] = restricted_maps_.try_emplace({subfield_degree, power});
  if (is_new) {
    std::vector<Polynomial>& basis = bases_[subfield_degree];
    if (basis.empty()) basis = field::subfield_basis(field, subfield_degree);
    map->second = field::map_on_span(
        basis, field.powers(field.frobenius(basis.at(1), power), subfield_degree));
  }
  return map->second;
}

const Formula& PlanBuilder::tower(int degree) {
  const auto known = towers_.find(degree);
  if (known != towers_.end()) return known->second;
  return towers_.emplace(degree, tower_inversion(problem.field, degree, problem.target))
      .first->second;
}

}  // namespace gfjit::runtime
