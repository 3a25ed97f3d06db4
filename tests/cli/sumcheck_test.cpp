// The example that proves and verifies a sumcheck.
#include "cli/command.hpp"
#include "support/catch.hpp"

namespace gfjit::testing {
namespace {

Outcome run_sumcheck(const Arguments& arguments) {
  return run_on_text(GFJIT_SUMCHECK, arguments, "");
}

// Requires that the honest proof passes.
int rejected_proofs(const std::string& field, int variables) {
  const Outcome outcome = run_sumcheck({field, std::to_string(variables)});
  CAPTURE(outcome.output, outcome.errors);
  REQUIRE(outcome.status == 0);
  const std::string lead = "\nproof: accepted\ntampered proofs: ";
  const std::size_t start = outcome.output.find(lead);
  REQUIRE(start != std::string::npos);
  const int rejected = std::stoi(outcome.output.substr(start + lead.size()));
  CHECK((outcome.output.find("too small") != std::string::npos) == (rejected < 3 * variables));
  return rejected;
}

TEST_CASE("a sumcheck in a large field passes, and fails with any element changed") {
  for (const std::string field :
       {"32", "ghash", "B-233", "babybear", "goldilocks", "babybear^4", "goldilocks^2", "qm31",
        "p=2^64-2^32+1,x^3-x-1", "p=2^31-1,m=6,w=7"}) {
    for (const int variables : {1, 9}) {
      CAPTURE(field, variables);
      CHECK(rejected_proofs(field, variables) == 3 * variables);
    }
  }
}

TEST_CASE("a sumcheck in a tiny field passes, and fails with a value at 0 or 1 changed") {
  for (const std::string field : {"2", "3", "aes", "GF(3)", "GF(9)", "GF(3^5)"}) {
    CAPTURE(field);
    CHECK(rejected_proofs(field, 9) >= 2 * 9);
  }
}

TEST_CASE("the sumcheck refuses a bad field or size with its cause") {
  const std::pair<Arguments, const char*> cases[] = {{{"aes"}, "usage"},
                                                     {{"aes", "0"}, "from 1 to 24"},
                                                     {{"aes", "25"}, "from 1 to 24"},
                                                     {{"aes", "4x"}, "from 1 to 24"},
                                                     {{"x^4+1", "4"}, "reducible"}};
  for (const auto& [arguments, cause] : cases) {
    const Outcome outcome = run_sumcheck(arguments);
    CAPTURE(cause, outcome.errors);
    CHECK(outcome.status == (arguments.size() == 2 ? 1 : 2));
    CHECK(outcome.output.empty());
    CHECK(outcome.errors.find(cause) != std::string::npos);
  }
}

}  // namespace
}  // namespace gfjit::testing
