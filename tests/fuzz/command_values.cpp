// The values in the command's flags and operands: sizes, decimal exponents, hex and chains.
#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>

#include "cli/chain.hpp"
#include "cli/decimal.hpp"
#include "cli/hex.hpp"
#include "cli/size.hpp"
#include "fuzz/reference.hpp"
#include "fuzz/targets.hpp"

namespace gfjit::fuzz {
namespace {

bool check_size(std::string_view text) {
  const auto size = unless_refused([&] { return cli::parse_size(text); });
  if (!size) return false;
  EXPECT(cli::parse_size(std::to_string(*size)) == *size);
  const std::size_t unit = text.find_first_of("kmgtKMGT");
  double expected = std::strtod(
      std::string(text.substr(0, text.find_first_not_of("0123456789."))).c_str(), nullptr);
  if (unit != std::string_view::npos) {
    const std::size_t prefix = std::string_view("kmgtKMGT").find(text[unit]) % 4;
    expected = std::ldexp(expected, 10 * static_cast<int>(prefix + 1));
  }
  EXPECT(std::abs(static_cast<double>(*size) - expected) <= 1 + expected * 1e-15);
  return true;
}

// In GF(2^13) only an exponent's remainder by 8191 counts, so each parser checks the other.
bool check_decimal(std::string_view text) {
  static const Field field("13", estimated_options());
  constexpr std::int64_t order = 8191;
  const Element x(field, 2);
  const auto remainder = unless_refused([&] { return cli::decimal_modulo(text, order); });
  const auto power = unless_refused([&] { return cli::decimal_power(x, text); });
  EXPECT(remainder.has_value() == power.has_value());
  if (!remainder || !power) return false;
  EXPECT(*remainder >= 0 && *remainder < order && *power == x.power(*remainder));
  if (text.size() <= 18) EXPECT((std::stoll(std::string(text)) - *remainder) % order == 0);
  return true;
}

bool check_hex(std::string_view text) {
  Bytes bytes{1, 2, 3};
  const auto digits = unless_refused([&] { return cli::read_hex(bytes, text, "A"); });
  std::string joined(text);
  if (digits && text.find(':') != std::string_view::npos) {
    std::erase_if(joined, [](char c) {
      return c == ':' || std::isspace(static_cast<unsigned char>(c)) != 0;
    });
    // The colon of a label stands for a pair.
    EXPECT(std::ssize(joined) - (joined.starts_with("priv") ? 2 : joined.starts_with("pub")) ==
           2 * std::ranges::count(text, ':') + 2);
    if (joined[0] == 'p') joined.erase(0, joined.starts_with("priv") ? 4 : 3);
    text = joined;
  }
  EXPECT(digits.has_value() == plain_hex(text).has_value());
  if (!digits) return false;
  EXPECT(*digits == text.size() - (text.find_first_of("xX") == 1 ? 2 : 0));
  std::string printed;
  cli::append_hex(printed, bytes);
  EXPECT(printed.size() == *digits + *digits % 2 && plain_hex(printed) == plain_hex(text));
  return true;
}

// A first step of 1 is no step, so a 1 always goes first.
std::string chain_text(const std::vector<gfjit_step>& steps) {
  std::string text = "1";
  for (const gfjit_step& step : steps) {
    text += "," + std::to_string(step.sum);
    if (step.shift != 0) text += "/" + std::to_string(step.shift);
    if (step.method != GFJIT_METHOD_ANY) text += step.method == GFJIT_METHOD_MAP ? "*" : "s";
  }
  return text;
}

// The field is the one that the last sum calls for.
bool check_chain(std::string_view text) {
  const auto steps = unless_refused([&] { return cli::parse_chain(text); });
  if (!steps) return false;
  EXPECT(chain_text(cli::parse_chain(chain_text(*steps))) == chain_text(*steps));
  const std::string name = std::to_string(steps->empty() ? 2 : steps->back().sum % 64 + 1);
  gfjit_options options = estimated_options();
  options.budget_bytes = 16 << 10;
  gfjit_field* made = nullptr;
  const gfjit_status status =
      gfjit_init_with_chain(&made, name.c_str(), &options, steps->data(), steps->size());
  const detail::Owner<gfjit_field> owner(made);
  if (!succeeded(status, {GFJIT_ERROR_ARGUMENT, GFJIT_ERROR_DEGREE})) return false;
  const Reference reference = Reference::named(name, false);
  const Words x{2};
  EXPECT(reference.multiply(x, {gfjit_invert_u64_fn(made)(x[0])}) == reference.one());
  return true;
}

}  // namespace

Target size_target() {
  return {check_size,
          {"65536", "64K", "4MiB", "1.5 GB", "16777215.99t"},
          {"iB", ".", " ", "18446744073709551615", "99999999999999999", "e9", "inf"},
          600};
}

Target decimal_target() {
  // The longest is applied in two pieces.
  return {check_decimal,
          {"254", "-1", "+0018446744073709551616", std::string(10'001, '7')},
          {"-", "+", "4294967295", "000000000"},
          10'100};
}

Target hex_target() {
  return {check_hex,
          {"0x1b", "ABC", "0123456789abcdefABCDEF0123456789abcde", "00:1f:\n    C4"},
          {"0x", "0X", ":"}};
}

Target chain_target() {
  return {check_chain,
          {"2,3,6/3*,7", "1 2s 4 8* 12/4s", "2,3/2,5,10,15/5*,30"},
          {",", "/", "*", "s", "4095", "4096", "4294967295", "4294967296"},
          64};
}

}  // namespace gfjit::fuzz
