// The command on fields of odd order.
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "support/catch.hpp"

namespace gfjit::testing {
namespace {

TEST_CASE("eval computes on decimal coefficients, and a bad line says why") {
  // In GF(7)[i], with i^2 = -1.
  const Outcome outcome =
      run_gfjit({"eval", "p=7,m=2,w=-1", "--effort", "estimate"},
                "mul 1,2 3,4\ninv 0,1\ninv 0,0\nsub 1,2 3,1\nneg 1,0\nfrob 1,2 -1\npow 0,1 "
                "-7\nnorm 1,2\ninv 1\nadd 1,1 7,0\nsqrt 1,0\ntrace 1,0\nsqrt 1,2\n");
  CHECK(outcome.output ==
        "2,3\n0,6\n0,0\n5,1\n6,0\n1,5\n0,1\n5\n"
        "error: line 9: an element has 2 coefficients, joined by commas, but this one has 1\n"
        "error: line 10: in B, the coefficient of x^0 is not below p = 7\n"
        "6,0\n2\nerror: line 13: A has no square root\n");
  CHECK(outcome.status == 1);
}

TEST_CASE("eval and plan take a prime field, any modulus and a quadratic step") {
  const auto answers = [](const char* name, const char* lines) {
    return run_gfjit({"eval", name, "--effort", "estimate"}, lines).output;
  };
  CHECK(answers("GF(7)", "inv 3\ninv 0\nsqrt 2\nfrob 3 1\ntrace 5\n") == "5\n0\n4\n3\n5\n");
  CHECK(answers("GF(243)", "pow x 5\n") == "1,1,0,0,0\n");
  CHECK(answers("qm31", "sqr 0,0,1,0\ntrace 1,2,3,4\nnorm 0,0,1,0\n") ==
        "2,1,0,0\n4\n2147483645,2147483646,0,0\n");
  const auto plan_of = [](const char* name) {
    return nlohmann::json::parse(
        run_gfjit({"plan", name, "--effort", "estimate", "--format", "json"}).output);
  };
  const nlohmann::json general = plan_of("GF(27)");
  CHECK((general["modulus"] == nlohmann::json{3, 1, 0} && !general.contains("w") &&
         general["coefficients"] == nlohmann::json{"2", "2", "0", "1"}));
  CHECK(plan_of("GF(7)")["steps"].size() == 1);
  const std::string graph =
      run_gfjit({"plan", "qm31", "--effort", "estimate", "--format", "dot"}).output;
  CHECK((graph.find("label=\"a1\"") != std::string::npos &&
         graph.find("label=\"\"") == std::string::npos));
  const nlohmann::json tower = plan_of("qm31");
  CHECK((tower["n"] == nlohmann::json::array({"2", "1"}) && tower["steps"][0]["from"] == 4));
}

TEST_CASE("plan and profile describe an extension field in every format") {
  const auto shown = [](Arguments arguments) {
    arguments.insert(arguments.end(),
                     {"p=2^31-1,m=6,w=7", "--effort", "estimate", "--constant-time"});
    return run_gfjit(arguments).output;
  };
  CHECK(shown({"plan"}).starts_with("Inversion in GF((2^31-1)^6) modulo x^6 - 7"));
  CHECK(shown({"plan", "--format", "dot"}).find("1/n1") != std::string::npos);
  CHECK(shown({"plan", "--format", "asm"}).find("inverted in GF(p)") != std::string::npos);
  CHECK(shown({"profile"}).find("degrees 6 > 3 > 1") != std::string::npos);
  const nlohmann::json plan = nlohmann::json::parse(shown({"plan", "--format", "json"}));
  CHECK((plan["p"] == "2147483647" && plan["modulus"] == nlohmann::json{6, 0} &&
         plan["constant_time"] == true));
  CHECK((plan["predicted_ns"] > 0 && plan["measured_ns"].is_null() &&
         plan["steps"].back()["op"] == "multiply"));
}

TEST_CASE("oef lists fields by the names that init takes, and counts them") {
  CHECK(run_gfjit({"oef", "find", "--bits", "31", "--type", "I", "--max-order", "200"}).output ==
        "p=2^31-1,m=6,w=5\n");
  CHECK(run_gfjit({"oef", "find", "--bits", "8", "--type", "2", "--limit", "1", "--format", "json"})
            .output == R"({"name":"p=2^8+13,m=32,w=2","p":"269","m":32,"w":"2"})"
                       "\n");
  const nlohmann::json counts =
      nlohmann::json::parse(run_gfjit({"oef", "count", "--bits", "10", "--format", "json"}).output);
  CHECK((counts["below"]["primes"] == 5 && counts["below"]["type_2_by_degree"]["16"] == 3));
  CHECK(run_gfjit({"oef", "count", "--bits", "20"}).output.find("70          77         147") !=
        std::string::npos);
  CHECK(run_gfjit({"oef", "find", "--bits", "31", "--type", "1", "--max-order", "64"}).output ==
        "p=2^31-1,m=2,w=3\n");
  CHECK(run_gfjit({"oef", "count", "--bits", "65"}).status == 1);
  CHECK(run_gfjit({"oef"}).status == 2);
}

}  // namespace
}  // namespace gfjit::testing
