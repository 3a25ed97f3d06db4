#include "field/source_text.hpp"

#include <array>
#include <charconv>

namespace gfjit::field {

std::string comment_text(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    const char before = safe.empty() ? ' ' : safe.back();
    const bool pairs = (before == '*' && letter == '/') || (before == '/' && letter == '*') ||
                       (before == '?' && letter == '?');
    if (letter >= ' ' && letter <= '~' && !pairs) {
      safe += letter;
    } else {
      safe += "\\" + hex_literal(static_cast<unsigned char>(letter), 2).substr(1);
    }
  }
  return safe;
}

std::string hex_literal(std::uint64_t value, int digits) {
  std::array<char, 16> text{};
  char* const end = std::to_chars(text.data(), text.data() + text.size(), value, 16).ptr;
  std::string literal = "0x";
  for (auto length = end - text.data(); length < digits; ++length) literal += '0';
  return literal.append(text.data(), end);
}

std::string hex_rows(std::span<const std::uint64_t> words, int digits, std::size_t in_line,
                     std::string_view line_break) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) text += i % in_line == 0 ? line_break : ", ";
    text += hex_literal(words[i], digits);
  }
  return text;
}

}  // namespace gfjit::field
