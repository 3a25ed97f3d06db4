// Fields and elements as other tools print them. The answers are from PARI/GP, FIPS 197 and the
// specification of GCM.
#include "cli/command.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"

namespace gfjit::testing {
namespace {

struct Pasted {
  const char* field;
  const char* form;  // of --elements, or null
  Arguments operation;
  std::string answer;  // or a part of the error
};

// On the command line, or as a line of input.
Outcome evaluated(const Pasted& given, bool is_line) {
  Arguments arguments{"eval", given.field, "--effort", "estimate", "--budget", "0"};
  if (given.form != nullptr) arguments.insert(arguments.end(), {"--elements", given.form});
  std::string line;
  for (const std::string& word : given.operation) {
    if (is_line) line += word + " ";
    if (!is_line) arguments.push_back(word);
  }
  return run_gfjit(arguments, line);
}

TEST_CASE("eval reads and prints each form of element, as an argument or on a line") {
  const std::string inverse = "1587469345,920666518,1160282443,647153706";
  for (const Pasted& given : std::vector<Pasted>{
           {"a^3+a+1", nullptr, {"inv", "2"}, "5"},
           {"x^8-x^6-x^4-x^3-x^2-x-1", nullptr, {"pow", "2", "9"}, "be"},
           {"poly=285", nullptr, {"mul", "80", "2"}, "1d"},
           {"GF(2^8)", nullptr, {"mul", "80", "2"}, "1b"},
           {"conway(2^8)", nullptr, {"mul", "80", "2"}, "1d"},
           {"aes", nullptr, {"inv", "a^6 + a^4 + a + 1"}, "ca"},
           {"aes", nullptr, {"inv", "z8^6 + z8^4 + z8 + 1"}, "ca"},
           {"aes", nullptr, {"mul", "x⁶ + x⁴ + x + 1", "ca"}, "1"},
           {"aes", "decimal", {"mul", "a", "a + 1"}, "6"},
           {"aes", "hex", {"mul", "a", "a + 1"}, "1e"},
           {"aes", nullptr, {"mul", "d", "Mod(1, 2)*x"}, "1a"},
           {"aes",
            nullptr,
            {"mul", "{57}",
             "\u00a0"
             "83\u2009"},
            "c1"},
           {"aes", nullptr, {"mul", "F.1^2", "(x)"}, "8"},
           {"aes", nullptr, {"mul", "a", "x + 1"}, "1e"},
           {"aes", nullptr, {"pow", "x", "-1"}, "8d"},
           {"aes", nullptr, {"frob", "a", "+1"}, "44"},
           {"aes", "hex", {"inv", "53"}, "ca"},
           {"aes", "decimal", {"inv", "83"}, "202"},
           {"aes", "polynomial", {"inv", "a"}, "x^7 + x^3 + x^2 + 1"},
           {"aes", "polynomial", {"add", "1", "1"}, "0"},
           {"0x1100b", "binary", {"mul", "0b10", "11"}, "110"},
           {"ghash", "decimal", {"sqr", "18446744073709551616"}, "135"},
           {"ghash",
            "ghash",
            {"mul", "0388dace60b6a392f328c2b971b2fe78", "66e94bd4ef8a2c3b884cfa59ca342b2e"},
            "5e2ec746917062882c85b0685353deb7"},
           {"aes", "ghash", {"norm", "80"}, "1"},
           {"babybear^4", nullptr, {"inv", "[1, 2, 3, 4]"}, inverse},
           {"babybear^4", nullptr, {"inv", "(1,2,3,4)"}, inverse},
           {"babybear^4", "decimal", {"inv", "[ 1 2 3 4 ]"}, inverse},
           {"babybear^4", nullptr, {"inv", "4*a^3 + 3*a^2 + 2*a + 1"}, inverse},
           {"p=2^{31} - 2^{24} + 1,m=4,w=3",
            "polynomial",
            {"mul", "x^3 - 1", "[0, 2, 0, 0]"},
            "2130706431*x + 6"},
           {"3,1,0, u^2 + u + 1", nullptr, {"norm", "100"}, "1"}}) {
    for (const bool is_line : {false, true}) {
      CAPTURE(given.field, given.operation, is_line);
      const Outcome outcome = evaluated(given, is_line);
      CHECK(outcome.output + outcome.errors == given.answer + "\n");
    }
  }
}

TEST_CASE("eval splits no argument, and names what is wrong with an element") {
  for (const Pasted& given :
       std::vector<Pasted>{{"aes", nullptr, {"mul", "[53,2]"}, "found 1 operand"},
                           {"aes", nullptr, {"inv", "[53]"}, "'[' at position 1"},
                           {"aes", nullptr, {"inv", "x53"}, "'x' at position 1"},
                           {"aes", nullptr, {"inv", "x^8 + 1"}, "has degree 8"},
                           {"aes", nullptr, {"inv", "a5 + a3"}, "with its caret"},
                           {"aes", nullptr, {"inv", "z4^2 + z4"}, "with its caret"},
                           {"aes", nullptr, {"inv", "[1 1 0 1]"}, "differ on the order"},
                           {"aes", "polynomial", {"inv", "0x53"}, "with its caret"},
                           {"5", "ghash", {"inv", "81"}, "last 3 bits"},
                           {"babybear^4", nullptr, {"inv", "1e3"}, "coefficient"},
                           {"babybear^4", nullptr, {"inv", "3a"}, "coefficient"},
                           {"aes", "decimal", {"inv", "256"}, "has degree 8"},
                           {"aes", "binary", {"inv", "12"}, "not a whole number in binary"},
                           {"ghash", "ghash", {"inv", "80"}, "all its 32 digits"},
                           {"babybear^4", "hex", {"inv", "1,2,3,4"}, "decimal or polynomial"},
                           {"babybear^4", nullptr, {"inv", "[1, 2, 3, 4"}, "closing bracket"},
                           {"babybear^4", nullptr, {"inv", "x^4"}, "has degree 4"}}) {
    for (const bool is_line : {false, true}) {
      const Outcome outcome = evaluated(given, is_line);
      CAPTURE(given.operation, is_line, outcome.output, outcome.errors);
      CHECK(test::contains(outcome.output + outcome.errors, given.answer));
      CHECK(outcome.status != 0);
    }
  }
}

TEST_CASE("an ambiguous spelling keeps its meaning, and eval says how it read it") {
  const Outcome degree = evaluated({"285", nullptr, {"mul", "80", "2"}, ""}, false);
  CHECK(degree.output == "100\n");
  CHECK((test::contains(degree.errors, "GF(2^285)") && test::contains(degree.errors, "0x11d")));
  const Outcome letter = evaluated({"aes", nullptr, {"mul", "a", "a + 1"}, ""}, false);
  CHECK((letter.output == "6\n" && test::contains(letter.errors, "other operand's variable")));
  const Outcome digits =
      run_gfjit({"eval", "0x1100b", "--effort", "estimate"}, "mul 0b10 0b11\nsqr 0b1\n");
  CHECK(digits.output == "18db\n4501\n");
  CHECK(digits.errors.starts_with("gfjit: line 1: '0b10' is read as hex"));
  CHECK_FALSE(test::contains(digits.errors, "line 2"));
  CHECK(digits.status == 0);
}

}  // namespace
}  // namespace gfjit::testing
