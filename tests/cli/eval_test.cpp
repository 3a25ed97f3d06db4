// The expected values are from PARI/GP.
#include <unistd.h>

#include "cli/command.hpp"
#include "cli/line_reader.hpp"
#include "support/catch.hpp"

namespace gfjit::testing {
namespace {

Arguments eval(const char* field, Arguments operation = {}) {
  operation.insert(operation.begin(), {"eval", field, "--effort", "estimate"});
  return operation;
}

TEST_CASE("eval prints an inverse as bare lower-case hex") {
  const struct {
    const char* field;
    std::string operand;
    const char* inverse;
  } cases[] = {
      {"2,1,0", "2", "3"},
      {"aes", "53", "ca"},
      {"aes", "0X00CA", "53"},
      {"aes", "8d", "2"},
      {"233,74", "0", "0"},
      {"233,74", "1" + std::string(58, 'f'), "18000000000000000000000000000000000000003"},
      {"128,7,2,1", std::string(32, 'F'), "fe08629e8e4b766afc10c53d1c96eca8"},
      {"239,158", "7" + std::string(59, 'f'), "600000000000000000003"},
  };
  for (const auto& [field, operand, inverse] : cases) {
    const Outcome outcome = run_gfjit(eval(field, {"inv", operand}));
    CHECK(outcome.output == std::string(inverse) + "\n");
    CHECK(outcome.errors.empty());
    CHECK(outcome.status == 0);
  }
}

TEST_CASE("eval has every operation") {
  const std::string a = "deadbeefcafef00d1234567890abcdef12345678";
  const std::string b = "7badc0de";
  const std::pair<std::string, const char*> cases[] = {
      {"add " + a + " " + b, "deadbeefcafef00d1234567890abcdef699996a6"},
      {"mul " + a + " " + b, "63452abf3bdeadb54cac76ca9c78c6fab868e43d9"},
      {"div " + a + " " + b, "2e7348b53b53ae1b191ead286ad39c50d7dde2efd"},
      {"sqr " + a, "7d58cbe0553197d652c7a744c26a402d32850e972"},
      {"sqrt " + a, "4c78e1c6c992e9578992f3adde31dbb788121bb10"},
      {"frob " + a + " 100", "276c92bc5743c774d9f5fd0f35881fc2bdb2044e1"},
      {"frob " + a + " 1" + std::string(30, '0'), "7214a10b02f38ca6190e71187617f49508ae315e1"},
      {"frob " + a + " -3", "4537a5cb2f1b67b5bdf13725feec015920dae1604"},
      {"pow " + a + " 1" + std::string(59, '0') + "7", "1d0245e1eae5e75acfbdeb74173a8d4da4a2e62e2"},
      {"pow " + a + " -5", "4a58160d4088b00a03a56c1eb5cc490b76282ecb0"},
      {"pow " + a + " " + std::string(25'000, '9'), "6cc7d69dee9420a0e9d1619c952d4d7f1d555406c"},
      {"halftrace " + a, "2e5f16c124ee0ad0852d92cfbfaa8fea39873122d"},
      {"trace " + a, "0"},
      {"trace 1", "1"},
      {"solve " + a, "2e5f16c124ee0ad0852d92cfbfaa8fea39873122d"},
      {"norm " + a, "1"},
      {"norm 0", "0"},
      {"div " + a + " 0", "0"},
      {"pow 0 000", "1"}};
  Coprocess command(eval("B-163"));
  for (const auto& [line, answer] : cases)
    CHECK(command.ask(line + "\n") == std::string(answer) + "\n");
  CHECK(run_gfjit(eval("aes", {"pow", "53", "-1"})).output == "ca\n");
  // In GF(8) with u, 1/u = u + 1, and the norm of x + u is x^2 + x + 1.
  CHECK(run_gfjit(eval("3,1", {"--quadratic"}), "inv 100\nnorm 102\n").output == "101\n7\n");
}

TEST_CASE("eval names what is wrong with an exponent or an equation") {
  const Outcome outcome =
      run_gfjit(eval("aes"), "pow 2 0x10\nfrob 2 -\nsolve 20\nhalftrace 1\nmul 1\nmul 1 g\n");
  CHECK(outcome.output ==
        "error: line 1: '0x10' is not a whole number in decimal\n"
        "error: line 2: '-' is not a whole number in decimal\n"
        "error: line 3: x^2 + x = A has no root, since A has trace 1\n"
        "error: line 4: a field of even degree has no half-trace\n"
        "error: line 5: expected 'mul A B', but found 1 operand\n"
        "error: line 6: in B, 'g' at position 1 is not a hex digit\n");
  CHECK(outcome.status == 1);
}

TEST_CASE("eval reads lines as editors and other systems save them") {
  for (const char* input : {
           "inv 53\ninv 2\n",
           "inv 53\ninv 2",
           "inv 53\r\ninv 2\r\n",
           "inv 53\rinv 2\r",
           "\xef\xbb\xbfinv 53\n\xef\xbb\xbfinv 2\n",
           "\n \t\ninv 53\n\r\n\ninv 2\n\n",
           "\tinv\t 53  \n inv\xc2\xa0 2\t\n",
           "INV 0X53\nInv 0x000000000000000000000000000000002\n",
       }) {
    CAPTURE(input);
    const Outcome outcome = run_gfjit(eval("aes"), input);
    CHECK(outcome.output == "ca\n8d\n");
    CHECK(outcome.status == 0);
  }
  CHECK(run_gfjit(eval("aes"), "").status == 0);
}

TEST_CASE("eval names each bad line and goes on") {
  const Outcome outcome =
      run_gfjit(eval("aes"), "inv 153\r\n\r\ninv 53\r\ninv\ninv 1 2\nfoo 1\ninv 5g\ninv 3\n");
  CHECK(outcome.output ==
        "error: line 1: the operand has degree 8, but an element of GF(2^8) has degree below 8\n"
        "ca\n"
        "error: line 4: expected 'inv A', but found 0 operands\n"
        "error: line 5: expected 'inv A', but found 2 operands\n"
        "error: line 6: unknown operation 'foo'; expected add A B, sub A B, neg A, "
        "mul A B, div A B, inv A, sqr A, "
        "sqrt A, frob A K, pow A E, trace A, halftrace A, solve A, norm A\n"
        "error: line 7: 'g' at position 2 is not a hex digit\n"
        "f6\n");
  CHECK(outcome.errors == "gfjit: 5 lines failed\n");
  CHECK(outcome.status == 1);
}

TEST_CASE("eval never cuts an operand short") {
  for (const std::string& operand :
       {std::string("10000000000000053"), std::string("53\0", 3), std::string("0x")}) {
    const Outcome outcome = run_gfjit(eval("aes"), "inv " + operand + "\n");
    CHECK(outcome.output.starts_with("error: line 1: "));
    CHECK(outcome.status == 1);
  }
}

TEST_CASE("eval names UTF-16 input as the cause") {
  const Outcome outcome = run_gfjit(eval("aes"), std::string("\xff\xfei\0n\0v\0", 8));
  CHECK(outcome.errors == "gfjit: standard input is UTF-16; save it as UTF-8 or ASCII\n");
  CHECK(outcome.status == 1);
}

TEST_CASE("eval takes a line up to the limit and no longer") {
  const std::string zeros(cli::LineReader::max_line_bytes - 6, '0');
  CHECK(run_gfjit(eval("aes"), "inv " + zeros + "53\ninv 0" + zeros + "53\ninv 3\n").output ==
        "ca\nerror: line 2: longer than 1048576 bytes\nf6\n");
}

TEST_CASE("eval refuses a huge line in bounded memory") {
  constexpr long line_kib = 128 << 10;
  const File input = temporary_file();
  REQUIRE(ftruncate(fileno(input.get()), line_kib << 10) == 0);
  const Outcome outcome = run_gfjit_on(eval("aes"), input, temporary_file());
  CHECK(outcome.errors == "gfjit: 1 line failed\n");
  CHECK(outcome.peak_kib < run_gfjit(eval("aes")).peak_kib + line_kib / 4);
}

TEST_CASE("eval keeps lines whole across its read blocks") {
  std::string input;
  std::string expected;
  // An odd period, so that blocks end at every place in a line.
  for (int i = 0; i < 70'000; ++i) {
    input += "inv 053\r\n";
    expected += "ca\n";
  }
  expected += "error: line 70001: expected 'inv A', but found 0 operands\n";
  const bool same = run_gfjit(eval("aes"), input + "inv").output == expected;
  CHECK(same);
}

TEST_CASE("eval answers before its input ends") {
  Coprocess command(eval("aes"));
  CHECK(command.ask("inv 53\n") == "ca\n");
  CHECK(command.ask("inv 2\r") == "8d\n");
  CHECK(command.ask("\ninv\ninv").starts_with("error: line 3: "));
  CHECK(command.ask(" 3\n") == "f6\n");
  CHECK(command.ask(std::string(cli::LineReader::max_line_bytes + 1, '0'))
            .starts_with("error: line 5: longer"));
  CHECK(command.ask("00\r\ninv 53\n") == "ca\n");
}

TEST_CASE("eval fails when its input cannot be read") {
  const Outcome outcome = run_gfjit_on(eval("aes"), open_file("/", "r"), temporary_file());
  CHECK(outcome.errors.starts_with("gfjit: cannot read standard input"));
  CHECK(outcome.status == 1);
}

}  // namespace
}  // namespace gfjit::testing
