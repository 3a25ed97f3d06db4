#include "field/names/scanner.hpp"

#include <algorithm>
#include <array>

#include "field/excerpt.hpp"
#include "field/names/modulus.hpp"

namespace gfjit::field {
namespace {

// Unlike <cctype>, these ignore the host program's locale.
char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_alphanumeric(char c) { return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'z'); }
bool is_utf8_continuation(char c) { return (c & 0xc0) == 0x80; }

// Text pasted from a document brings no-break and thin spaces, and a file a byte order mark.
constexpr std::array<std::string_view, 10> spaces = {
    " ", "\t", "\n", "\r", "\f", "\v", "\xc2\xa0", "\xe2\x80\x89", "\xe2\x80\xaf", "\xef\xbb\xbf"};

constexpr std::array<std::string_view, 10> superscripts{"⁰", "¹", "²", "³", "⁴",
                                                        "⁵", "⁶", "⁷", "⁸", "⁹"};

}  // namespace

Scanner::Scanner(std::string_view text) : rest_(text), length_(text.size()) { skip_space(); }

std::string_view Scanner::next_token() const {
  if (at_end()) return {};
  const auto continues = is_alphanumeric(rest_.front()) ? is_alphanumeric : is_utf8_continuation;
  return {rest_.begin(), std::find_if_not(rest_.begin() + 1, rest_.end(), continues)};
}

bool Scanner::at_digit() const { return !at_end() && is_digit(rest_.front()); }

bool Scanner::at(std::string_view literal) const {
  return std::ranges::equal(rest_.substr(0, literal.size()), literal, {}, to_lower);
}

bool Scanner::accept(std::string_view literal) {
  if (!at(literal)) return false;
  take(literal.size());
  return true;
}

std::string_view Scanner::take(std::size_t count) {
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(taken.size());
  skip_space();
  return taken;
}

bool Scanner::accept_any(std::initializer_list<std::string_view> literals) {
  return std::ranges::any_of(literals, [&](std::string_view literal) { return accept(literal); });
}

bool Scanner::accept_all(std::initializer_list<std::string_view> literals) {
  Scanner ahead = *this;
  if (!std::ranges::all_of(literals, [&](std::string_view one) { return ahead.accept(one); }))
    return false;
  *this = ahead;
  return true;
}

bool Scanner::accept_minus() { return accept_any({"-", "−", "–"}); }

bool Scanner::accept_times() {
  return !at("**") && accept_any({"*", "·", "⋅", "×", "\\cdot", "\\times"});
}

std::string_view Scanner::accept_bracket() {
  if (accept("(")) return ")";
  if (accept("[")) return "]";
  if (accept("{")) return "}";
  return "";
}

std::string_view Scanner::take_decimal(const std::string& expected) {
  const std::string_view token = next_token();
  if (token.empty() || !std::ranges::all_of(token, is_digit)) fail(expected);
  return take(token.size());
}

std::string Scanner::accept_power() {
  std::string digits;
  if (accept_any({"^", "**"})) {
    const std::string_view closing = accept_bracket();
    digits = take_decimal("a decimal exponent");
    expect(closing);
    return digits;
  }
  for (;;) {
    const auto* const digit = std::ranges::find_if(
        superscripts, [&](std::string_view one) { return rest_.starts_with(one); });
    if (digit == superscripts.end()) break;
    digits += static_cast<char>('0' + (digit - superscripts.begin()));
    rest_.remove_prefix(digit->size());
  }
  skip_space();
  return digits;
}

void Scanner::expect_end() const {
  if (!at_end()) fail("the end");
}

void Scanner::expect(std::string_view literal) {
  if (!accept(literal)) fail(quote_excerpt(literal));
}

void Scanner::fail(const std::string& expected) const {
  throw ModulusError(ModulusError::Kind::syntax,
                     "expected " + expected + " at position " + std::to_string(position()) +
                         ", found " + (at_end() ? "the end" : quote_excerpt(next_token())));
}

void Scanner::skip_space() {
  while (true) {
    const auto space = std::ranges::find_if(spaces, [&](auto s) { return rest_.starts_with(s); });
    if (space == spaces.end()) return;
    rest_.remove_prefix(space->size());
  }
}

}  // namespace gfjit::field
