// plan and eval with --formula. The products in the field aes are those of FIPS 197.
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

namespace gfjit::testing {
namespace {

using test::contains;

constexpr const char* product_formula = "in a, b; out y; y = a*b";
constexpr const char* gaussian_field = "p=2^31-1,m=2,w=-1";

Arguments with_formula(const char* command, const char* field, const std::string& text,
                       Arguments rest = {}) {
  rest.insert(rest.begin(), {command, field, "--effort", "estimate", "--formula", text});
  return rest;
}

TEST_CASE("eval runs a formula on each row, in every width") {
  const char* text = "in a; uniform r; in b; sum s; out y\ny = a*r + b  # a comment\ns = 1/b";
  for (const char* bits : {"8", "16", "32", "64"}) {
    const Outcome outcome =
        run_gfjit(with_formula("eval", "aes", text, {"--bits", bits}), "57 83 53\n57 13 0\n");
    CAPTURE(bits, outcome.errors);
    CHECK(outcome.output == "ca 92\n0 fe\n");
    CHECK(outcome.status == 0);
  }
}

TEST_CASE("eval takes a formula's row from its arguments") {
  CHECK(run_gfjit(with_formula("eval", "aes", product_formula, {"57", "83"}), "1 1\n").output ==
        "c1\n");
  CHECK(run_gfjit(with_formula("eval", "aes", "out y; y = 0x57*0x83")).output == "c1\n");

  std::string names = "a0";
  std::string sum = "a0";
  Arguments row{"[1, 2]"};
  while (row.size() < 40) {
    names += ", a" + std::to_string(row.size());
    sum += " + a" + std::to_string(row.size());
    row.emplace_back("[1, 2]");
  }
  CHECK(run_gfjit(with_formula("eval", gaussian_field, "in " + names + "; out y; y = " + sum, row))
            .output == "40,80\n");
}

TEST_CASE("eval reads a formula's rows as it reads operations") {
  for (const char* input : {"57 83\n57 13", "57 83\r\n57 13\r\n", "57 83\r57 13\r",
                            "\xef\xbb\xbf{57} 0X83\n\n \t\n\t57\xc2\xa0 013 \n",
                            "x^6 + x^4 + x^2 + x + 1 83\n57 x^4 + x + 1\n"}) {
    CAPTURE(input);
    const Outcome outcome = run_gfjit(with_formula("eval", "aes", product_formula), input);
    CHECK(outcome.output == "c1\nfe\n");
    CHECK(outcome.status == 0);
  }
  CHECK(run_gfjit(with_formula("eval", gaussian_field, product_formula),
                  "2,1 3,4\n2, 1 3, 4\n[2, 1] (3 4)\n(2 1) 4*x + 3\n")
            .output == "2,11\n2,11\n2,11\n2,11\n");
  CHECK(run_gfjit(with_formula("eval", "aes", product_formula, {"--elements", "decimal"}), "87 131")
            .output == "193\n");

  Coprocess command(with_formula("eval", "aes", product_formula));
  CHECK(command.ask("57 83\n") == "c1\n");
}

TEST_CASE("a lone letter in a row is the variable of any polynomial there") {
  const Outcome outcome = run_gfjit(with_formula("eval", "aes", "in u, v, w; out y; y = u + v + w"),
                                    "a 0 1\na 0 a^2\n");
  CHECK(outcome.output == "b\n6\n");
  CHECK(outcome.errors.starts_with("gfjit: line 2: 'a' is read as the other operand's variable"));
}

TEST_CASE("a formula's base operand is one residue") {
  const char* text = "in base a; in b; uniform base r; out y; y = a*b + r";
  for (const char* bits : {"32", "64"}) {
    const Outcome outcome =
        run_gfjit(with_formula("eval", gaussian_field, text, {"--bits", bits}),
                  "3 1,2 2147483646\n2147483647 1,2 0\n3 1,2 1,0\n3 1,2 -1\n3 1,2147483647 0\n");
    CHECK(outcome.output ==
          "2,6\n"
          "error: line 2: in 'a', a residue is one decimal number below p = 2147483647, but this "
          "is '2147483647'\n"
          "error: line 3: in 'r', a residue is one decimal number below p = 2147483647, but this "
          "is '1,0'\n"
          "error: line 4: in 'r', a residue is one decimal number below p = 2147483647, but this "
          "is '-1'\n"
          "error: line 5: in 'b', the coefficient of x^1 is not below p = 2147483647\n");
    CHECK(outcome.status == 1);
  }
}

TEST_CASE("eval names each bad row and goes on") {
  const Outcome outcome = run_gfjit(with_formula("eval", "aes", product_formula, {"--bits", "8"}),
                                    "153 1\n\n1\nmul 1 2\n1 5g\n57 83\n");
  CHECK(outcome.output ==
        "error: line 1: in 'a', the operand has degree 8, but an element of GF(2^8) has degree "
        "below 8\n"
        "error: line 3: expected 2 operands, 'a b', but found 1\n"
        "error: line 4: expected 2 operands, 'a b', but found 3\n"
        "error: line 5: in 'b', 'g' at position 2 is not a hex digit\n"
        "c1\n");
  CHECK(outcome.errors == "gfjit: 4 lines failed\n");
  CHECK(outcome.status == 1);
}

TEST_CASE("plan dumps a formula in each format") {
  const auto dump = [](const Arguments& flags) {
    const Outcome outcome =
        run_gfjit(with_formula("plan", "aes", "in left, right; out y; y = left*right", flags));
    CAPTURE(outcome.errors);
    CHECK(outcome.status == 0);
    CHECK(outcome.output.ends_with('\n'));
    return outcome.output;
  };
  CHECK(contains(dump({}), "left"));
  CHECK(contains(dump({"--format", "dot"}), "digraph"));
  CHECK(dump({"--format", "asm"}) != dump({}));
  CHECK(nlohmann::json::parse(dump({"--format", "json"})).at("bits") == 64);
  CHECK(nlohmann::json::parse(dump({"--format", "json", "--bits", "8"})).at("bits") == 8);
}

TEST_CASE("a bad formula, or a flag that does not go with one, gives its cause") {
  const auto check = [](const Arguments& arguments, int status, const char* cause) {
    const Outcome outcome = run_gfjit(arguments, "1 1\n");
    CHECK(contains(outcome.errors, cause));
    CHECK(outcome.status == status);
    CHECK(outcome.output.empty());
  };
  for (const char* command : {"plan", "eval"}) {
    check(with_formula(command, "aes", "in a; out y\ny = b"), 1,
          "gfjit: in the formula, line 2, column 5: ");
    check(with_formula(command, "aes", ""), 1, "formula");
    check(with_formula(command, "16", product_formula, {"--bits", "8"}), 1, "8-bit");
    check(with_formula(command, "aes", product_formula, {"--bits", "12"}), 2, "8|16|32|64");
    check(with_formula(command, "aes", product_formula, {"--formula", product_formula}), 2,
          "--formula");
    check({command, "aes", "--bits", "8"}, 2, "--bits requires --formula");
  }
  check(with_formula("plan", "K-163", product_formula, {"--curve"}), 2, "--curve");
  check(with_formula("eval", "aes", product_formula, {"mul", "1", "2"}), 2, "expected 2 operands");
  check(with_formula("eval", "aes", product_formula, {"1", "100"}), 1, "in 'b', ");
}

}  // namespace
}  // namespace gfjit::testing
