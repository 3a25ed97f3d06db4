#include "field/names/modulus.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "field/names/conway.hpp"
#include "field/names/other_readings.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

using namespace gfjit::field;
using Kind = ModulusError::Kind;

namespace {

void check_spellings(const std::vector<int>& exponents, const std::vector<std::string>& spellings) {
  for (const std::string& text : spellings) {
    CAPTURE(text);
    CHECK(parse_modulus(text).exponents() == exponents);
  }
}

bool is_short_and_printable(std::string_view message) {
  return message.size() < 400 &&
         std::ranges::all_of(message, [](char c) { return c >= ' ' && c <= '~'; });
}

void check_refused(const std::string& text, Kind kind, std::string_view cause) {
  CAPTURE(text.substr(0, 60), cause);
  try {
    const Polynomial modulus = parse_modulus(text);
    FAIL_CHECK("accepted as " << modulus.to_string());
  } catch (const ModulusError& error) {
    const std::string message = error.what();
    CAPTURE(message);
    CHECK(error.kind() == kind);
    CHECK(message.find(cause) != std::string::npos);
    CHECK(is_short_and_printable(message));
  }
}

}  // namespace

TEST_CASE("every spelling of a field gives its modulus") {
  check_spellings(
      {8, 4, 3, 1, 0},
      {"x^8 + x^4 + x^3 + x + 1", "1+z+z^3+z^4+z^8", "T**8+t ** 4+T^3+t^1+T^0",
       " \tx ^ 8\n+x^4+x^03+X+1\r\n", "x^{8}+x^(4)+x^3+x+1", "x^8\xc2\xa0+ x^4+x^3+x+1",
       "8,4,3,1,0", "8,4,3,1", "[8, 4, 3, 1, 0]", "(8,4,3,1)", "{0,1,3,4,8}", "[8 4 3 1 0]",
       "0x11b", " 0X00011B\n", "8", "GF(2^8)", "gf ( 2 ** 8 )", "aes", "\xef\xbb\xbf AES\r\n"});
  check_spellings({2, 1, 0}, {"2,1,0", "2,1", "2", "0x7", "x^2+x+1"});
  check_spellings({128, 7, 2, 1, 0}, {"ghash", "128", "0x100000000000000000000000000000087"});
  check_spellings({128, 127, 126, 121, 0}, {"Polyval"});
  // As `openssl ecparam -param_enc explicit` gives them.
  check_spellings({113, 9, 0}, {"sect113r1", "sect113r2", "0x020000000000000000000000000201"});
  check_spellings({131, 8, 3, 2, 0},
                  {"sect131r1", "sect131r2", "0x080000000000000000000000000000010d"});
  check_spellings({233, 74, 0}, {"B-233", "k-233", "SECT233R1", "233"});
  check_spellings({239, 158, 0}, {"sect239k1"});
  check_spellings({239, 36, 0}, {"239"});
  check_spellings({4096, 27, 15, 1, 0}, {"4096", "x^4096+x^27+x^15+x+1"});
}

TEST_CASE("a modulus may be pasted from another tool or a document") {
  check_spellings({3, 1, 0},
                  {"a^3+a+1", "α³ + α + 1", "$x^{3} + x + 1$", "f(x) = x^3 + x + 1", "x3 + x + 1",
                   "Poly(x^3 + x + 1, GF(2))", "1*x^3 + 0*x^2 + x − 1", "GF(8)", "conway(2,3)"});
  check_spellings({3, 1, 0}, {"$.1^3 + $.1 + 1",
                              "F.1^3+F.1+1",
                              "Poly(x**3 + x + 1, x, modulus=2)",
                              "GF(2)[x]/(x^3 + x + 1)",
                              "GF(2)[x]/<x^3+x+1>",
                              "{\\displaystyle x^{3}+x+1}",
                              "x^3 + x + 1.",
                              "f := x^3+x+1;",
                              "x^3+x+1 = 0",
                              "x^3+x+1 (mod 2)",
                              "\\alpha^3+\\alpha+1",
                              "𝑥³ + 𝑥 + 1",
                              "x^3 ⊕ x ⊕ 1",
                              "Mod(1,2)*(x^3+x+1)",
                              "p = x^3+x+1",
                              "poly=x^3+x+1",
                              "1−x−x³",
                              "(x³-x-1)",
                              "1 + 1 X + X^3",
                              "0b10_11",
                              "0xbULL",
                              "z3^3 + z3 + 1"});
  check_spellings({16, 12, 3, 1, 0}, {"X¹⁶ + X¹² + X³ + X + 1"});
  check_spellings({4, 1, 0}, {"x^4 - x - 1", "-x^4+x+1"});
  check_spellings({2, 1, 0}, {"Mod(1, 2)*x^2 + Mod(1, 2)*x + Mod(1, 2)"});
  check_spellings({8, 4, 3, 1, 0}, {"GF(256)", "GF(4^4)", "0b100011011", "poly=283"});
  check_spellings({8, 4, 3, 2, 0},
                  {"0x11d", "0b100011101", "0o435", "poly=285", "poly = 0x11D", "conway(2^8)"});
  check_spellings({128, 7, 2, 1, 0}, {"GF(340282366920938463463374607431768211456)",
                                      "poly=340282366920938463463374607431768211591"});
}

TEST_CASE("the Conway polynomials are those of the published tables") {
  std::ifstream file(GFJIT_TEST_DATA "/conway-binary.txt");
  if (!file) SKIP_TEST("conway-binary.txt is absent");
  int known = 0;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('#')) continue;
    const std::size_t space = line.find(' ');
    CHECK("0x" + parse_modulus("conway(2^" + line.substr(0, space) + ")").to_hex() ==
          line.substr(space + 1));
    ++known;
  }
  for (int degree = 0; degree <= max_degree; ++degree) known -= conway_polynomial(degree) ? 1 : 0;
  CHECK(known == 0);
  check_refused("conway(2^4096)", Kind::degree, "no Conway polynomial of degree 4096");
}

TEST_CASE("a refusal offers each irreducible reading") {
  check_refused("0x1d", Kind::reducible, "0x11d (with its top term)");
  check_refused("0x400007", Kind::reducible, "0x100400007 (with its top term)");
  check_refused("0x8e", Kind::reducible, "0x11d (Koopman's form)");
  check_refused("[1 1 0 1 1 0 0 0 1]", Kind::syntax,
                "0x11b (constant first) or 0x1b1 (constant last)");
  check_refused("69643", Kind::degree, "0x1100b (in decimal)");
  check_refused("11b", Kind::syntax, "0x11b (in hex)");
  check_refused("poly=100011011", Kind::reducible, "0x11b (in binary)");
  CHECK(likely_readings("x^2+1").empty());
}

TEST_CASE("a degree that is also a modulus gets a note") {
  for (const auto& [name, other] :
       {std::pair{"285", "0x11d"}, {"1011", "0xb"}, {"0435", "0x11d"}}) {
    CHECK(parse_modulus(name).degree() == std::stoi(name));
    CHECK(note_on_reading(name).find(other) != std::string::npos);
  }
  CHECK(note_on_reading("poly=111").find("0x7 (in binary)") != std::string::npos);
  for (const char* name : {"233", "128", "GF(2^285)", "poly=285", "285,10,7,5"})
    CHECK(note_on_reading(name).empty());
}

TEST_CASE("a dense modulus survives printing and parsing") {
  std::mt19937_64 rng(1);
  for (const int m : {64, 571, 4096}) {
    const Polynomial f = gfjit::test::random_dense_modulus(rng, m);
    check_spellings(f.exponents(), {f.to_string(), "0x" + f.to_hex()});
  }
}

TEST_CASE("curve names give the moduli of the standards") {
  std::ifstream file(GFJIT_TEST_DATA "/curves.json");
  if (!file) SKIP_TEST("curves.json is absent");
  const nlohmann::json curves = nlohmann::json::parse(file);
  REQUIRE_FALSE(curves.empty());
  for (const auto& [name, curve] : curves.items()) {
    std::vector<std::string> names = {name};
    if (!curve.at("nist").is_null()) names.push_back(curve.at("nist").get<std::string>());
    check_spellings(curve.at("poly").get<std::vector<int>>(), names);
  }
}

TEST_CASE("a syntax error gives its position and token") {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "empty"},
           {" \n", "empty"},
           {"8,4,4,0", "exponent 4 is repeated at position 5"},
           {"x^8+x^0+1", "exponent 0 is repeated at position 9"},
           {"x^8+", "at position 5, found the end"},
           {"x^8++1", "at position 5, found '+'"},
           {"x^8 x^4", "expected '+' or the end at position 5, found 'x'"},
           {"x^8+z+1", "a power of x at position 5, found 'z'"},
           {"a^2+b+1", "a power of a at position 5, found 'b'"},
           {"x^2+x+11", "at position 7, found '11'"},
           {"x^-2+1", "exponent at position 3, found '-'"},
           {"x^2.5+1", "at position 4, found '.'"},
           {"x^{2+x+1", "expected '}' at position 5"},
           {"x\xc2\xb1+x+1", "at position 2, found '\\xc2\\xb1'"},
           {"0x53 + 1", "a hex digit at position 6"},
           {"x^3 + 1x1 + 1", "with its caret"},
           {"conway(128)", "a degree or an order"},
           {"GF(2^8, 'a')", "conway(2^8) for the default of Sage"},
           {"0b102", "binary digit at position 5"},
           {"poly=0435", "0o for octal"},
           {"Mod(1, 3)*x^2 + x + 1", "characteristic, 2,"},
           {std::string("2,1\0,0", 6), "at position 4, found '\\x00'"},
           {"8,,4", "at position 3, found ','"},
           {"8,4,3,1,", "at position 9, found the end"},
           {"[2,1)", "expected ']' at position 5"},
           {"2,1]", "at position 4, found ']'"},
           {"[]", "at position 2"},
           {"-8", "at position 1, found '-'"},
           {"11b", "decimal exponent at position 1, found '11b'"},
           {"0x", "hex digit at position 3, found the end"},
           {"0x11g", "hex digit at position 5, found 'g'"},
           {"GF(243)", "p=7,m=2,w=3, at position 4, found '243'"},
           {"GF(2^8", "expected ')'"},
           {"GF(2^8)x", "expected the end at position 8"},
           {"B-234", "unknown field name 'B-234'"},
           {"aes256", "unknown field name 'aes256'"},
           {"p=2^31-1,m=2,w=-1", "only binary fields"}}) {
    check_refused(text, Kind::syntax, cause);
  }
}

TEST_CASE("a degree out of range is refused, however large") {
  for (const char* text : {"0", "1", "x", "x+1", "1,0", "0x0", "0x3", "GF(2^1)", "4097", "4097,1",
                           "x^4097+x+1", "4294967304", "GF(2^18446744073709551624)"}) {
    check_refused(text, Kind::degree, "from 2 to 4096");
  }
  check_refused("0x2" + std::string(1024, '1'), Kind::degree, "degree 4097");
}

TEST_CASE("a reducible modulus is refused, with a small factor if it has one") {
  check_refused("x^8+x^4+x^3+x", Kind::reducible,
                "x^8 + x^4 + x^3 + x is reducible: it is divisible by x");
  check_refused("[8]", Kind::reducible, "x^8 + 1 is reducible: it is divisible by x + 1");
  check_refused("5,1", Kind::reducible, "divisible by x^2 + x + 1");
  const Polynomial product = parse_modulus("B-163") * parse_modulus("B-571");
  check_refused(product.to_string(), Kind::reducible, "the modulus of degree 734 with");
}

TEST_CASE("absurdly long input gets a short message") {
  constexpr std::size_t length = 200'000;
  check_refused(std::string(length, '9'), Kind::degree, "9...' at position 1");
  check_refused("0x" + std::string(length, 'f'), Kind::degree, "degree 799999");
  check_refused(std::string(length, '\xff'), Kind::syntax, "found '\\xff'");
  check_refused(std::string(length, '('), Kind::syntax, "at position 2");
  check_refused(std::string(10 * length, ' '), Kind::syntax, "too long");
}

TEST_CASE("damaged spellings give a field or a printable error") {
  std::mt19937_64 rng(2);
  const std::string alphabet = "0123456789xzt^*+,()[]{} -\xc2\xa0\x1b";
  for (const char* spelling : {"x^8+x^4+x^3+x+1", "[17, 3, 0]", "0x11b", "GF(2^16)", "K-163"}) {
    for (int trial = 0; trial < 500; ++trial) {
      std::string text = spelling;
      text.replace(rng() % text.size(), rng() % 3, rng() % 3, alphabet[rng() % alphabet.size()]);
      CAPTURE(text);
      try {
        const Polynomial modulus = parse_modulus(text);
        REQUIRE(modulus.degree() >= min_degree);
      } catch (const ModulusError& error) {
        REQUIRE(is_short_and_printable(error.what()));
      }
    }
  }
}
