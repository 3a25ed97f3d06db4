#include "curve/parameters.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <locale>
#include <stdexcept>

#include "curve/standard_curves.hpp"
#include "field/binary_field.hpp"
#include "field/excerpt.hpp"
#include "field/names/modulus.hpp"

namespace gfjit::curve {
namespace {

using field::ModulusError;
using field::Polynomial;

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
          Polynomial::from_hex(curve.b),
          Subgroup{Polynomial::from_hex(curve.x), Polynomial::from_hex(curve.y),
                   Polynomial::from_hex(curve.order), curve.cofactor}};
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
  field::check_name_length(text, "curve");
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
