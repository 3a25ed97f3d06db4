#include "curve/parameters.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <locale>
#include <stdexcept>

#include "field/binary_field.hpp"
#include "field/excerpt.hpp"
#include "field/modulus.hpp"

namespace gfjit::curve {
namespace {

using field::ModulusError;
using field::Polynomial;

// The first name is also the field's.
struct StandardCurve {
  std::string_view name;
  std::string_view nist_name;
  std::string_view a;
  std::string_view b;
};

// From SEC 2 and FIPS 186-4.
constexpr std::array<StandardCurve, 12> standard_curves{{
    {"sect163k1", "K-163", "1", "1"},
    {"sect163r2", "B-163", "1", "20a601907b8c953ca1481eb10512f78744a3205fd"},
    {"sect193r1", "", "17858feb7a98975169e171f77b4087de098ac8a911df7b01",
     "fdfb49bfe6c3a89facadaa7a1e5bbc7cc1c2e5d831478814"},
    {"sect233k1", "K-233", "0", "1"},
    {"sect233r1", "B-233", "1", "66647ede6c332c7f8c0923bb58213b333b20e9ce4281fe115f7d8f90ad"},
    {"sect239k1", "", "0", "1"},
    {"sect283k1", "K-283", "0", "1"},
    {"sect283r1", "B-283", "1",
     "27b680ac8b8596da5a4af8a19a0303fca97fd7645309fa2a581485af6263e313b79a2f5"},
    {"sect409k1", "K-409", "0", "1"},
    {"sect409r1", "B-409", "1",
     "21a5c2c8ee9feb5c4b9a753b7b476b7fd6422ef1f3dd674761fa99d6ac27c8a9a197b272"
     "822f6cd57a55aa4f50ae317b13545f"},
    {"sect571k1", "K-571", "0", "1"},
    {"sect571r1", "B-571", "1",
     "2f40e7e2221f295de297117b7f3d62f5c6a97ffcb8ceff1cd6ba8ce4a9a18ad84ffabbd8"
     "efa59332be7ad6756a66e294afd185a78ff12aa520e4de739baca0c7ffeff7f2955727a"},
}};

// From Oliveira, Lopez, Aranha and Rodriguez-Henriquez, "Two is the fastest prime".
Parameters gls254() {
  return {"GLS254",
          Polynomial::from_exponents(std::array{127, 63, 0}),
          {{}, Polynomial::monomial(0)},
          Polynomial::from_hex("59c8202cb9e6e0ae2e6d944fa54de7e5")};
}

Parameters parameters_of(const StandardCurve& curve) {
  return {std::string(curve.name),
          field::parse_modulus(curve.name),
          {Polynomial::from_hex(curve.a)},
          Polynomial::from_hex(curve.b)};
}

// In lower case, without white space.
std::string squeezed(std::string_view text) {
  std::string letters;
  for (const char letter : text) {
    if (!std::isspace(letter, std::locale::classic()))
      letters += std::tolower(letter, std::locale::classic());
  }
  return letters;
}

Polynomial coefficient(const std::string& name, std::string_view hex, int degree) {
  Polynomial value;
  try {
    value = Polynomial::from_hex(hex);
  } catch (const std::invalid_argument& fault) {
    throw ModulusError(ModulusError::Kind::syntax, "the curve's " + name + ": " + fault.what());
  }
  if (value.degree() < degree) return value;
  throw std::invalid_argument("the curve's " + name + " has degree " +
                              std::to_string(value.degree()) + ", but an element of GF(2^" +
                              std::to_string(degree) + ") has a lower one");
}

Parameters own_curve(std::string_view field_name, std::string_view a, std::string_view b) {
  const Polynomial modulus = field::parse_modulus(field_name);
  const int degree = modulus.degree();
  if (degree % 2 == 0) {
    throw ModulusError(ModulusError::Kind::degree,
                       "a curve needs a field of odd degree, not " + std::to_string(degree));
  }
  Parameters own{{}, modulus, {coefficient("a", a, degree)}, coefficient("b", b, degree)};
  if (own.b.is_zero()) throw std::invalid_argument("the curve's b is 0, so it is singular");
  for (const StandardCurve& curve : standard_curves) {
    if (own.a[0] == Polynomial::from_hex(curve.a) && own.b == Polynomial::from_hex(curve.b) &&
        modulus == field::parse_modulus(curve.name))
      return parameters_of(curve);
  }
  for (const int exponent : modulus.exponents()) own.name += std::to_string(exponent) + ",";
  own.name += "a=" + own.a[0].to_hex() + ",b=" + own.b.to_hex();
  return own;
}

}  // namespace

Polynomial Parameters::root_of_b() const {
  return field::BinaryField(modulus).frobenius(b, modulus.degree() - 1);
}

Parameters parse_curve(std::string_view text) {
  const std::string name = squeezed(text);
  if (name == "gls254") return gls254();
  for (const StandardCurve& curve : standard_curves) {
    if (name == curve.name || (!name.empty() && name == squeezed(curve.nist_name)))
      return parameters_of(curve);
  }
  // The field's own parser gets its text as it was written.
  const std::size_t b_comma = text.rfind(',');
  const std::size_t a_comma = text.substr(0, b_comma).rfind(',');
  if (a_comma != std::string_view::npos) {
    const std::string a = squeezed(text.substr(a_comma, b_comma - a_comma));
    const std::string b = squeezed(text.substr(b_comma));
    if (a.starts_with(",a=") && b.starts_with(",b="))
      return own_curve(text.substr(0, a_comma), a.substr(3), b.substr(3));
  }
  throw ModulusError(
      ModulusError::Kind::syntax,
      field::quote_excerpt(text) +
          " names no curve: give GLS254, K- or B- with 163, 233, 283, 409 or 571, the "
          "SEC name of one of those, sect193r1, sect239k1, or FIELD,a=HEX,b=HEX");
}

}  // namespace gfjit::curve
