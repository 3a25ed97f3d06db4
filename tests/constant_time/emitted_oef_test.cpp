// The kernels of fields of odd order, under the taint analysis.
#include "constant_time/taint.hpp"
#include "jit/encoding/encoder.hpp"
#include "jit/oef/oef_lowering.hpp"
#include "runtime/oef/oef_formulas.hpp"
#include "runtime/oef/oef_planner.hpp"
#include "support/catch.hpp"

namespace gfjit::test {
namespace {

TEST_CASE("an extension field's kernels are constant time, but for the two inverses that say so") {
  using Kind = field::Formula::Kind;
  for (const char* name : {"p=239,m=17,w=2", "p=257,m=4,w=3", "p=2^31-1,m=6,w=7",
                           "p=2013265921,m=4,w=11", "p=2^61-1,m=3,w=5", "p=2^64-2^32+1,m=2,w=7",
                           "goldilocks", "koalabear, x^5 + x^2 - 1", "qm31"}) {
    runtime::OefPlanner planner(name, {{}, profile::Effort::estimate});
    planner.tune(0, {});
    const field::Oef& oef = planner.field;
    const std::vector<profile::OefDescent>& descents = planner.decision.recipe.descents;
    const runtime::MaybeStep& step = planner.step;
    const field::Formula inversion = runtime::tower_inversion(oef.degree, descents, step);
    for (const jit::Isa isa : {jit::Isa::sse, jit::Isa::avx2, jit::Isa::neon}) {
      const auto finding_for = [&](const field::Formula& formula, const jit::OefVariant& variant,
                                   field::InverseMethod inverse =
                                       field::InverseMethod::fixed_euclid) {
        const jit::EncodedProgram code =
            encode(lower(formula, oef, {isa}, variant, {inverse}), {isa}, nullptr);
        const Verdict verdict = analyse(&code.bytes[code.entries.front()],
                                        static_cast<int>(planner.whole.words()), isa);
        UNSCOPED_INFO(name << ": " << verdict.instruction);
        return verdict.finding;
      };
      for (const jit::OefVariant variant :
           {jit::OefVariant{true, false, 0}, {false, true, 0}, {false, false, 1}}) {
        for (const field::Formula& formula :
             {inversion, runtime::binary_formula(Kind::multiply, step),
              runtime::binary_formula(Kind::add, step),
              runtime::binary_formula(Kind::subtract, step), runtime::negation_formula(step),
              runtime::square_formula(step), runtime::frobenius_formula(1, step),
              runtime::norm_formula(oef.degree, descents, step)})
          CHECK(finding_for(formula, variant) == Finding::none);
      }
      CHECK(finding_for(inversion, {}, field::InverseMethod::euclid) == Finding::secret_branch);
      CHECK(finding_for(inversion, {}, field::InverseMethod::table) == Finding::secret_address);
    }
  }
}

}  // namespace
}  // namespace gfjit::test
