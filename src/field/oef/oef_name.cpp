#include "field/oef/oef_name.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "field/binary_field.hpp"
#include "field/names/modulus.hpp"
#include "field/names/polynomial_text.hpp"
#include "field/names/scanner.hpp"
#include "field/oef/odd_moduli.hpp"
#include "field/oef/order_text.hpp"
#include "field/oef/whole_text.hpp"

namespace gfjit::field {
namespace {

constexpr std::array<std::string_view, 3> oef_keys{"p", "m", "w"};

// Gives its place in oef_keys, and takes the = after it.
std::optional<std::size_t> accept_key(Scanner& in) {
  for (const auto& [word, place] : {std::pair<std::string_view, std::size_t>("p", 0),
                                    {"m", 1},
                                    {"w", 2},
                                    {"omega", 2},
                                    {"\xcf\x89", 2}}) {
    if (Scanner ahead = in; ahead.accept(word) && ahead.accept("=")) {
      in = ahead;
      return place;
    }
  }
  return std::nullopt;
}

using KeyValues = std::array<std::optional<Whole>, 3>;

// It stops at a modulus that follows p alone.
KeyValues read_values(Scanner& in, KeyValues values) {
  for (bool has_comma = false; has_comma || !in.at_end(); has_comma = in.accept(",")) {
    const std::optional<std::size_t> place = accept_key(in);
    if (!place && has_comma && !in.at_end() && values[0] && !values[1] && !values[2] &&
        (has_operator(in) || is_lone_polynomial(in)))
      break;
    if (!place)
      in.fail(values[0] && !values[1] && !values[2] ? "'m=', 'w=' or a modulus"
                                                    : "'p=', 'm=' or 'w='");
    if (values[*place])
      throw ModulusError(ModulusError::Kind::syntax,
                         std::string(oef_keys[*place]) + " is given twice");
    const std::string_view closing = in.accept_bracket();
    values[*place] = read_whole(in, oef_keys[*place]);
    in.expect(closing);
  }
  return values;
}

// Those that proof systems use, with the extension that Plonky3 gives each.
struct NamedPrime {
  std::string_view start;  // of its name, which a space, - or _ may part from the rest
  std::string_view rest;
  std::uint64_t p;
  int degree = 0;
  std::uint64_t w = 0;
};
constexpr NamedPrime mersenne31{"mersenne", "31", 0x7fffffff};
constexpr std::array<NamedPrime, 4> named_primes{{{"baby", "bear", 0x78000001, 4, 11},
                                                  {"koala", "bear", 0x7f000001, 4, 3},
                                                  {"goldilocks", "", 0xffffffff00000001, 2, 7},
                                                  mersenne31}};

const NamedPrime* accept_named_prime(Scanner& in) {
  // With more terms, m31 is a power of the variable m.
  if (Scanner ahead = in;
      ahead.accept("m31") && (ahead.at_end() || ahead.at(",") || ahead.at("^"))) {
    in = ahead;
    return &mersenne31;
  }
  for (const NamedPrime& named : named_primes) {
    Scanner ahead = in;
    if (!ahead.accept(named.start)) continue;
    if (!named.rest.empty() && !ahead.accept("_")) ahead.accept_minus();
    if (!ahead.accept(named.rest)) continue;
    in = ahead;
    return &named;
  }
  return nullptr;
}

PrimeField checked_prime(Whole value) {
  if (value == 2)
    throw std::invalid_argument("p is 2, but p= is for odd primes: name a binary field as GF(2^8)");
  if (value < 2 || value > UINT64_MAX)
    throw std::invalid_argument("p must be an odd prime below 2^64");
  const auto p = static_cast<std::uint64_t>(value);
  if (is_prime(p)) return PrimeField(p);
  std::uint64_t factor = 2;
  while (factor < 1 << 16 && p % factor != 0) ++factor;
  throw std::invalid_argument(
      "p = " + std::to_string(p) + " is composite, not prime" +
      (p % factor == 0 ? ": it has the factor " + std::to_string(factor) : ""));
}

std::string cause_of(const BinomialFault& fault, const Oef& field) {
  if (fault.kind == BinomialFault::Kind::needs_one_mod_four)
    return "4 divides m, but p is not 1 modulo 4, so no w will do";
  const std::string prime = std::to_string(fault.prime);
  if ((field.base.p - 1) % static_cast<std::uint64_t>(fault.prime) != 0)
    return prime + " divides m but not p - 1, so no w will do";
  return prime + " divides m, and w is " +
         (fault.prime == 2   ? "a square"
          : fault.prime == 3 ? "a cube"
                             : "a power with that exponent") +
         " modulo p";
}

Oef checked_binomial(const PrimeField& base, Whole m, Whole w) {
  const Whole p = base.p;
  if (m < 1 || m > most_oef_degree) fail_as_odd_degree();
  if (w == 0 && m > 1)
    throw ModulusError(ModulusError::Kind::reducible, "the binomial is reducible: w is 0");
  if (w >= p || w <= -p)
    throw std::invalid_argument("w must be above -p and below p = " + std::to_string(base.p));
  Oef field{base, static_cast<int>(m), static_cast<std::uint64_t>(w < 0 ? w + p : w)};
  if (const auto fault = find_binomial_fault(base, field.degree, field.binomial_w()))
    throw ModulusError(ModulusError::Kind::reducible,
                       "the binomial x^m - w is reducible: " + cause_of(*fault, field));
  return field;
}

Oef read_odd_modulus(Scanner& in, const PrimeField& base) {
  Coefficients modulus = read_polynomial_over(in, base.p).coefficients;
  if (modulus.size() < 2 || modulus.size() > std::size_t{most_oef_degree} + 1) fail_as_odd_degree();
  if (modulus.back() != 1)
    throw std::invalid_argument("the modulus is not monic: its leading coefficient is " +
                                std::to_string(modulus.back()) + ", so divide it by that");
  Oef field(base, std::move(modulus));
  if (field.is_binomial()) return checked_binomial(base, field.degree, field.binomial_w());
  if (const std::optional<int> degree = least_factor_degree(field))
    throw ModulusError(ModulusError::Kind::reducible,
                       "the modulus is reducible: it has a factor of degree " +
                           std::to_string(*degree) + " over GF(" + std::to_string(base.p) + ")");
  return field;
}

Oef read_by_order(Scanner& in) {
  Scanner whole = in;
  const auto [p, degree] = read_odd_order(in);
  if (degree == 1 && in.at("[")) return read_odd_modulus(whole, PrimeField(p));
  in.expect_end();
  return default_oef(PrimeField(p), degree);
}

Oef read_by_keys(Scanner& in, const KeyValues& known = {}) {
  const KeyValues values = read_values(in, known);
  const auto given = [&](std::size_t place) {
    if (const std::optional<Whole>& value = values[place]) return *value;
    throw ModulusError(ModulusError::Kind::syntax,
                       std::string(oef_keys[place]) +
                           " is missing: x^m - w over GF(p) is written as p=2^31-1,m=6,w=7");
  };
  const Whole p = given(0);
  if (!in.at_end()) return read_odd_modulus(in, checked_prime(p));
  if (!values[1] && !values[2]) return {checked_prime(p), 1, 0};
  const Whole m = given(1);
  const Whole w = given(2);
  return checked_binomial(checked_prime(p), m, w);
}

// Another power would have gfjit's basis under a name that suggests Plonky3's.
Oef read_after_name(Scanner& in, const NamedPrime& named) {
  const PrimeField base(named.p);
  if (in.at_end()) return {base, 1, 0};
  if (in.accept(",")) {
    Scanner ahead = in;
    return accept_key(ahead) ? read_by_keys(in, {named.p}) : read_odd_modulus(in, base);
  }
  const std::string name = std::string(named.start).append(named.rest);
  const std::string degree = in.accept_power();
  if (named.degree != 0 && degree == std::to_string(named.degree) && in.at_end())
    return {base, named.degree, named.w};
  throw ModulusError(
      ModulusError::Kind::syntax,
      "over that prime, only " +
          (named.degree == 0 ? "cm31 and qm31 have names"
                             : name + "^" + std::to_string(named.degree) + " has a name") +
          "; for another extension, give its modulus after a comma, or its order as GF(" +
          std::to_string(named.p) + "^m)");
}

// Takes the text up to n, if it ends with ", u^2 = n", and gives what came before that.
std::optional<std::string_view> accept_base_of_step(Scanner& in, std::string_view text) {
  for (Scanner ahead = in; !ahead.at_end(); ahead.take(ahead.next_token().size())) {
    const std::size_t length = ahead.position() - 1;
    if (ahead.accept_all({",", "u", "^", "2", "="}) || ahead.accept_all({",", "u", "²", "="})) {
      in = ahead;
      return text.substr(0, length);
    }
  }
  return std::nullopt;
}

void check_room_for_step(const Oef& field) {
  if (2 * field.degree <= most_oef_degree) return;
  throw ModulusError(ModulusError::Kind::degree, "the quadratic extension would have degree " +
                                                     std::to_string(2 * field.degree) +
                                                     ", and the most is " +
                                                     std::to_string(most_oef_degree));
}

}  // namespace

bool names_oef(std::string_view text) {
  Scanner in(text);
  if (accept_key(in)) return !is_lone_polynomial(in);
  return in.at("qm31") || in.at("cm31") || at_odd_order(in) || accept_named_prime(in) != nullptr;
}

std::string note_on_prime(std::string_view text, bool was_refused) {
  Scanner in(text);
  Whole p = 0;
  try {
    p = read_whole(in, "p");
  } catch (const std::invalid_argument&) {
    return "";
  }
  const bool is_likely =
      was_refused ? p > max_degree && p <= UINT64_MAX && is_prime(static_cast<std::uint64_t>(p))
                  : std::ranges::count(named_primes, p, &NamedPrime::p) != 0;
  if (!in.at_end() || !is_likely) return "";
  return "for the prime field, write p=" + std::to_string(static_cast<std::uint64_t>(p));
}

Oef parse_oef(std::string_view text) {
  check_name_length(text, "field");
  Scanner in(text);
  if (const NamedPrime* named = accept_named_prime(in)) return read_after_name(in, *named);
  if (in.accept("cm31")) {
    in.expect_end();
    return {PrimeField(mersenne31.p), 2, mersenne31.p - 1};
  }
  return in.at("gf") ? read_by_order(in) : read_by_keys(in);
}

OddField parse_odd_field(std::string_view text, bool is_quadratic) {
  check_name_length(text, "field");
  Scanner in(text);
  if (in.accept("qm31")) {
    in.expect_end();
    return {parse_oef("cm31"), {2, 1}};
  }
  const std::optional<std::string_view> base = accept_base_of_step(in, text);
  OddField field{parse_oef(base.value_or(text))};
  if (!base && !is_quadratic) return field;
  check_room_for_step(field.oef);
  if (!base) return {field.oef, first_non_square(field.oef)};
  field.n = read_polynomial_over(in, field.oef.base.p, field.oef.degree).coefficients;
  if (field.n.size() > field.oef.words())
    throw std::invalid_argument("in u^2 = n, the degree of n must be below " +
                                std::to_string(field.oef.degree));
  field.n.resize(field.oef.words());
  if (is_square(field.oef, field.n))
    throw ModulusError(ModulusError::Kind::reducible, "u^2 - n is reducible: n is a square");
  return field;
}

}  // namespace gfjit::field
