#include "field/names/polynomial_text.hpp"

#include <algorithm>
#include <charconv>
#include <gfjit/detail/hex.hpp>

#include "field/binary_field.hpp"
#include "field/excerpt.hpp"
#include "field/names/modulus.hpp"

namespace gfjit::field {
namespace {

using Carried = unsigned __int128;

constexpr std::string_view decimal_digits = "0123456789";

bool is_latin(char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; }

// A variable, and the digits that touch it.
struct Letter {
  std::string name;  // empty if none came
  std::string_view digits;
};

// A Latin, small Greek or italic letter, a letter's name in TeX, or Magma's $.1 or F.1.
Letter accept_letter(Scanner& in) {
  const std::string_view token = in.next_token();
  if (token.empty()) return {};
  if (in.rest().substr(1).starts_with(".1") && (token == "$" || is_latin(token[0])))
    return {std::string(in.take(3)), {}};
  if ((token.size() == 2 && token >= "α" && token <= "ω") ||
      (token.size() == 4 && token >= "𝑎" && token <= "𝑧"))
    return {std::string(in.take(token.size())), {}};
  for (const char* name :
       {"\\alpha", "\\beta", "\\gamma", "\\theta", "\\xi", "\\zeta", "\\omega"}) {
    if (in.accept(name)) return {name, {}};
  }
  if (!is_latin(token[0]) || token.find_first_not_of(decimal_digits, 1) != std::string_view::npos)
    return {};
  return {{static_cast<char>(token[0] | ' ')}, in.take(token.size()).substr(1)};
}

class TermReader {
 public:
  TermReader(Scanner& in, std::uint64_t p, int degree) : in_(in), p_(p), degree_(degree) {}

  // With what tools and documents put around it.
  WrittenPolynomial whole() {
    const bool is_tex = !in_.at("$.") && in_.accept("$");
    const bool is_displayed = in_.accept_all({"{", "\\displaystyle"});
    skip_prefix();
    if (in_.accept_all({"poly", "("})) {
      sum();
      skip_domain();
      in_.expect(")");
    } else {
      const std::string_view closing = in_.accept("<") ? ">" : in_.accept_bracket();
      sum();
      in_.expect(closing);
    }
    skip_suffix();
    if (is_displayed) in_.expect("}");
    if (is_tex) in_.expect("$");
    if (!in_.at_end()) in_.fail("'+' or the end");
    while (!coefficients_.empty() && coefficients_.back() == 0) coefficients_.pop_back();
    return {std::move(coefficients_), std::move(variable_)};
  }

 private:
  // A name as in "f(x) =", a ring as in "GF(2)[x]/", or PARI's "Mod(1, 2)*" before a bracket.
  void skip_prefix() {
    const std::string p = std::to_string(p_);
    if (Scanner ahead = in_; !ahead.at_digit()) {
      ahead.take(ahead.next_token().size());
      const bool has_variable = ahead.accept("(") && !accept_letter(ahead).name.empty();
      if ((!has_variable || ahead.accept(")")) && (ahead.accept("=") || ahead.accept(":=")))
        in_ = ahead;
    }
    if (in_.accept_all({"gf", "(", p, ")", "["})) {
      variable_ = accept_letter(in_).name;
      in_.expect("]");
      in_.expect("/");
    }
    if (Scanner ahead = in_; ahead.accept_all({"mod", "(", "1", ",", p, ")", "*"}) && ahead.at("("))
      in_ = ahead;
  }

  // As galois and SymPy print it.
  void skip_domain() {
    if (!in_.accept(",")) return;
    if (!accept_letter(in_).name.empty()) in_.expect(",");
    if (in_.accept_all({"modulus", "="})) return expect_characteristic();
    in_.expect("gf");
    in_.expect("(");
    expect_characteristic();
    in_.expect(")");
  }

  void skip_suffix() {
    if (degree_ == 0) in_.accept_all({"=", "0"});
    if (const bool has_bracket = in_.accept_all({"(", "mod"}); has_bracket || in_.accept("mod")) {
      expect_characteristic();
      if (has_bracket) in_.expect(")");
    }
    if (in_.rest().find_first_of(decimal_digits) == std::string_view::npos && !in_.accept("."))
      in_.accept(";");
  }

  void expect_characteristic() {
    const std::string p = std::to_string(p_);
    if (in_.next_token() != p) in_.fail("the field's characteristic, " + p + ",");
    in_.take(p.size());
  }

  void sum() {
    bool is_negative = in_.accept_minus();
    do {
      const std::size_t position = in_.position();
      const auto [coefficient, exponent] = term();
      add_term(seen_, exponent, position);
      const auto place = static_cast<std::size_t>(exponent);
      coefficients_.resize(std::max(coefficients_.size(), place + 1));
      coefficients_[place] = is_negative && coefficient != 0 ? p_ - coefficient : coefficient;
      is_negative = in_.accept_minus();
    } while (is_negative || in_.accept("+") || (p_ == 2 && in_.accept("⊕")));
  }

  std::pair<std::uint64_t, int> term() {
    const bool is_pari = in_.accept_all({"mod", "("});
    if (!is_pari && !in_.at_digit()) return {1, power(degree_ == 0)};
    const std::uint64_t factor = coefficient();
    if (is_pari) {
      in_.expect(",");
      expect_characteristic();
      in_.expect(")");
    }
    Scanner ahead = in_;
    return {factor, !accept_letter(ahead).name.empty() || in_.accept_times() ? power(false) : 0};
  }

  std::uint64_t coefficient() {
    const std::string_view rest = in_.rest();
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
    if (error != std::errc() || value >= p_)
      in_.fail(p_ == 2 ? "a coefficient of 0 or 1" : "a coefficient below " + std::to_string(p_));
    in_.take(static_cast<std::size_t>(end - rest.data()));
    return value;
  }

  // The first variable that is used becomes the only one allowed. MATLAB, and a paste from a PDF,
  // leave the caret out; but in an element or after a coefficient, a3 and 0x53 are more likely
  // numbers.
  int power(bool may_lack_caret) {
    const Scanner start = in_;
    auto [name, digits] = accept_letter(in_);
    const std::size_t position = in_.position() + (in_.at("^") ? 1 : 0);
    const std::string exponent = name.empty() ? "" : in_.accept_power();
    if (!digits.empty()) {
      const std::string indexed = name + std::string(digits);
      if (degree_ > 0 ? indexed == "z" + std::to_string(degree_)
                      : !exponent.empty() || indexed == variable_) {
        name = indexed;
        digits = {};
      } else if (!may_lack_caret) {
        start.fail("a power with its caret, as x^2,");
      }
    }
    if (variable_.empty()) variable_ = name;
    if (name.empty() || name != variable_) {
      start.fail("1 or a power of " + (variable_.empty()       ? "one letter"
                                       : variable_.size() == 1 ? variable_
                                                               : "the same variable"));
    }
    if (!digits.empty()) return exponent_of(digits, start.position() + 1);
    return exponent.empty() ? 1 : exponent_of(exponent, position);
  }

  Scanner& in_;
  std::uint64_t p_;
  int degree_;
  std::string variable_;
  Polynomial seen_;  // the exponents so far
  std::vector<std::uint64_t> coefficients_;
};

}  // namespace

void fail_as_out_of_range(const std::string& degree) {
  throw ModulusError(ModulusError::Kind::degree,
                     degree + " is out of range: the degree must be from " +
                         std::to_string(min_degree) + " to " + std::to_string(max_degree));
}

int exponent_of(std::string_view digits, std::size_t position) {
  int exponent = 0;
  const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), exponent);
  if (result.ec != std::errc() || exponent > max_degree)
    fail_as_out_of_range(quote_excerpt(digits) + " at position " + std::to_string(position));
  return exponent;
}

void add_term(Polynomial& sum, int exponent, std::size_t position) {
  if (sum.bit(exponent)) {
    throw ModulusError(ModulusError::Kind::syntax, "exponent " + std::to_string(exponent) +
                                                       " is repeated at position " +
                                                       std::to_string(position));
  }
  sum += Polynomial::monomial(exponent);
}

WrittenPolynomial read_polynomial_over(Scanner& in, std::uint64_t p, int degree) {
  return TermReader(in, p, degree).whole();
}

Polynomial read_polynomial(Scanner& in, int degree) {
  std::vector<int> exponents;
  for (int exponent = 0;
       const std::uint64_t coefficient : read_polynomial_over(in, 2, degree).coefficients) {
    if (coefficient != 0) exponents.push_back(exponent);
    ++exponent;
  }
  return Polynomial::from_exponents(exponents);
}

bool has_operator(Scanner in) {
  for (in.accept_minus(); !in.at_end(); in.take(in.next_token().size())) {
    if (in.at("+") || in.at("^") || in.at("*") || in.at("⊕") || in.accept_minus() ||
        in.accept_times() || !in.accept_power().empty())
      return true;
  }
  return false;
}

std::string first_variable(Scanner in) {
  for (; !in.at_end(); in.take(in.next_token().size())) {
    const Letter letter = accept_letter(in);
    if (!letter.name.empty()) return letter.name + std::string(letter.digits);
  }
  return "";
}

bool is_lone_polynomial(const Scanner& in) {
  return in.rest().find_first_of(",=") == std::string_view::npos && !first_variable(in).empty();
}

bool is_digit_in_base(char digit, int base) {
  const auto letter = static_cast<detail::hex::Byte>(digit);
  return detail::hex::fault_in(letter) == 0 && detail::hex::value_of(letter) < base;
}

std::optional<Polynomial> polynomial_in_base(std::string_view digits, int base) {
  if (digits.empty() ||
      !std::ranges::all_of(digits, [base](char digit) { return is_digit_in_base(digit, base); }))
    return std::nullopt;
  if (base == 16) return Polynomial::from_hex(digits);
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  // The conversion takes quadratic time.
  if (digits.size() > 2 * std::size_t{max_degree})
    fail_as_out_of_range("a number of " + std::to_string(digits.size()) + " digits");
  std::vector<std::uint64_t> words;
  for (const char digit : digits) {
    Carried carry = static_cast<unsigned>(digit - '0');
    for (std::uint64_t& word : words) {
      carry += Carried{word} * static_cast<unsigned>(base);
      word = static_cast<std::uint64_t>(carry);
      carry >>= 64;
    }
    if (carry != 0) words.push_back(static_cast<std::uint64_t>(carry));
  }
  return Polynomial::from_words(std::move(words));
}

std::string digits_in_base(const Polynomial& number, int base) {
  // So many digits at a time, which fit a word.
  const int piece_digits = base == 2 ? 63 : 19;
  std::uint64_t piece = 1;
  for (int i = 0; i < piece_digits; ++i) piece *= static_cast<unsigned>(base);
  std::vector<std::uint64_t> words(number.words().begin(), number.words().end());
  std::string digits;
  while (!words.empty()) {
    std::uint64_t rest = 0;
    for (std::size_t i = words.size(); i-- > 0;) {
      const Carried value = Carried{rest} << 64 | words[i];
      words[i] = static_cast<std::uint64_t>(value / piece);
      rest = static_cast<std::uint64_t>(value % piece);
    }
    if (words.back() == 0) words.pop_back();
    for (int i = 0; i < piece_digits && (rest != 0 || !words.empty());
         ++i, rest /= static_cast<unsigned>(base))
      digits += static_cast<char>('0' + rest % static_cast<unsigned>(base));
  }
  return digits.empty() ? "0" : std::string(digits.rbegin(), digits.rend());
}

}  // namespace gfjit::field
