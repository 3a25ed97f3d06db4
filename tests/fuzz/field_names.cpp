// The names of binary and extension fields.
#include <algorithm>

#include "field/irreducible.hpp"
#include "field/names/modulus.hpp"
#include "field/names/other_readings.hpp"
#include "field/oef/oef_name.hpp"
#include "fuzz/reference.hpp"
#include "fuzz/targets.hpp"

namespace gfjit::fuzz {
namespace {

bool check_binary_name(std::string_view name) {
  const auto modulus = unless_refused([&] { return field::parse_modulus(name); });
  if (!modulus) return false;
  if (const std::string note = field::note_on_reading(name); !note.empty()) check_message(note);
  const int degree = modulus->degree();
  EXPECT(degree >= 2 && degree <= 4096);
  EXPECT(!field::least_factor(*modulus, 4));
  std::string exponents;
  for (const int exponent : modulus->exponents()) exponents += std::to_string(exponent) + " ";
  // Each parse tests for irreducibility, which is slow, so one spelling must do.
  const Texts spellings{modulus->to_string(), "0x" + modulus->to_hex(), exponents};
  EXPECT(field::parse_modulus(spellings[name.size() % spellings.size()]) == *modulus);
  return true;
}

bool check_extension_name(std::string_view name) {
  const auto odd = unless_refused([&] { return field::parse_odd_field(name); });
  if (!odd) return false;
  const std::size_t degree = odd->words();
  EXPECT(degree >= 1 && degree <= 64 && odd->oef.modulus.back() == 1);
  EXPECT(std::ranges::max(odd->oef.modulus) < odd->oef.base.p);
  EXPECT(field::names_oef(odd->name()) && field::parse_odd_field(odd->name()) == *odd);
  if (degree > 6) return true;
  // Frobenius has the order m in a field, and seldom in any other ring.
  const Reference reference(*odd);
  std::vector<Words> basis(degree, reference.zero());
  for (std::size_t i = 0; i < degree; ++i) basis[i][i] = 1;
  std::vector<Words> images = basis;
  for (std::size_t order = 1; order <= degree; ++order) {
    for (Words& image : images) image = reference.conjugate(image);
    EXPECT((images == basis) == (order == degree));
  }
  return true;
}

bool check_field_name(std::string_view name) {
  if (field::names_oef(name) ? check_extension_name(name) : check_binary_name(name)) return true;
  // Only init knows the name of a quadratic extension.
  if (name.find('\0') != std::string_view::npos ||
      name.find_first_of("uU") != std::string_view::npos)
    return false;
  int decoy = 0;
  auto* made = reinterpret_cast<gfjit_field*>(&decoy);
  EXPECT(!succeeded(
      gfjit_init(&made, std::string(name).c_str(), 0),
      {GFJIT_ERROR_ARGUMENT, GFJIT_ERROR_SYNTAX, GFJIT_ERROR_DEGREE, GFJIT_ERROR_REDUCIBLE}));
  EXPECT(made == nullptr);
  return false;
}

}  // namespace

Target field_name_target() {
  return {check_field_name,
          {"x^8 + x^4 + x^3 + x + 1",
           "1+Z+z**2",
           "t^{7}+t+1",
           "17,3,0",
           "[8 4 3 1]",
           "0x11b",
           "13",
           "GF(2^(9))",
           "aes",
           "B-163",
           "p=2^31-1,m=6,w=7",
           "w=-1 m=2 p=0x7",
           "p=15*2^27+1,m=4,omega=11",
           "p=2^64-2^32+1,m=2,w=7",
           "X\u00b3 - X - 1",
           "Mod(1, 2)*a^2 + a + 1",
           "0b1011",
           "0o435",
           "poly=285",
           "GF(256)",
           "conway(2^8)",
           "babybear^4",
           "GF(7)",
           "GF(3^5)",
           "GF(243)",
           "GF((2^31-1)^2)",
           "GF(3)[t]/(t^2 + 1)",
           "mersenne31",
           "qm31",
           "p=3, x^5 + 2x + 1",
           "goldilocks, x^3 - x - 1",
           "p=7,m=2,w=-1, u^2 = x + 2",
           "[1 1 0 1]",
           "0x1d"},
          {"x^",       "**",           "\u2078",      "\u03b1",  "Mod(", "Poly(",
           "poly=",    "0b",           "0o",          "conway(", "+",    ",",
           "0x",       "gf(2^",        "sect",        "k1",      "p=",   "m=",
           "w=",       "\xcf\x89=",    "2^64",        "4096",    "4097", "2147483648",
           "\xc2\xa0", "\xef\xbb\xbf", "\xe2\x88\x92"},
          96};
}

}  // namespace gfjit::fuzz
