#include "field/arrays/formula_cursor.hpp"

#include <algorithm>
#include <stdexcept>

#include "field/excerpt.hpp"
#include "field/names/modulus.hpp"

namespace gfjit::field {

FormulaCursor::FormulaCursor(std::string_view text) : Scanner(""), text_(text) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text_.starts_with(byte_order_mark)) text_.remove_prefix(byte_order_mark.size());
}

bool FormulaCursor::next_statement() {
  while (next_ < text_.size()) {
    const std::size_t end = std::min(text_.find_first_of(";#\r\n", next_), text_.size());
    Scanner::operator=(Scanner(text_.substr(next_, end - next_)));
    const bool has_comment = text_.substr(end).starts_with('#');
    next_ = has_comment ? text_.find_first_of("\r\n", end) : end + 1;
    if (!at_end()) return true;
  }
  return false;
}

std::string_view FormulaCursor::next_word() const {
  const auto is_in_word = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
  };
  const std::string_view text = rest();
  return {text.begin(), std::ranges::find_if_not(text, is_in_word)};
}

std::string FormulaCursor::place_of(Mark mark) const {
  std::size_t line = 1;
  std::size_t column = 1;
  for (char before = 0; const char c : std::string_view(start(), mark)) {
    if (c == '\r' || (c == '\n' && before != '\r')) ++line;
    const bool starts_character = (c & 0xc0) != 0x80;
    column = c == '\r' || c == '\n' ? 1 : column + (starts_character ? 1 : 0);
    before = c;
  }
  return "line " + std::to_string(line) + ", column " + std::to_string(column);
}

void FormulaCursor::fail_at(Mark mark, const std::string& cause) const {
  throw ModulusError(ModulusError::Kind::syntax, place_of(mark) + ": " + cause);
}

void FormulaCursor::fail_for(const std::string& expected) const {
  const std::string_view token = next_word().empty() ? next_token() : next_word();
  const std::string_view after = text_.substr(static_cast<std::size_t>(mark() - text_.data()));
  std::string found = quote_excerpt(token);
  if (at_end()) {
    const bool goes_on =
        !after.starts_with(';') && after.find_first_not_of(" \t\r\n") != std::string_view::npos;
    found =
        goes_on ? "the end of the line, where every statement ends" : "the end of the statement";
  } else if ((token[0] & 0x80) != 0) {
    found = "a character outside ASCII that has no meaning here, " + found;
  }
  fail_at(mark(), "expected " + expected + ", found " + found);
}

void FormulaCursor::refuse_at(Mark mark, const std::string& cause) const {
  throw std::invalid_argument(place_of(mark) + ": " + cause);
}

}  // namespace gfjit::field
