// The text of a formula: its spellings, and what is said of its faults.
#include "formula/checks.hpp"
#include "support/refusal.hpp"

namespace gfjit::test {
namespace {

// A bar in the text marks where the fault is.
void check_fault(const Handle& field, std::string text, const std::string& cause,
                 gfjit_status status = GFJIT_ERROR_SYNTAX) {
  CAPTURE(text);
  const std::size_t at = text.find('|');
  REQUIRE(at != std::string::npos);
  std::size_t line = 1;
  std::size_t column = 1;
  for (const char byte : text.substr(0, at)) {
    line += byte == '\n' ? 1 : 0;
    column = byte == '\n' ? 1 : column + ((byte & 0xc0) == 0x80 ? 0 : 1);
  }
  const FormulaHandle formula(field, text.erase(at, 1));
  CAPTURE(formula.message);
  CHECK(formula.status == status);
  const std::string place =
      "line " + std::to_string(line) + ", column " + std::to_string(column) + ": ";
  CHECK(formula.message.starts_with(place));
  CHECK(formula.message.find(cause, place.size()) != std::string::npos);
  CHECK(formula.message.size() < 200);
  CHECK(std::ranges::all_of(formula.message, [](char c) { return c >= ' ' && c <= '~'; }));
}

TEST_CASE("a misused name is refused, with its place and cause") {
  const Handle field("aes", estimating(0));
  check_fault(field, "in a; out y\ny = a + |beta", "'beta'");
  check_fault(field, "in a; out y; y = |A", "'A'");
  check_fault(field, "in a; out y; y = |t; t = a", "'t'");
  check_fault(field, "in a; out y; t = |t + a; y = t", "'t'");
  check_fault(field, "in a; out y; y = |y + a", "'y'");
  check_fault(field, "in a; out y; y = |" + std::string(5000, 'n'), "nnn");
  check_fault(field, "in a; out y; y = |log(a)", "'log'");
  check_fault(field, "in a\nout y, |z\ny = a", "never assigned");
  check_fault(field, "in a; out y; sum |s; y = a", "never assigned");
  check_fault(field, "in a; out y; y = a; |y = a*a", "assigned");
  check_fault(field, "in a; sum s; s = a; |s = a*a", "assigned");
  check_fault(field, "in a; out y; t = a; |t = t*a; y = t", "assigned");
  check_fault(field, "in a; out y; |a = 1; y = a", "input");
  check_fault(field, "uniform r; out y; |r = 1; y = r", "'r'");
  check_fault(field, "in a; out y; sum s; s = a; y = a/|s", "sum");
  check_fault(field, "in a, |a; out y; y = a", "declared");
  check_fault(field, "in a; out |a; a = 1", "declared");
  check_fault(field, "in a; uniform r; out y; sum |r; y = a", "declared");
  for (const std::string word : {"in", "out", "uniform", "sum", "base", "frob", "sqrt"})
    check_fault(field, "in a; out y, |" + word + "; y = a", "reserved");
  check_fault(field, "in a; out y; |sqrt = a; y = a", "reserved");
}

TEST_CASE("a malformed statement is refused, with its place") {
  const Handle field("aes", estimating(0));
  for (const char* rest :
       {"y = |", "y = a +|\na", "y = a + |* a", "y = a |a", "y = (a + a|", "y = a|)", "y = (|)",
        "y |a", "|= a", "y = |= a", "y = a |$ a", "y = frob(a|)", "y = sqrt(a|, 1)", "y = sqrt |a",
        "in|; y = a", "in b,|; y = a", "in |1; y = a", "y = a |\x01", "y = a |\xff"})
    check_fault(field, std::string("in a; out y; ") + rest, "");
  check_fault(field, "in a; out y; y = a^2|^3", "bracket");
  check_fault(field, "in a, n; out y; y = a^|n", "integer");
  check_fault(field, "in a, n; out y; y = frob(a, |n)", "integer");
}

TEST_CASE("a place counts lines and characters, however they are encoded") {
  const Handle field("aes", estimating(0));
  check_fault(field, "# é\r\n\r\nin a\r\nout y # ∑\r\n\ty = |b\r\n", "'b'");
  check_fault(field, "in a; out y; y\u00a0= a² − a × a · |b", "'b'");
  check_fault(field, "in a; out y; y = a × |β", "");
  const FormulaHandle marked(field, "\ufeffout y; y = b");
  CHECK(contains(marked.message, "line 1, column 12: "));
}

TEST_CASE("what does not belong to the field is refused, with its place and cause") {
  gfjit_options options = estimating(0);
  const Handle binary("aes", options);
  check_fault(binary, "in a; out y; y = |2*a", "0x2");
  check_fault(binary, "in a; out y; y = a + |53", "hex");
  check_fault(binary, "in a; out y; y = a + |0x100", "GF(2^8)", GFJIT_ERROR_ARGUMENT);
  check_fault(binary, "in a; out y; y = a + |0x", "");
  check_fault(binary, "in a; out y; y = a + |[1, 0]", "");
  check_fault(binary, "in |base a; out y; y = a", "odd prime");

  const Handle odd("p=257,m=4,w=3", options);
  check_fault(odd, "in a; out y; y = |257*a", "257", GFJIT_ERROR_ARGUMENT);
  check_fault(odd, "in a; out y; y = |18446744073709551617*a", "257", GFJIT_ERROR_ARGUMENT);
  check_fault(odd, "in a; out y; y = [1, 2, |257, 4]", "257", GFJIT_ERROR_ARGUMENT);
  check_fault(odd, "in a; out y; y = |[1, 2, 3]", "4 coefficients", GFJIT_ERROR_ARGUMENT);
  check_fault(odd, "in a; out y; y = |[1, 2, 3, 4, 5]", "4 coefficients", GFJIT_ERROR_ARGUMENT);
  check_fault(odd, "in a; out y; y = [1, 2, |a, 4]", "");
  check_fault(odd, "in a; out y; y = |sqrt(a)", "binary");
  check_fault(odd, "in a; out |base y; y = a", "base");

  // The constant's two parts each take a byte.
  options.quadratic = 1;
  const Handle extended("7", options);
  CHECK(FormulaHandle(extended, "out y; y = 0x7f7f").status == GFJIT_OK);
  for (const std::string constant : {"0x80", "0x8000", "0x10000"})
    check_fault(extended, "out y; y = |" + constant, "", GFJIT_ERROR_ARGUMENT);
}

TEST_CASE("a formula with no output is refused") {
  const Handle field("aes", estimating(0));
  for (const char* text : {"", " ;\n", "# out y; y = 1", "in a", "in a; t = a*a"}) {
    const FormulaHandle formula(field, text);
    CAPTURE(text, formula.message);
    CHECK(formula.status == GFJIT_ERROR_SYNTAX);
    CHECK(formula.message.starts_with("line "));
    CHECK(contains(formula.message, "out"));
  }
}

void check_spellings(const ReferenceField& reference, const Script& script,
                     const std::vector<std::string>& texts) {
  std::mt19937_64 rng(31);
  const Handle field = field_for(reference, estimating(0));
  const Answers answers = script.answers(20, rng);
  CallChecker checker(answers, rng);
  for (const std::string& text : texts) {
    const FormulaHandle formula(field, text);
    CAPTURE(text, formula.message);
    CHECK(formula.status == GFJIT_OK);
    if (formula.status != GFJIT_OK) continue;
    CHECK(has_operands_of(answers, formula.get(), 64));
    CHECK(checker.fault_of(formula.kernel(), 64, answers.any_rows(50, rng)) == no_fault);
  }
}

TEST_CASE("a formula means the same as people type or paste it") {
  const ReferenceField reference(field::Polynomial::from_hex("11b"));
  Script script(reference);
  const Expression a = script.in("a");
  const Expression b = script.in("b");
  script.out("y", script.constant(0x5b) * raised(a, 12) - a * raised(b, -1));
  std::vector<std::string> texts{
      script.text(),
      "in a,b;out y;y=0x5b*a^12-a*b^-1",
      "\ufeffin a, b\r\nout y\r\ny = 0x5b*a^12 - a*b^-1\r\n",
      "\tin\ta ,\tb ; out y ;\n\ty\t=\t0x5b * a ^ 12 - a * b ^ -1\t",
      "in\u00a0a,\u00a0b; out y; y\u00a0=\u00a00x5b*a^12\u2009-\u202fa*b^-1",
      "# y = ½; in c\nin a, b # ; in d\nout y#\ny = 0x5b*a^12 - a*b^-1 # (",
      ";;\n\nin a; ; in b\n;out y;;y = 0x5b*a^12 - a*b^-1;\n;",
      "in a, b; _t = a^12; inner = a/b; Sum_2 = 0x5b; out y; y = Sum_2*_t - inner"};
  for (const std::string value :
       {"0x5b*a**12 - a*b**-1", "0x5b*a^(12) - a*b^(-1)", "0x5b*a¹² - a*b⁻¹", "0x5b×a^12 − a·b^−1",
        "0X5B*a^12 - a*b^-1", "0x000000000000000000005b*a^012 - a*b^-01",
        "((0x5b)*(a^3)^4) + -(a/b)"})
    texts.push_back("in a, b; out y; y = " + value);
  check_spellings(reference, script, texts);
}

TEST_CASE("signs and operators bind as in mathematics") {
  const ReferenceField reference(257, 4, 3);
  Script script(reference);
  const Expression a = script.in("a");
  const Expression b = script.in("b");
  const Expression c = script.constant({1, 0, 256, 4});
  script.out("y", script.constant(0) - (a * a + b + (script.constant(2) * c * a) / b));
  std::vector<std::string> texts;
  for (const std::string value :
       {"-a^2 - b - 2*a/b*[1, 0, 256, 4]", "−a² − b + a × −2 · [1,0,256,4]/b",
        "-(-a)^2 - (b - -002*[ 1 , 0 , 256 , 4 ]/b/a^-1)",
        "[256, 0, 0, 0]*a**2 + -b + 255*a*[1, 0, 256, 4]*b^-1"})
    texts.push_back("in a, b; out y; y = " + value);
  check_spellings(reference, script, texts);
}

}  // namespace
}  // namespace gfjit::test
