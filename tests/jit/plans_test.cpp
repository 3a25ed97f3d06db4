// Whole inversions as the planner makes them, on every target, against NTL.

#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "field/names/modulus.hpp"

#include "support/catch.hpp"
#include "support/ntl.hpp"
#include "support/planning.hpp"
#include "support/processors.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

using field::BinaryField;

// The kernel works in `inner`, which is the field or its mirror.
void check_inverses(const runtime::Plan& plan, const BinaryField& inner, const BinaryField& field,
                    const Processor& processor, std::mt19937_64& rng) {
  INFO(field.modulus().to_string() << " on " << describe(processor) << ": " << plan.outline()
                                   << "; " << plan.recipe.variant.describe());
  ProcessorKernel invert(plan.formula, inner, processor, plan.recipe.variant);
  for (const field::Polynomial& a : sample_elements(rng, field.degree(), 3))
    REQUIRE(invert(a).to_hex() == ntl_inverse(a, field.modulus()).to_hex());
}

// Gives the kinds of step that were run.
std::set<std::string> check_plans(const BinaryField& field, const Processor& processor,
                                  std::size_t budget_bytes, bool constant_time,
                                  std::mt19937_64& rng) {
  std::set<std::string> ops;
  Planner planner(problem_for(field, processor.target, budget_bytes, constant_time));
  for (const runtime::Plan& plan : planner.candidates()) {
    INFO("budget " << budget_bytes << (constant_time ? ", in constant time" : ""));
    check_inverses(plan, planner.problem.field, field, processor, rng);
    for (const runtime::PlanStep& step : plan.steps) ops.insert(step.op);
  }
  return ops;
}

TEST_CASE("every candidate plan inverts like NTL") {
  std::mt19937_64 rng(1);
  std::vector<BinaryField> fields;
  for (const char* name : {"2", "aes", "16", "24", "64", "127,63", "ghash", "polyval", "B-163",
                           "B-233", "233,159", "254", "256", "B-283", "B-571"}) {
    fields.emplace_back(field::parse_modulus(name));
  }
  for (const int degree : {8, 72, 131}) fields.emplace_back(random_dense_modulus(rng, degree));
  const std::vector<std::pair<std::size_t, bool>> options{
      {0, false}, {256 << 10, false}, {256 << 10, true}};

  for (const BinaryField& field : fields) {
    for (const Processor& processor : processors()) {
      for (const auto& [budget_bytes, constant_time] : options) {
        // The search is slow on long fields, so they get a sample of the options.
        if ((field.words() > 3 && rng() % options.size() != 0) || is_thinned_out(rng, 16)) continue;
        check_plans(field, processor, budget_bytes, constant_time, rng);
      }
    }
  }
}

TEST_CASE("every end of a norm inverts like NTL, and GFNI offers a tower") {
  std::mt19937_64 rng(2);
  for (const int degree : {8, 16, 24, 32, 48, 64, 96, 122, 128, 192, 213, 254, 256, 288, 512}) {
    const BinaryField field(degree % 3 == 0 ? random_dense_modulus(rng, degree)
                                            : field::low_weight_modulus(degree));
    for (const Processor& processor : processors()) {
      if (is_thinned_out(rng, 8)) continue;
      Planner planner(problem_for(field, processor.target, 1 << 20, degree % 4 == 0));
      std::set<profile::Ending> endings;
      for (const runtime::Plan& plan : planner.norm_plans(planner.profile.maps.front())) {
        check_inverses(plan, planner.problem.field, field, processor, rng);
        endings.insert(plan.recipe.ending);
      }
      INFO(degree << " on " << describe(processor));
      CHECK(endings.contains(profile::Ending::tower) == (processor.target.gfni && degree % 8 == 0));
    }
  }
}

TEST_CASE("a norm may end in division steps, in a basis of the subfield's own") {
  std::mt19937_64 rng(4);
  for (const char* name : {"6", "122", "213", "254", "128,127,126,121", "640"}) {
    const BinaryField field(field::parse_modulus(name));
    for (const Processor& processor : processors()) {
      if (is_thinned_out(rng, 8)) continue;
      Planner planner(problem_for(field, processor.target, 1 << 20));
      const profile::Conjugation by{any_of(planner.profile.maps, rng).shape};
      const runtime::Plan plan = planner.builder.build(
          {.variant = planner.profile.variant,
           .descents = {profile::Descent(field.degree() % 2 == 0 ? 1 : 2, by)},
           .ending = profile::Ending::division_steps});
      check_inverses(plan, planner.problem.field, field, processor, rng);
    }
  }
}

TEST_CASE("plans in the mirror field invert like NTL") {
  std::mt19937_64 rng(3);
  for (const char* name : {"163,160,157,156", "127,126", "128,127,126,121", "283,278,276,271"}) {
    const BinaryField field(field::parse_modulus(name));
    for (const Processor& processor : processors()) {
      if (field.degree() != 163 && is_thinned_out(rng, 8)) continue;
      for (const bool constant_time : {false, true}) {
        const std::set<std::string> ops =
            check_plans(field, processor, 128 << 10, constant_time, rng);
        CHECK(ops.contains("mirror"));
      }
    }
  }
}

}  // namespace
}  // namespace gfjit::test
