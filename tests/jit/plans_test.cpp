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

// Gives the kinds of step that were run.
std::set<std::string> check_plans(const BinaryField& field, const Processor& processor,
                                  std::size_t budget_bytes, bool constant_time,
                                  std::mt19937_64& rng) {
  std::set<std::string> ops;
  Planner planner(problem_for(field, processor.target, budget_bytes, constant_time));
  for (const runtime::Plan& plan : planner.candidates()) {
    INFO(field.modulus().to_string()
         << " on " << describe(processor) << ", budget " << budget_bytes << ": " << plan.outline()
         << (constant_time ? " in constant time; " : "; ") << plan.recipe.variant.describe());
    ProcessorKernel invert(plan.formula, planner.problem.field, processor, plan.recipe.variant);
    for (const field::Polynomial& a : sample_elements(rng, field.degree(), 3))
      REQUIRE(invert(a).to_hex() == ntl_inverse(a, field.modulus()).to_hex());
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

TEST_CASE("a norm descent ends in the byte inverse wherever there is GFNI") {
  std::mt19937_64 rng(2);
  const BinaryField field(field::parse_modulus("ghash"));
  for (const Processor& processor : processors()) {
    const std::set<std::string> ops = check_plans(field, processor, 64 << 10, true, rng);
    CHECK(ops.contains("norm"));
    CHECK(ops.contains("byte_inverse") == processor.target.gfni);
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
