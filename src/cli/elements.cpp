#include "cli/elements.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <gfjit/detail/hex.hpp>
#include <memory>
#include <stdexcept>
#include <vector>

#include "cli/hex.hpp"
#include "field/excerpt.hpp"
#include "field/names/modulus.hpp"
#include "field/names/polynomial_text.hpp"

namespace gfjit::cli {
namespace {

bool is_hex(std::string_view text) {
  return detail::hex::first_fault(text) == std::string_view::npos;
}

// Less the spaces that a paste brings, and the braces of FIPS 197's {53}.
std::string_view bare_number(std::string_view text) {
  if (is_hex(text)) return text;
  field::Scanner in(text);
  const bool has_brace = in.accept("{");
  const std::string_view token = in.take(in.next_token().size());
  return (!has_brace || in.accept("}")) && in.at_end() ? token : text;
}

// Forms that are known, but would have to be guessed at.
void refuse_foreign(std::string_view text) {
  if (is_hex(text)) return;
  field::Scanner in(text);
  if (in.accept_all({"gf", "("}))
    throw std::invalid_argument(
        "give only the element that galois shows inside GF(...), and "
        "--elements decimal if it is a number");
  if (!in.accept_bracket().empty() && in.take(in.next_token().size()).size() == 1 &&
      (in.at(",") || in.at_digit()))
    throw std::invalid_argument(
        "tools differ on the order of a list of bits, so write the element "
        "as a number or a polynomial");
}

// Highest term first, as Sage and PARI print one.
std::string polynomial_of(const Element& a) {
  std::string text;
  for (std::size_t power = a.field().words(); power-- > 0;) {
    const std::uint64_t factor = a.data()[power];
    if (factor == 0) continue;
    if (!text.empty()) text += " + ";
    if (factor != 1 || power == 0) text += std::to_string(factor) + (power > 0 ? "*" : "");
    if (power > 0) text += power > 1 ? "x^" + std::to_string(power) : "x";
  }
  return text.empty() ? "0" : text;
}

}  // namespace

ElementText::ElementText(const Field& field, ElementForm form)
    : field_(field),
      form_(form),
      is_binary_(field.characteristic() == 2),
      is_quadratic_(field.name().find(", u^2 ") != std::string_view::npos) {
  using enum ElementForm;
  if (!is_binary_ && (form == hex || form == binary || form == ghash))
    throw UsageError("over an odd prime, --elements is decimal or polynomial");
  if (is_quadratic_ && form == polynomial)
    throw UsageError("an element of the quadratic extension is no polynomial in one letter");
}

// Only what no number could be, even with a slip of the finger: neither x53 nor g is a power.
bool ElementText::is_polynomial(std::string_view text) const {
  field::Scanner in(text);
  const bool is_asked = form_ == ElementForm::polynomial;
  if (is_binary_) {
    if (is_asked || is_hex(text)) return is_asked;
    const std::string variable = field::first_variable(in);
    return field::has_operator(in) || in.at("mod") || in.at("poly") ||
           (variable.size() == 1 && variable[0] >= 't') ||
           (variable.size() > 1 && !field::is_digit_in_base(variable[1], 10)) ||
           variable == "z" + std::to_string(field_.degree());
  }
  if (text.find_first_not_of("0123456789, []()") == std::string_view::npos)
    return is_asked && text.find_first_of(",[") == std::string_view::npos;
  if (text.size() > 1 && is_hex(text)) return is_asked;
  if (in.at("mod") || in.at("poly")) return true;
  // A list's coefficient is a number.
  const std::string_view first = text.substr(0, text.find(','));
  return !in.at("0x") &&
         (std::ranges::any_of(first, [](unsigned char c) { return std::isalpha(c) != 0; }) ||
          !field::first_variable(field::Scanner(first)).empty());
}

// A digit of hex that the other operand has as its variable.
bool ElementText::is_variable(std::string_view text, std::string_view other) const {
  if (text.size() != 1 || field::is_digit_in_base(text[0], 10) || form_ == ElementForm::hex ||
      !is_polynomial(other))
    return false;
  field::Scanner in(other);
  return field::read_polynomial_over(in, field_.characteristic(), static_cast<int>(field_.degree()))
             .variable == field::first_variable(field::Scanner(text));
}

Element ElementText::from_polynomial(std::string_view text) const {
  if (is_quadratic_)
    throw std::invalid_argument(
        "an element of the quadratic extension is no polynomial in one letter");
  field::Scanner in(text);
  const int degree = static_cast<int>(field_.degree());
  const auto check_degree = [degree](int given) {
    if (given < degree) return;
    throw std::invalid_argument("the operand has degree " + std::to_string(given) +
                                ", but an element has degree below " + std::to_string(degree) +
                                "; pow gives a higher power");
  };
  if (is_binary_) {
    const field::Polynomial bits = field::read_polynomial(in, degree);
    check_degree(bits.degree());
    return Element::from_hex(field_, bits.to_hex());
  }
  std::vector<std::uint64_t> words =
      field::read_polynomial_over(in, field_.characteristic(), degree).coefficients;
  check_degree(static_cast<int>(words.size()) - 1);
  words.resize(field_.words());
  return Element::from_words(field_, words.data());
}

Element ElementText::from_number(std::string_view text, int base) const {
  const bool has_prefix = base == 2 && (text.starts_with("0b") || text.starts_with("0B"));
  const auto bits = field::polynomial_in_base(text.substr(has_prefix ? 2 : 0), base);
  if (bits) return Element::from_hex(field_, bits->to_hex());
  throw std::invalid_argument(field::quote_excerpt(text) + " is not a whole number in " +
                              (base == 2 ? "binary" : "decimal"));
}

// Its first bit is the constant term, so zeros at either end count.
Element ElementText::from_block(std::string_view text) const {
  std::vector<std::uint8_t> bytes;
  const std::size_t width = 2 * gfjit_bytes(field_.get());
  if (const std::size_t digits = read_hex(bytes, text, "the operand"); digits != width) {
    throw std::invalid_argument("in GHASH's order an element has all its " + std::to_string(width) +
                                " digits, but the operand has " + std::to_string(digits));
  }
  if (const auto spare = static_cast<unsigned>(-field_.degree() % 8);
      !is_quadratic_ && bytes.back() % (1U << spare) != 0) {
    throw std::invalid_argument("in GHASH's order the operand's last " + std::to_string(spare) +
                                " bits must be 0, since they lie beyond the field's degree");
  }
  return Element::from_bytes(field_, bytes.data(), bytes.size(), GFJIT_ORDER_GHASH);
}

Element ElementText::read(std::string_view text, std::string_view other) const {
  if (!is_binary_)
    return is_polynomial(text) ? from_polynomial(text) : Element::from_decimal(field_, text);
  text = bare_number(text);
  refuse_foreign(text);
  if (is_polynomial(text) || is_variable(text, other)) return from_polynomial(text);
  if (form_ == ElementForm::decimal) return from_number(text, 10);
  if (form_ == ElementForm::binary) return from_number(text, 2);
  return form_ == ElementForm::ghash ? from_block(text) : Element::from_hex(field_, text);
}

std::string_view ElementText::polynomial_in(std::string_view text,
                                            std::span<const std::string_view> operands) const {
  if (!is_binary_ || text.size() != 1) return {};
  const auto found = std::ranges::find_if(
      operands, [&](std::string_view other) { return is_variable(text, other); });
  return found == operands.end() ? std::string_view() : *found;
}

Element ElementText::read_residue(std::string_view text) const {
  const std::string_view digits = bare_number(text);
  const char* const end = digits.data() + digits.size();
  std::uint64_t residue = 0;
  const auto [stop, error] = std::from_chars(std::to_address(digits.begin()), end, residue);
  if (error == std::errc() && stop == end && residue < field_.characteristic())
    return {field_, residue};
  throw std::invalid_argument(
      "a residue is one decimal number below p = " + std::to_string(field_.characteristic()) +
      ", but this is " + field::quote_excerpt(text));
}

std::string ElementText::note_on(std::string_view text, std::string_view other) const {
  if (form_ != ElementForm::usual || !is_binary_) return "";
  if (is_hex(text) && is_variable(text, other)) {
    return field::quote_excerpt(text) +
           " is read as the other operand's variable. To say which, give --elements polynomial or "
           "--elements hex";
  }
  if (text.size() < 3 || !text.starts_with("0b") ||
      text.find_first_not_of("01", 2) != std::string_view::npos)
    return "";
  return field::quote_excerpt(text) +
         " is read as hex. To say which, give --elements binary or --elements hex";
}

std::string ElementText::print(const Element& a) const {
  if (!is_binary_) return form_ == ElementForm::polynomial ? polynomial_of(a) : a.to_decimal();
  std::string text;
  if (form_ == ElementForm::ghash) {
    append_hex(text, a.to_bytes(GFJIT_ORDER_GHASH));
    return text;
  }
  text = a.to_hex();
  if (form_ == ElementForm::usual || form_ == ElementForm::hex)
    return text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
  const field::Polynomial bits = field::Polynomial::from_hex(text);
  if (form_ == ElementForm::polynomial) return bits.to_string();
  return field::digits_in_base(bits, form_ == ElementForm::binary ? 2 : 10);
}

}  // namespace gfjit::cli
