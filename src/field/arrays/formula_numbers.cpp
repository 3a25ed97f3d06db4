#include "field/arrays/formula_numbers.hpp"

#include <algorithm>
#include <charconv>

#include "field/conversions.hpp"
#include "field/excerpt.hpp"

namespace gfjit::field {
namespace {

bool is_hex_literal(std::string_view word) {
  return word.starts_with("0x") || word.starts_with("0X");
}

bool has_only(std::string_view digits, std::string_view alphabet) {
  return !digits.empty() && digits.find_first_not_of(alphabet) == std::string_view::npos;
}
bool is_decimal_literal(std::string_view word) { return has_only(word, "0123456789"); }

void read_binary_constant(FormulaCursor& text, std::uint64_t* out, const ElementShape& shape) {
  const std::string_view word = text.next_word();
  if (word.empty())
    text.fail_at(
        text.mark(),
        "'[' starts a list of coefficients, which is only for odd primes: write a constant "
        "in hex, and group with round brackets");
  const std::string_view digits = word.substr(std::min(word.find_first_not_of('0'), word.size()));
  if (is_decimal_literal(word) && !digits.empty() && digits != "1")
    text.fail_at(text.mark(), "the constant " + quote_excerpt(word) +
                                  " is ambiguous in a binary field, where 2 could mean x or 0: "
                                  "write 0, 1 or hex, such as 0x2");
  const std::optional<HexFault> fault = from_hex(out, word, shape);
  if ((!is_decimal_literal(word) && !is_hex_literal(word)) ||
      (fault && fault->kind != HexFault::Kind::unreduced))
    text.fail_for("0, 1 or hex such as 0x53");
  if (fault)
    text.refuse_at(
        text.mark(),
        "the constant " + quote_excerpt(word) + " is outside the field: " +
            (shape.parts == 1
                 ? "its degree is too high for GF(2^" + std::to_string(shape.degree()) + ")"
                 : "each of its two parts has " + std::to_string(shape.part_degree) +
                       " bits, padded to " + std::to_string(8 * shape.part_bytes())));
  text.take(word.size());
}

std::uint64_t read_residue(FormulaCursor& text, std::uint64_t p) {
  const std::string_view word = text.next_word();
  if (!is_decimal_literal(word)) text.fail_for("a residue in decimal");
  std::uint64_t residue = 0;
  if (std::from_chars(word.data(), word.data() + word.size(), residue).ec != std::errc() ||
      residue >= p)
    text.refuse_at(text.mark(),
                   "the constant " + quote_excerpt(word) +
                       " is outside the field: it is not below p = " + std::to_string(p));
  text.take(word.size());
  return residue;
}

Natural natural_of(const FormulaCursor& text, FormulaCursor::Mark mark, std::string_view digits,
                   int base) {
  Natural number;
  for (const char& digit : digits) {
    unsigned value = 0;
    std::from_chars(&digit, &digit + 1, value, base);
    number.multiply_add(static_cast<std::uint64_t>(base), value);
    if (number.bits() > GFJIT_FORMULA_MAX_EXPONENT_BITS)
      text.refuse_at(mark, "an exponent is longer than the limit of " +
                               std::to_string(GFJIT_FORMULA_MAX_EXPONENT_BITS) + " bits");
  }
  return number;
}

}  // namespace

std::vector<std::uint64_t> read_constant(FormulaCursor& text, const ElementShape& shape,
                                         std::uint64_t characteristic) {
  std::vector<std::uint64_t> element(shape.words());
  const FormulaCursor::Mark start = text.mark();
  if (characteristic == 2) {
    read_binary_constant(text, element.data(), shape);
  } else if (!text.accept("[")) {
    element[0] = read_residue(text, characteristic);
  } else {
    std::size_t count = 0;
    do {
      const bool is_negative = text.accept_minus();
      const std::uint64_t residue = read_residue(text, characteristic);
      if (count < element.size())
        element[count] = is_negative && residue != 0 ? characteristic - residue : residue;
      ++count;
    } while (text.accept(","));
    if (!text.accept("]")) text.fail_for("',' or ']'");
    if (count != element.size())
      text.refuse_at(start, "an element has " + std::to_string(element.size()) +
                                " coefficients, and this constant has " + std::to_string(count));
  }
  return element;
}

ArrayFormula::Exponent read_integer(FormulaCursor& text, const std::string& what) {
  ArrayFormula::Exponent integer;
  const auto read_sign = [&] { integer.is_negative ^= !text.accept("+") && text.accept_minus(); };
  read_sign();
  const std::string_view closing = text.accept_bracket();
  if (!closing.empty()) read_sign();
  const std::string_view word = text.next_word();
  const bool is_hex = is_hex_literal(word) && has_only(word.substr(2), "0123456789abcdefABCDEF");
  if (!is_hex && !is_decimal_literal(word)) text.fail_for("a constant integer as the " + what);
  integer.size = natural_of(text, text.mark(), word.substr(is_hex ? 2 : 0), is_hex ? 16 : 10);
  text.take(word.size());
  if (!text.accept(closing))
    text.fail_for(quote_excerpt(closing) + ", since the " + what + " is one constant integer");
  return integer;
}

std::optional<ArrayFormula::Exponent> accept_exponent(FormulaCursor& text) {
  if (text.accept("^") || text.accept("**")) return read_integer(text, "exponent of a power");
  const FormulaCursor::Mark start = text.mark();
  const bool is_negative = text.accept("⁻");
  const std::string digits = text.at("^") || text.at("**") ? "" : text.accept_power();
  if (digits.empty() && is_negative) text.fail_for("a digit in superscript");
  if (digits.empty()) return std::nullopt;
  return ArrayFormula::Exponent{natural_of(text, start, digits, 10), is_negative};
}

}  // namespace gfjit::field
