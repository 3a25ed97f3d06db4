// The kernels of optimal extension fields, under the taint analysis.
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
                           "p=2013265921,m=4,w=11", "p=2^61-1,m=3,w=5", "p=2^64-2^32+1,m=2,w=7"}) {
    runtime::OefPlanner planner(name, {{}, profile::Effort::estimate});
    planner.tune(0, {});
    const field::Oef& oef = planner.field;
    const std::vector<profile::OefDescent>& descents = planner.decision.recipe.descents;
    const field::Formula inversion = runtime::tower_inversion(oef.degree, descents);
    for (const jit::Isa isa : {jit::Isa::sse, jit::Isa::avx2, jit::Isa::neon}) {
      const auto finding_for = [&](const field::Formula& formula, const jit::OefVariant& variant,
                                   field::InverseMethod inverse =
                                       field::InverseMethod::fixed_euclid) {
        const jit::EncodedProgram code =
            encode(lower(formula, oef, {isa}, variant, {inverse}), {isa}, nullptr);
        const Verdict verdict = analyse(&code.bytes[code.entries.front()], oef.degree, isa);
        UNSCOPED_INFO(name << ": " << verdict.instruction);
        return verdict.finding;
      };
      for (const jit::OefVariant variant :
           {jit::OefVariant{true, false, 0}, {false, true, 0}, {false, false, 1}}) {
        for (const field::Formula& formula :
             {inversion, runtime::binary_formula(Kind::multiply),
              runtime::binary_formula(Kind::add), runtime::binary_formula(Kind::subtract),
              runtime::negation_formula(), runtime::square_formula(), runtime::frobenius_formula(1),
              runtime::norm_formula(oef.degree, descents)})
          CHECK(finding_for(formula, variant) == Finding::none);
      }
      CHECK(finding_for(inversion, {}, field::InverseMethod::euclid) == Finding::secret_branch);
      CHECK(finding_for(inversion, {}, field::InverseMethod::table) == Finding::secret_address);
    }
  }
}

}  // namespace
}  // namespace gfjit::test
