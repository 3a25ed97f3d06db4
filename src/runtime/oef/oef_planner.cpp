#include "runtime/oef/oef_planner.hpp"

#include <bit>
#include <stdexcept>

#include "field/oef/oef_name.hpp"
#include "profile/stored/saved_oef.hpp"
#include "runtime/calls/square_root.hpp"
#include "runtime/oef/oef_formulas.hpp"
#include "runtime/oef/oef_tuning.hpp"

namespace gfjit::runtime {

OefPlanner::OefPlanner(std::string_view field_name, const Options& options)
    : FieldPlanner(options), whole(field::parse_odd_field(field_name, options.is_quadratic)) {
  request.is_quadratic = whole.is_quadratic();
  if (request.operations.has(profile::Operation::quadratic_root))
    throw std::invalid_argument("the operation solve is only for binary fields");
}

std::string OefPlanner::name() const { return whole.name(); }
std::string OefPlanner::title() const { return whole.describe(); }

void OefPlanner::tune(std::size_t allowance, const Draft& chain) {
  decision = tune_oef(field, step, request, allowance, chain);
}

void OefPlanner::load(std::size_t /*allowance*/, std::string_view saved) {
  decision = read_saved(saved, whole, request.host_key());
  if (decision.recipe.inverse == field::InverseMethod::table &&
      field.base.bits > field::ResidueInverse::most_table_bits)
    throw std::invalid_argument("p is too large for a table of inverses");
}

std::string OefPlanner::saved() const { return write_saved(decision, whole, request.host_key()); }

std::string OefPlanner::summary() const {
  if (field.degree == 1) return "an inverse in GF(p)";
  return "a descent through the degrees " + outline_of(field.degree, decision.recipe.descents);
}

Arithmetic OefPlanner::arithmetic() const {
  return {.shape = {1, whole.words()},
          .hides_exponents = request.constant_time,
          .trace_mask = whole.traces(),
          .characteristic = field.base.p,
          .prime_field = field.base,
          .step = step};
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
  plan(tower_inversion(field.degree, recipe.descents, step), {},
       PlannedKernel::to(&Arithmetic::invert));
  all.back().backend = backend_with(recipe.inversion, recipe.inverse).copy();
  if (whole.words() == 1) all.back().bind_on_words = PlannedKernel::to(&Arithmetic::invert_word);
  plan(binary_formula(Kind::add, step), {}, PlannedKernel::to(&Arithmetic::add));
  plan(binary_formula(Kind::subtract, step), {}, PlannedKernel::to(&Arithmetic::subtract));
  plan(binary_formula(Kind::multiply, step), recipe.multiply,
       PlannedKernel::to(&Arithmetic::multiply));
  if (whole.words() == 1) all.back().bind_on_words = PlannedKernel::to(&Arithmetic::multiply_words);
  report_last();
  plan(negation_formula(step), {}, PlannedKernel::to(&Arithmetic::negate));
  plan(square_formula(step), recipe.square, PlannedKernel::to(&Arithmetic::square));
  report_last();
  for (std::size_t count = whole.words() - 1; count > 0; --count) {
    if (whole.words() <= longest_whole_ladder || std::has_single_bit(count))
      plan(frobenius_formula(static_cast<int>(count), step), recipe.multiply,
           PlannedKernel::to_ladder(count));
  }
  // This is bound last, so the kernels that find the root of unity are in place.
  plan(norm_formula(field.degree, recipe.descents, step), recipe.inversion,
       [non_square = whole.non_square()](Arithmetic& compiled, jit::Kernel& kernel) {
         compiled.norm = &kernel;
         compiled.root_of_unity = non_square;
         raise_to_odd_part(compiled, compiled.root_of_unity.data());
       });
  return all;
}

std::shared_ptr<const jit::Backend> OefPlanner::backend() const {
  jit::OefBackend made = backend_with(decision.recipe.multiply);
  made.in_lanes = lanes_variant();
  return made.copy();
}

std::optional<jit::ResidueVariant> OefPlanner::lanes_variant() const {
  const std::vector<jit::ResidueVariant> variants = jit::residue_variants(field, request.target);
  if (variants.empty()) return std::nullopt;
  return decision.recipe.lanes.value_or(variants.front());
}

}  // namespace gfjit::runtime
