#include "runtime/oef/oef_planner.hpp"

#include <bit>
#include <stdexcept>

#include "field/oef/oef_name.hpp"
#include "profile/stored/saved_oef.hpp"
#include "runtime/oef/oef_formulas.hpp"
#include "runtime/oef/oef_tuning.hpp"

namespace gfjit::runtime {

OefPlanner::OefPlanner(std::string_view field_name, const Options& options)
    : FieldPlanner(options), field(field::parse_oef(field_name)) {
  if (request.is_quadratic)
    throw std::invalid_argument("the quadratic extension by u^2 + u + 1 is only for binary fields");
  if (request.operations.has(profile::Operation::square_root) ||
      request.operations.has(profile::Operation::quadratic_root))
    throw std::invalid_argument("the operations sqrt and solve are only for binary fields");
}

std::string OefPlanner::name() const { return field.name(); }
std::string OefPlanner::title() const { return field.describe(); }

void OefPlanner::tune(std::size_t allowance, const Draft& chain) {
  decision = tune_oef(field, request, allowance, chain);
}

void OefPlanner::load(std::size_t /*allowance*/, std::string_view saved) {
  decision = read_saved(saved, field, request.host_key());
  if (decision.recipe.inverse == field::InverseMethod::table &&
      field.base.bits > field::ResidueInverse::most_table_bits)
    throw std::invalid_argument("p is too large for a table of inverses");
}

std::string OefPlanner::saved() const { return write_saved(decision, field, request.host_key()); }

std::string OefPlanner::summary() const {
  return "a descent through the degrees " + outline_of(field.degree, decision.recipe.descents);
}

Arithmetic OefPlanner::arithmetic() const {
  return {.shape = {1, field.words()},
          .hides_exponents = request.constant_time,
          .characteristic = field.base.p};
}

std::vector<PlannedKernel> OefPlanner::kernels() const {
  // Up to this degree each power of Frobenius has a kernel. Beyond it, the powers of two have.
  constexpr std::size_t longest_whole_ladder = 8;
  using Kind = field::Formula::Kind;
  const profile::OefRecipe& recipe = decision.recipe;
  std::vector<PlannedKernel> all;
  const auto plan = [&](field::Formula formula, const jit::OefVariant& variant,
                        PlannedKernel::Bind bind) {
    PlannedKernel& kernel = all.emplace_back();
    kernel.formula = std::move(formula);
    kernel.backend = backend_with(variant).copy();
    kernel.bind = std::move(bind);
  };
  const auto report_last = [&] {
    all.back().reported = {all.back().formula.name, all.back().backend->describe(), 0,
                           request.operations.has(profile::Operation::multiply), true};
  };
  plan(tower_inversion(field.degree, recipe.descents), {}, PlannedKernel::to(&Arithmetic::invert));
  all.back().backend = backend_with(recipe.inversion, recipe.inverse).copy();
  plan(binary_formula(Kind::add), {}, PlannedKernel::to(&Arithmetic::add));
  plan(binary_formula(Kind::subtract), {}, PlannedKernel::to(&Arithmetic::subtract));
  plan(binary_formula(Kind::multiply), recipe.multiply, PlannedKernel::to(&Arithmetic::multiply));
  report_last();
  plan(negation_formula(), {}, PlannedKernel::to(&Arithmetic::negate));
  plan(square_formula(), recipe.square, PlannedKernel::to(&Arithmetic::square));
  report_last();
  plan(norm_formula(field.degree, recipe.descents), recipe.inversion,
       [](Arithmetic& compiled, jit::Kernel& kernel) { compiled.norm = &kernel; });
  for (std::size_t count = field.words() - 1; count > 0; --count) {
    if (field.words() <= longest_whole_ladder || std::has_single_bit(count))
      plan(frobenius_formula(static_cast<int>(count)), recipe.multiply,
           PlannedKernel::to_ladder(count));
  }
  return all;
}

std::shared_ptr<const jit::Backend> OefPlanner::backend() const {
  return backend_with(decision.recipe.multiply).copy();
}

}  // namespace gfjit::runtime
