// Elements as hex, bytes and decimal coefficients, through the C API.
#include <algorithm>
#include <array>
#include <gfjit/element.hpp>
#include <regex>
#include <sstream>

#include "field/oef/prime_field.hpp"
#include "fuzz/targets.hpp"

namespace gfjit::fuzz {
namespace {

std::vector<Field> element_fields() {
  std::vector<Field> fields;
  gfjit_options options = estimated_options();
  for (const char* name : {"aes", "3", "64", "67", "p=7,m=3,w=3", "p=2^64-59,m=2,w=2"})
    fields.emplace_back(name, options);
  options.quadratic = 1;
  fields.emplace_back("11", options);
  return fields;
}

// Nothing unless `read` accepts, and then its result must be reduced.
template <class Read>
std::optional<Element> element_by(const Field& field, Read read) {
  const Words untouched(field.words(), UINT64_MAX - 1);
  Words out = untouched;
  if (succeeded(read(out.data()), {GFJIT_ERROR_ARGUMENT, GFJIT_ERROR_SYNTAX}))
    return Element::from_words(field, out.data());
  EXPECT(out == untouched);
  return std::nullopt;
}

bool check_element_hex(const Field& field, std::string_view text) {
  const auto a = element_by(field, [&](std::uint64_t* out) {
    return gfjit_from_hex(field.get(), out, text.data(), text.size());
  });
  const std::optional<std::string> digits = plain_hex(text);
  if (!a) {
    // So few digits fit every field here that has no second part.
    const bool fits = digits && !digits->empty() && 4 * digits->size() <= field.degree();
    EXPECT(!fits || field.characteristic() != 2 || field.degree() == 22);
    return false;
  }
  EXPECT(plain_hex(a->to_hex()) == digits);
  EXPECT(Element::from_hex(field, a->to_hex()) == *a);
  return true;
}

bool check_element_bytes(const Field& field, std::string_view bytes, gfjit_order order) {
  const auto a = element_by(field, [&](std::uint64_t* out) {
    return gfjit_from_bytes(field.get(), out, bytes.data(), bytes.size(), order);
  });
  if (a) EXPECT(text_of(a->to_bytes(order)) == bytes);
  return a.has_value();
}

// Nothing unless each item is one number below p.
std::optional<Words> coefficients_in(std::string_view text, std::uint64_t p) {
  std::string list = std::regex_replace(
      std::string(text), std::regex("\\s|\xc2\xa0|\xe2\x80\x89|\xe2\x80\xaf|\xef\xbb\xbf"), " ");
  list.erase(list.find_last_not_of(' ') + 1).erase(0, list.find_first_not_of(' '));
  for (const std::string_view brackets : {"()", "[]", "{}"}) {
    if (!list.starts_with(brackets[0]) || !list.ends_with(brackets[1])) continue;
    list = list.substr(1, list.size() - 2);
    if (list.find(',') == std::string::npos)
      list = std::regex_replace(list, std::regex("([0-9]) +(?=[0-9])"), "$1,");
    break;
  }
  Words coefficients;
  std::istringstream items(list + ",");
  for (std::string item; std::getline(items, item, ',');) {
    item.erase(item.find_last_not_of(' ') + 1).erase(0, item.find_first_not_of(' '));
    field::DoubleWord value = 0;
    for (const char digit : item) {
      value = 10 * value + static_cast<unsigned>(digit - '0');
      if (digit < '0' || digit > '9' || value >= p) return std::nullopt;
    }
    if (item.empty()) return std::nullopt;
    coefficients.push_back(static_cast<std::uint64_t>(value));
  }
  return coefficients;
}

bool check_element_decimal(const Field& field, std::string_view text) {
  const auto a = element_by(field, [&](std::uint64_t* out) {
    return gfjit_from_decimal(field.get(), out, text.data(), text.size());
  });
  const std::optional<Words> expected = coefficients_in(text, field.characteristic());
  EXPECT(a.has_value() ==
         (field.characteristic() != 2 && expected && expected->size() == field.words()));
  if (!a) return false;
  EXPECT(expected == Words(a->data(), a->data() + field.words()));
  EXPECT(Element::from_decimal(field, a->to_decimal()) == *a);
  return true;
}

bool check_element(std::string_view input) {
  static const std::vector<Field> fields = element_fields();
  const Field& field = take_choice(input, fields);
  bool is_accepted = check_element_hex(field, input);
  is_accepted |= check_element_decimal(field, input);
  for (const auto order : {GFJIT_ORDER_BIG_ENDIAN, GFJIT_ORDER_LITTLE_ENDIAN, GFJIT_ORDER_GHASH})
    is_accepted |= check_element_bytes(field, input, order);
  return is_accepted;
}

}  // namespace

Target element_target() {
  return {check_element,
          {with_choice(0, "0x53"), with_choice(1, "\x05"), with_choice(2, "00FFffffffffffffff"),
           with_choice(3, "7123456789abcdef0"), with_choice(3, "\x01ninebyte"),
           with_choice(4, "1, 02 ,6"), with_choice(4, "[1, 2, 6]"), with_choice(4, "( 1 2 6 )"),
           with_choice(5, "18446744073709551556,0"), with_choice(6, "7ff07ff")},
          {"0x", "0X", ",", "00000000", "18446744073709551557", "18446744073709551616"},
          80};
}

}  // namespace gfjit::fuzz
