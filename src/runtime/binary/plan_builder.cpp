#include "runtime/binary/plan_builder.hpp"

#include <gfjit/gfjit.h>

#include <stdexcept>
#include <string>

#include "field/formula/interpreter.hpp"
#include "field/subfield.hpp"
#include "profile/prediction.hpp"
#include "runtime/binary/mirror.hpp"

namespace gfjit::runtime {
namespace {

using field::Formula;
using field::Polynomial;
using profile::Conjugation;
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

field::MapLayout unsplit_layout(const field::LinearMap& map, const jit::MapShape& shape,
                                int output_bits) {
  const int bits = (static_cast<int>(map.columns.size()) + 7) / 8 * 8;
  return {.method = shape.method,
          .input_bits = bits,
          .output_bits = output_bits,
          .chunk_bits = bits,
          .block_bits = shape.block_bits};
}

Formula::Table byte_table(const field::LinearMap& map, int output_bits) {
  return {map, unsplit_layout(map, {field::MapMethod::bit_matrix}, output_bits)};
}

// With n_d the norm of x in GF(2^d) and c the product of the conjugates that made it, 1/x = c/n_d.
// Each step down costs one map and one product on the critical path, since c is made beside it.
class Assembly {
 public:
  Assembly(PlanBuilder& builder, const profile::Recipe& recipe)
      : builder_(builder), problem_(builder.problem), degree_(problem_.field.degree()) {
    plan_.recipe = recipe;
  }

  Plan run() {
    const profile::Recipe& recipe = plan_.recipe;
    if (problem_.is_mirror) norm_ = enter_mirror(formula_);
    first_unclaimed_ = formula_.operations().size();
    for (const profile::Descent& descent : recipe.descents) descend(descent);
    require(recipe.chain.empty() || (degree_ > 1 && !recipe.inverts_byte),
            "it has a chain that it does not need");
    // The norm to GF(2) is 1, or else c is 0 as well.
    if (degree_ > 1 || recipe.inverts_byte) {
      const Ref inverse = recipe.inverts_byte ? invert_as_byte() : invert_by_chain();
      if (cofactor_) {
        formula_.multiply(inverse, *cofactor_, result_name());
        add_step({"multiply",
                  {},
                  result_name() + " = " + cofactor_name(degree_) + " * 1/" + norm_name(degree_),
                  "product"});
      }
    }
    if (problem_.is_mirror) {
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
    if (problem_.is_mirror) plan_.steps.back().ns += costs[1];
    plan_.predicted_ns = prediction.ns;
  }

  Ref apply(Ref a, const Formula::Table& table, std::string label) {
    return formula_.map(a, table.map, table.layout, std::move(label));
  }

  Ref conjugate(Ref a, int power, const Conjugation& by, std::string label) {
    if (!by.map) return formula_.square(a, power, std::move(label));
    return apply(a, builder_.table_for(by, degree_, power, plan_.recipe.variant), std::move(label));
  }

  // In the mirror field, y is x reversed.
  [[nodiscard]] std::string result_name() const { return problem_.is_mirror ? "1/r" : "1/a"; }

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

  Ref invert_as_byte() {
    require(degree_ == 8 && problem_.target.gfni,
            "it inverts a byte, which needs GF(2^8) and GFNI");
    const auto [to_byte, from_byte] = builder_.byte_tables();
    const std::string name = "1/" + norm_name(8);
    const Ref inverse =
        apply(formula_.invert_byte(apply(norm_, to_byte, "n8 as a byte"), name + " as a byte"),
              from_byte, name);
    add_step({"byte_inverse", {}, name + " as a byte", "gfni"});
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
      const std::string label = raised(chain_name(other), step.shift);
      std::map<int, Ref>& known = powers.at(other);
      // Squarings go on from the nearest power that an earlier step has made.
      const auto [start, from] =
          step.by.map ? *known.begin() : *std::prev(known.upper_bound(step.shift));
      if (start < step.shift)
        known[step.shift] = conjugate(from, step.shift - start, step.by, label);
      const Ref shifted = known.at(step.shift);
      const Ref plain = powers.at(step.shift).at(0);
      const std::string name = chain_name(step.sum);
      powers[step.sum][0] = step.shifted_is_late ? formula_.multiply(shifted, plain, name)
                                                 : formula_.multiply(plain, shifted, name);
      add_step({"chain",
                {{"sum", step.sum}, {"shift", step.shift}},
                chain_name(step.sum) + " = " + label + " * " + chain_name(step.shift),
                method_of(step.by)});
    }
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
  Ref norm_ = Formula::input;
  std::optional<Ref> cofactor_;
};

}  // namespace

Plan PlanBuilder::build(const profile::Recipe& recipe) { return Assembly(*this, recipe).run(); }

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
  return unsplit_layout(restricted_map(subfield_degree, power), shape, problem.field.degree());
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

std::pair<Formula::Table, Formula::Table> PlanBuilder::byte_tables() {
  if (byte_basis_.empty()) byte_basis_ = field::byte_field_basis(problem.field);
  std::vector<Polynomial> bits;
  bits.reserve(8);
  for (int i = 0; i < 8; ++i) bits.push_back(Polynomial::monomial(i));
  return {byte_table(field::map_on_span(byte_basis_, bits), 8),
          byte_table({.columns = byte_basis_}, problem.field.degree())};
}

}  // namespace gfjit::runtime
