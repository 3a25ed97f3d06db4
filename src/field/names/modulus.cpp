#include "field/names/modulus.hpp"

#include <algorithm>
#include <array>

#include "field/binary_field.hpp"
#include "field/excerpt.hpp"
#include "field/irreducible.hpp"
#include "field/low_weight.hpp"
#include "field/names/conway.hpp"
#include "field/names/other_readings.hpp"
#include "field/names/polynomial_text.hpp"

namespace gfjit::field {
namespace {

using Kind = ModulusError::Kind;

// Written out in full, the longest modulus takes 36 KB.
constexpr std::size_t max_name_bytes = std::size_t{1} << 20;
// Trial division up to here takes a few milliseconds at most.
constexpr int max_named_factor_degree = 8;

struct NamedModulus {
  std::array<std::string_view, 5> names;
  std::string_view exponents;
};

// From SEC 2, FIPS 186-4, FIPS 197, SP 800-38D and RFC 8452.
constexpr std::array<NamedModulus, 12> named_moduli = {{
    {{"aes"}, "8,4,3,1"},
    {{"ghash"}, "128,7,2,1"},
    {{"polyval"}, "128,127,126,121"},
    {{"sect113r1", "sect113r2"}, "113,9"},
    {{"sect131r1", "sect131r2"}, "131,8,3,2"},
    {{"b-163", "k-163", "sect163k1", "sect163r1", "sect163r2"}, "163,7,6,3"},
    {{"sect193r1", "sect193r2"}, "193,15"},
    {{"b-233", "k-233", "sect233k1", "sect233r1"}, "233,74"},
    {{"sect239k1"}, "239,158"},
    {{"b-283", "k-283", "sect283k1", "sect283r1"}, "283,12,7,5"},
    {{"b-409", "k-409", "sect409k1", "sect409r1"}, "409,87"},
    {{"b-571", "k-571", "sect571k1", "sect571r1"}, "571,10,5,2"},
}};

void check_degree(int degree) {
  if (degree < 0) fail_as_out_of_range("the zero polynomial");
  if (degree < min_degree || degree > max_degree)
    fail_as_out_of_range("degree " + std::to_string(degree));
}

void check_irreducible(const Polynomial& modulus) {
  if (is_irreducible(modulus)) return;
  const int weight = modulus.weight();
  std::string cause = weight <= 7 ? modulus.to_string()
                                  : "the modulus of degree " + std::to_string(modulus.degree()) +
                                        " with " + std::to_string(weight) + " terms";
  cause += " is reducible";
  if (const auto factor = least_factor(modulus, max_named_factor_degree)) {
    cause += ": it is divisible by " + factor->to_string();
  }
  throw ModulusError(Kind::reducible, cause);
}

Polynomial modulus_of_degree(int degree) {
  check_degree(degree);
  return low_weight_modulus(degree);
}

Polynomial read_exponents_or_degree(Scanner& in) {
  const std::string_view closing = in.accept_bracket();
  Polynomial sum;
  do {
    const std::size_t position = in.position();
    add_term(sum, exponent_of(in.take_decimal("a decimal exponent"), position), position);
  } while (in.accept(",") || in.at_digit());
  in.expect(closing);
  if (!in.at_end()) in.fail(closing.empty() ? "',' or the end" : "the end");

  if (closing.empty() && sum.weight() == 1) return modulus_of_degree(sum.degree());
  return sum.bit(0) ? sum : sum + Polynomial::monomial(0);
}

// The m of an order 2^m in brackets, which is written as a power or, if that is allowed, as its
// value.
int read_order(Scanner& in, bool may_be_value) {
  const std::string_view closing = in.accept_bracket();
  if (closing.empty()) in.fail("'('");
  const Scanner at_base = in;
  const Polynomial base = polynomial_in_base(in.take_decimal("the field's order"), 10).value();
  const std::size_t position = in.position() + 1;
  Scanner ahead = in;
  const std::string power = ahead.accept(",") && ahead.at_digit() && in.accept(",")
                                ? std::string(in.take_decimal("a degree"))
                                : in.accept_power();
  if (power.empty() && !may_be_value)
    at_base.fail("2^m, since one number may be a degree or an order,");
  if (base.weight() != 1) at_base.fail("a power of 2, or else a name such as p=7,m=2,w=3,");
  const int degree = base.degree() * (power.empty() ? 1 : exponent_of(power, position));
  if (in.at(",")) {
    throw ModulusError(Kind::syntax,
                       "an order takes no more arguments; give the modulus alone, or conway(2^" +
                           std::to_string(degree) + ") for the default of Sage and galois");
  }
  in.expect(closing);
  in.expect_end();
  check_degree(degree);
  return degree;
}

Polynomial read_conway(Scanner& in) {
  const int degree = read_order(in, false);
  if (std::optional<Polynomial> modulus = conway_polynomial(degree)) return std::move(*modulus);
  throw ModulusError(Kind::degree, "no Conway polynomial of degree " + std::to_string(degree) +
                                       " is known; give the modulus that the other tool prints");
}

Polynomial read_name(Scanner& in) {
  for (const auto& [names, exponents] : named_moduli) {
    for (const std::string_view name : names) {
      Scanner attempt = in;
      if (name.empty() || !attempt.accept(name) || !attempt.at_end()) continue;
      Scanner definition(exponents);
      return read_exponents_or_degree(definition);
    }
  }
  throw ModulusError(Kind::syntax,
                     "unknown field name " + quote_excerpt(in.rest()) + " at position " +
                         std::to_string(in.position()) +
                         "; a field is written as x^8+x^4+x^3+x+1, 8,4,3,1, 0x11b, GF(2^8), "
                         "conway(2^8), aes, B-233, babybear^4, qm31 or p=2^31-1,m=6,w=7");
}

// Picks the form early, so that an error speaks of the form that the writer had in mind.
Polynomial read_any_form(Scanner& in) {
  if (in.at_end()) throw ModulusError(Kind::syntax, "the field's name is empty");
  if (std::optional<WrittenNumber> number = accept_modulus_number(in))
    return std::move(number->value);
  if (Scanner ahead = in; ahead.accept_all({"gf", "(", "2", ")", "["})) return read_polynomial(in);
  if (in.accept("gf")) return low_weight_modulus(read_order(in, true));
  if (in.accept("conway")) return read_conway(in);
  if (Scanner ahead = in; ahead.accept("2") && !ahead.accept_power().empty() && ahead.at_end())
    throw ModulusError(Kind::syntax,
                       quote_excerpt(in.rest()) + " is an order; write it as GF(2^m)");
  if (Scanner ahead = in; ahead.accept_all({"p", "="}) && !is_lone_polynomial(ahead)) {
    throw ModulusError(
        Kind::syntax,
        "only binary fields will do here; curves over GF(p^m) come from gfjit_oef_curve_init");
  }
  const bool has_sign = in.rest().find_first_of("+^*=$") != std::string_view::npos;
  Scanner inside = in;
  const bool has_bracket = !inside.accept_bracket().empty();
  if (!has_sign && (inside.at_digit() || in.at("-") || has_bracket)) {
    const bool is_sum = has_operator(in) && !first_variable(in).empty();
    return is_sum ? read_polynomial(in) : read_exponents_or_degree(in);
  }
  // A name's first word has several letters, or is B or K before a number.
  const bool starts_as_name =
      in.next_token().find_first_not_of("0123456789", 1) != std::string_view::npos || in.at("b-") ||
      in.at("k-");
  if (has_sign || !starts_as_name) return read_polynomial(in);
  return read_name(in);
}

}  // namespace

void check_name_length(std::string_view name, const char* owner) {
  if (name.size() <= max_name_bytes) return;
  throw ModulusError(Kind::syntax, "the " + std::string(owner) + "'s name is too long: " +
                                       std::to_string(name.size()) + " bytes, where the limit is " +
                                       std::to_string(max_name_bytes));
}

Polynomial parse_modulus(std::string_view text) {
  check_name_length(text, "field");
  try {
    Scanner in(text);
    Polynomial modulus = read_any_form(in);
    check_degree(modulus.degree());
    check_irreducible(modulus);
    return modulus;
  } catch (const ModulusError& refusal) {
    throw ModulusError(refusal.kind(), refusal.what() + likely_readings(text));
  }
}

std::string spelling_of(const Polynomial& modulus) {
  return modulus.weight() <= 9 ? modulus.to_string() : "0x" + modulus.to_hex();
}

std::optional<std::string_view> base_of_quadratic(std::string_view text) {
  const std::size_t comma = text.rfind(',');
  if (comma == std::string_view::npos) return std::nullopt;
  Scanner in(text.substr(comma + 1));
  if (!in.at("u") || read_polynomial(in) != Polynomial::from_exponents(std::array{2, 1, 0}))
    return std::nullopt;
  return text.substr(0, comma);
}

std::optional<WrittenNumber> accept_modulus_number(Scanner& in) {
  Scanner ahead = in;
  const bool is_named = ahead.accept_all({"poly", "="});
  struct Base {
    std::string_view prefix;
    int bits;
    const char* digit;
  };
  for (const auto& [prefix, bits, digit] :
       {Base{"0x", 4, "a hex digit"}, {"0b", 1, "a binary digit"}, {"0o", 3, "an octal digit"}}) {
    if (!ahead.accept(prefix)) continue;
    // Source code may part the digits, and give the number a type.
    std::string digits;
    do {
      const std::string_view rest = ahead.rest();
      const auto is_digit = [base = 1 << bits](char c) { return is_digit_in_base(c, base); };
      digits += ahead.take(
          static_cast<std::size_t>(std::ranges::find_if_not(rest, is_digit) - rest.begin()));
    } while (ahead.accept("_") || ahead.accept("'"));
    for (const char* suffix : {"u", "l", "l"}) ahead.accept(suffix);
    if (digits.empty() || !ahead.at_end()) ahead.fail(digit);
    in = ahead;
    return WrittenNumber{polynomial_in_base(digits, 1 << bits).value(),
                         bits * static_cast<int>(digits.size())};
  }
  if (!is_named || has_operator(ahead)) return std::nullopt;
  if (ahead.at("0") && ahead.next_token().size() > 1)
    ahead.fail("0o for octal, or else no leading zero,");
  const std::string_view digits = ahead.take_decimal("a number");
  ahead.expect_end();
  in = ahead;
  return WrittenNumber{polynomial_in_base(digits, 10).value(), 0};
}

}  // namespace gfjit::field
