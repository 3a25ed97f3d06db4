#include "field/oef/oef_name.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "field/names/modulus.hpp"
#include "field/names/polynomial_text.hpp"
#include "field/names/scanner.hpp"

namespace gfjit::field {
namespace {

using Whole = __int128;

// Far beyond any value that is allowed, and far from overflow.
constexpr Whole largest_whole = Whole{1} << 100;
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

[[noreturn]] void fail_as_degree() {
  throw ModulusError(ModulusError::Kind::degree,
                     "the degree m must be from 2 to " + std::to_string(most_oef_degree));
}

class WholeReader {
 public:
  WholeReader(Scanner& in, std::string_view key) : in_(in), key_(key) {}

  // As 15 * 2^27 + 1.
  Whole sum() {
    Whole total = 0;
    bool is_negative = in_.accept_minus();
    if (!is_negative) in_.accept("+");
    do {
      Whole term = power();
      while (in_.accept_times()) term = product(term, power());
      total = bounded(is_negative ? total - term : total + term);
      is_negative = in_.accept_minus();
    } while (is_negative || in_.accept("+"));
    return total;
  }

 private:
  [[noreturn]] void fail_as_large() const {
    if (key_ == "m") fail_as_degree();
    throw std::invalid_argument(std::string(key_) + " is too large: it must be below 2^64");
  }
  [[nodiscard]] Whole bounded(Whole value) const {
    if (value > largest_whole || value < -largest_whole) fail_as_large();
    return value;
  }
  [[nodiscard]] Whole product(Whole a, Whole b) const {
    if (b != 0 && a > largest_whole / b) fail_as_large();
    return a * b;
  }

  Whole number() {
    const std::string_view token = in_.next_token();
    const bool is_hex = in_.at("0x") && token.size() > 2;
    std::string_view digits = token.substr(is_hex ? 2 : 0);
    while (digits.size() > 1 && digits[0] == '0') digits.remove_prefix(1);
    // So many digits are too large in either base.
    const auto value = polynomial_in_base(digits.substr(0, 40), is_hex ? 16 : 10);
    if (!value) in_.fail("a number");
    if (value->degree() > 100) fail_as_large();
    in_.take(token.size());
    return bounded(Whole{value->word(1)} << 64 | value->word(0));
  }

  // After a sign it may be in hex too.
  std::optional<Whole> accept_exponent() {
    if (in_.accept("^") || in_.accept("**")) {
      const std::string_view closing = in_.accept_bracket();
      const Whole exponent = number();
      in_.expect(closing);
      return exponent;
    }
    const std::string superscript = in_.accept_power();
    if (superscript.empty()) return std::nullopt;
    Scanner digits(superscript);
    return WholeReader(digits, key_).number();
  }

  Whole power() {
    const Whole base = number();
    const std::optional<Whole> exponent = accept_exponent();
    if (!exponent) return base;
    Whole value = 1;
    for (Whole left = std::min<Whole>(*exponent, 128); left > 0; --left)
      value = product(value, base);
    return value;
  }

  Scanner& in_;
  std::string_view key_;
};

std::array<Whole, 3> read_values(Scanner& in) {
  std::array<Whole, 3> values{};
  std::array<bool, 3> is_given{};
  do {
    const std::optional<std::size_t> place = accept_key(in);
    if (!place) in.fail("'p=', 'm=' or 'w='");
    if (std::exchange(is_given[*place], true))
      throw ModulusError(ModulusError::Kind::syntax,
                         std::string(oef_keys[*place]) + " is given twice");
    const std::string_view closing = in.accept_bracket();
    values[*place] = WholeReader(in, oef_keys[*place]).sum();
    in.expect(closing);
  } while (in.accept(",") || !in.at_end());
  for (std::size_t place = 0; place < oef_keys.size(); ++place) {
    if (!is_given[place])
      throw ModulusError(ModulusError::Kind::syntax,
                         std::string(oef_keys[place]) +
                             " is missing: x^m - w over GF(p) is written as p=2^31-1,m=6,w=7");
  }
  return values;
}

// Those that proof systems use, in Plonky3's bases.
struct NamedExtension {
  std::string_view prime;
  std::string_view degree;
  std::string_view definition;
};
constexpr std::array<NamedExtension, 3> named_extensions{
    {{"babybear", "4", "p=15*2^27+1,m=4,w=11"},
     {"koalabear", "4", "p=2^31-2^24+1,m=4,w=3"},
     {"goldilocks", "2", "p=2^64-2^32+1,m=2,w=7"}}};

// Any other text is its own definition.
std::string_view definition_of(std::string_view text) {
  for (const auto& [prime, degree, definition] : named_extensions) {
    Scanner in(text);
    if (!in.accept(prime)) continue;
    if (in.accept_power() == degree && in.at_end()) return definition;
    throw ModulusError(ModulusError::Kind::syntax,
                       "over that prime, only " + std::string(prime) + "^" + std::string(degree) +
                           " has a name; it is " + std::string(definition));
  }
  return text;
}

PrimeField checked_prime(Whole value) {
  if (value == 2)
    throw std::invalid_argument(
        "p is 2, which has no irreducible binomial: name a binary field, as GF(2^8)");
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

}  // namespace

bool names_oef(std::string_view text) {
  Scanner in(text);
  if (accept_key(in)) return !is_lone_polynomial(in);
  return std::ranges::any_of(named_extensions,
                             [&](const NamedExtension& named) { return in.at(named.prime); });
}

Oef parse_oef(std::string_view text) {
  check_name_length(text, "field");
  Scanner in(definition_of(text));
  const auto [p, m, w] = read_values(in);
  const PrimeField base = checked_prime(p);
  if (m < 2 || m > most_oef_degree) fail_as_degree();
  if (w == 0)
    throw ModulusError(ModulusError::Kind::reducible, "the binomial is reducible: w is 0");
  if (w >= p || w <= -p)
    throw std::invalid_argument("w must be above -p and below p = " + std::to_string(base.p));
  const Oef field{base, static_cast<int>(m), static_cast<std::uint64_t>(w < 0 ? w + p : w)};
  if (const std::optional<BinomialFault> fault =
          find_binomial_fault(base, field.degree, field.binomial_w()))
    throw ModulusError(ModulusError::Kind::reducible,
                       "the binomial x^m - w is reducible: " + cause_of(*fault, field));
  return field;
}

}  // namespace gfjit::field
