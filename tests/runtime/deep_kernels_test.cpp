// The bound on a kernel's stack, on targets that the host need not have.
#include <cmath>

#include "field/low_weight.hpp"
#include "jit/binary/lowering.hpp"
#include "jit/encoding/encoder.hpp"
#include "profile/formula_timer.hpp"
#include "runtime/request/portable_fallback.hpp"
#include "runtime/request/profile_loading.hpp"
#include "support/catch.hpp"
#include "support/kernels.hpp"
#include "support/planning.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

// The code is not sealed, so it may be for any target.
std::size_t stack_of(const field::Formula& formula, const profile::Problem& problem,
                     const jit::Variant& variant) {
  jit::Module code;
  code.add(jit::BinaryBackend(problem.field, problem.target, variant), formula);
  return code.stack_bytes();
}

TEST_CASE("the estimate's plans for the largest fields keep to the bound on every target") {
  std::mt19937_64 rng(1);
  for (const field::Polynomial& modulus :
       {field::low_weight_modulus(4096), random_dense_modulus(rng, 2500)}) {
    const field::BinaryField field(modulus);
    for (const jit::Target& target : std::span(all_targets).subspan(1)) {
      for (const std::size_t budget : {64U << 10, 4U << 20, 64U << 20}) {
        if (is_thinned_out(rng, 30)) continue;
        Planner planner(problem_for(field, target, budget, rng() % 2 == 0));
        const runtime::Plan plan = find_candidates(planner.builder, 0).plans.front();
        CAPTURE(field.degree(), describe(target), budget, plan.describe_tables());
        CHECK(stack_of(plan.formula, planner.problem, plan.recipe.variant) <= 24 << 10);
      }
    }
  }
}

TEST_CASE("a kernel that is too deep in line is made of subroutines") {
  Planner planner(problem_for(field::BinaryField(field::low_weight_modulus(1312)),
                              {jit::Isa::avx512, true, false}, 16 << 10, true));
  const profile::Problem& problem = planner.problem;
  const runtime::Plan plan =
      planner.builder.build(find_candidates(planner.builder, 0).best_chain.value());
  const jit::Program as_planned =
      jit::lower(plan.formula, problem.field, problem.target, plan.recipe.variant, nullptr);
  REQUIRE(jit::encode(as_planned, problem.target, nullptr).stack_bytes > 24 << 10);
  CHECK(stack_of(plan.formula, problem, plan.recipe.variant) <= 24 << 10);
  CHECK(
      jit::Module()
          .add(jit::BinaryBackend(problem.field, problem.target, plan.recipe.variant), plan.formula)
          .listing() != jit::listing(as_planned, problem.target));
}

TEST_CASE("a kernel past the bound is refused: it loses every race, and no plan keeps it") {
  const profile::Problem problem{field::BinaryField(field::low_weight_modulus(4096)),
                                 plainest_target};
  const jit::Variant variant = jit::VariantSpace(problem.field, problem.target).first();
  field::Formula shallow;
  shallow.square(field::Formula::input, 1);
  field::Formula deep;
  field::Formula::Ref value = field::Formula::input;
  for (int i = 0; i < 50; ++i) value = deep.square(value, 1);
  for (field::Formula::Ref kept = value; kept-- > 0;) value = deep.multiply(value, kept);

  const auto compile = [&](std::string_view) { stack_of(deep, problem, variant); };
  CHECK(runtime::try_profile(
            {}, [] { return ""; }, compile)
            .state == GFJIT_PROFILE_STALE);
  CHECK(runtime::with_portable_fallback(by_estimate(plainest_target),
                                        [&](const runtime::Options& options) {
                                          if (options.target.isa != jit::Isa::portable) compile("");
                                          return options.code_refusal;
                                        })
            .ends_with("bytes of stack, and the limit is 24576"));
  const std::vector<double> times = profile::FormulaTimer(problem).times_of(
      std::array<profile::Trial, 2>{{{deep, variant}, {shallow, variant}}});
  CHECK(std::isinf(times[0]));
  CHECK(std::isfinite(times[1]));
}

}  // namespace
}  // namespace gfjit::test
