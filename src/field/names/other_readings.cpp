#include "field/names/other_readings.hpp"

#include <algorithm>
#include <vector>

#include "field/binary_field.hpp"
#include "field/irreducible.hpp"
#include "field/names/modulus.hpp"
#include "field/names/polynomial_text.hpp"

namespace gfjit::field {
namespace {

// So that a message stays short. It holds a modulus of degree 256 and more.
constexpr std::size_t most_readings_bytes = 160;

Polynomial reversed(const Polynomial& bits, int width) {
  std::vector<int> exponents = bits.exponents();
  for (int& exponent : exponents) exponent = width - 1 - exponent;
  return Polynomial::from_exponents(exponents);
}

class Readings {
 public:
  void offer(const std::optional<Polynomial>& modulus, const std::string& how) {
    if (!modulus || modulus->degree() < min_degree || modulus->degree() > max_degree ||
        std::ranges::count(offered_, *modulus) != 0)
      return;
    const std::string hex = "0x" + modulus->to_hex();
    const std::string entry = (text.empty() ? "" : " or ") +
                              (hex.size() < 80 ? hex : modulus->to_string()) + " (" + how + ")";
    if (text.size() + entry.size() > most_readings_bytes || !is_irreducible(*modulus)) return;
    offered_.push_back(*modulus);
    text += entry;
  }

  void of_bare_number(std::string_view digits) {
    offer(polynomial_in_base(digits, 2), "in binary");
    if (digits.starts_with('0')) offer(polynomial_in_base(digits, 8), "in octal");
    offer(polynomial_in_base(digits, 10), "in decimal");
  }

  // Tables of CRCs and source code drop one end of the polynomial, or reflect it. `width` is the
  // number of bits that were written.
  void of_bits(const Polynomial& bits, int width) {
    const auto with_top = [&](int degree) {
      if (degree > bits.degree()) offer(Polynomial::monomial(degree) + bits, "with its top term");
    };
    with_top(std::min(width, max_degree));
    for (int degree = 8; degree <= 32; degree *= 2) with_top(degree);
    offer((bits << 1) + Polynomial::monomial(0), "Koopman's form");
    const int length = bits.degree() + 1;
    offer(Polynomial::monomial(length) + reversed(bits, length), "reflected");
    for (int degree = 64; degree <= 256; degree *= 2) with_top(degree);
  }

  // As NTL prints a polynomial, or in the other order as MATLAB and galois take one.
  void of_coefficients(Scanner in) {
    const std::string_view closing = in.accept_bracket();
    std::string digits;
    for (; in.next_token() == "0" || in.next_token() == "1"; in.accept(",")) digits += in.take(1);
    if (digits.size() < 3 || !in.accept(closing) || !in.at_end()) return;
    offer(polynomial_in_base(std::string(digits.rbegin(), digits.rend()), 2), "constant first");
    offer(polynomial_in_base(digits, 2), "constant last");
  }

  std::string text;

 private:
  std::vector<Polynomial> offered_;
};

void find_readings(Readings& readings, Scanner in) {
  readings.of_coefficients(in);
  Scanner after = in;
  const bool is_named = after.accept_all({"poly", "="});
  const std::string_view token = after.take(after.next_token().size());
  if (is_named && after.at_end()) readings.of_bare_number(token);
  if (const std::optional<WrittenNumber> number = accept_modulus_number(in)) {
    readings.of_bits(number->value, number->bits);
  } else if (after.at_end()) {
    readings.of_bare_number(token);
    readings.offer(polynomial_in_base(token, 8), "in octal");
    const bool has_suffix = token.ends_with('h') || token.ends_with('H');
    readings.offer(polynomial_in_base(token.substr(0, token.size() - (has_suffix ? 1 : 0)), 16),
                   "in hex");
  } else if (const Polynomial sum = read_polynomial(in); !sum.bit(0)) {
    readings.offer(sum + Polynomial::monomial(0), "with its constant term");
  }
}

}  // namespace

std::string likely_readings(std::string_view name) {
  Readings readings;
  try {
    find_readings(readings, Scanner(name));
  } catch (const ModulusError&) {  // NOLINT(bugprone-empty-catch): it has no more readings
  }
  return readings.text.empty() ? "" : "; did you mean " + readings.text + "?";
}

std::string note_on_reading(std::string_view name) {
  Scanner in(name);
  const bool is_named = in.accept_all({"poly", "="});
  const std::string_view digits = in.take(in.next_token().size());
  const std::optional<Polynomial> number =
      in.at_end() ? polynomial_in_base(digits, 10) : std::nullopt;
  if (!number) return "";
  Readings readings;
  if (is_named) readings.offer(polynomial_in_base(digits, 2), "in binary");
  if (!is_named) readings.of_bare_number(digits);
  if (readings.text.empty()) return "";
  return (is_named
              ? "poly= takes decimal, so the modulus is 0x" + number->to_hex() + ". It could be "
              : "a bare number is a degree, so the field is GF(2^" +
                    std::to_string(number->word(0)) + "). As a modulus it would be ") +
         readings.text + ". Write either form to say which";
}

}  // namespace gfjit::field
