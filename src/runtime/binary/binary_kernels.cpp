// The kernels that a binary field's decisions come to.
#include <utility>

#include "runtime/binary/binary_planner.hpp"
#include "runtime/binary/operation_formulas.hpp"
#include "runtime/binary/plan_builder.hpp"

namespace gfjit::runtime {
namespace {

field::Formula inversion_formula(const BinaryPlanner& planner) {
  const Decision& decision = planner.decision;
  if (!planner.request.is_quadratic) return decision.plan.formula;
  profile::Problem within = planner.problem;
  within.is_mirror = false;
  return quadratic_inversion(
      PlanBuilder(within, decision.profile).build(decision.plan.recipe).formula, planner.problem);
}

}  // namespace

std::vector<PlannedKernel> BinaryPlanner::kernels() const {
  using profile::Operation;
  const profile::Problem plain = plain_problem(0);
  const profile::OperationsRecipe& recipe = decision.operations;
  const OperationFormulas formulas(plain, shape().parts);
  const bool is_one_word = shape().words() == 1;
  std::vector<PlannedKernel> all(1);
  all[0].formula = inversion_formula(*this);
  all[0].formula.name = "invert";
  all[0].backend =
      jit::BinaryBackend(problem.field, request.target, decision.plan.recipe.variant).copy();
  all[0].bind = PlannedKernel::to(&Arithmetic::invert);
  if (is_one_word) all[0].bind_on_words = PlannedKernel::to(&Arithmetic::invert_word);

  // `tuned_by` is the name in the options that buys it tables and timing.
  const auto plan = [&](const std::string& name, PlannedKernel::Bind bind, field::Formula formula,
                        const jit::Variant& variant, std::optional<Operation> tuned_by) {
    PlannedKernel& kernel = all.emplace_back();
    kernel.backend = jit::BinaryBackend(field, request.target, variant).copy();
    const bool is_named = tuned_by && request.operations.has(*tuned_by);
    const bool is_product = kernel.backend->emits_code() && tuned_by == Operation::multiply;
    kernel.reported = {name, is_product ? variant.describe() : describe_tables(formula),
                       formula.table_bytes(), is_named, is_named};
    kernel.formula = std::move(formula);
    kernel.formula.name = name;
    kernel.bind = std::move(bind);
  };
  // A square root's one product is by a constant, which a subroutine would not know.
  jit::Variant for_square_root = recipe.square;
  for_square_root.inline_limit = recipe.multiply.inline_limit;
  // Beside its long runs of squarings, a root without tables gains nothing from longer code.
  jit::Variant for_root = recipe.square;
  if (!recipe[Operation::quadratic_root].map) {
    for_root.inline_limit = 0;
    for_root.reorders = false;
  }
  plan("add", PlannedKernel::to(&Arithmetic::add), formulas.add(), recipe.square, {});
  plan("multiply", PlannedKernel::to(&Arithmetic::multiply), formulas.multiply(), recipe.multiply,
       Operation::multiply);
  if (is_one_word) all.back().bind_on_words = PlannedKernel::to(&Arithmetic::multiply_words);
  plan("square", PlannedKernel::to(&Arithmetic::square), formulas.square(), recipe.square,
       Operation::multiply);
  plan("square root", PlannedKernel::to(&Arithmetic::square_root),
       formulas.square_root(recipe[Operation::square_root]), for_square_root,
       Operation::square_root);
  plan("quadratic root", PlannedKernel::to(&Arithmetic::quadratic_root),
       formulas.quadratic_root(recipe[Operation::quadratic_root]), for_root,
       Operation::quadratic_root);
  for (const int shift : formulas.frobenius_ladder(recipe[Operation::frobenius])) {
    plan("Frobenius " + std::to_string(shift),
         PlannedKernel::to_ladder(static_cast<std::size_t>(shift)),
         formulas.frobenius(shift, recipe[Operation::frobenius].map), recipe.square,
         Operation::frobenius);
  }
  return all;
}

}  // namespace gfjit::runtime
