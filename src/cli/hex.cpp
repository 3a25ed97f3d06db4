// The loops have no branches, so that the compiler gives them to the vector units.
#include "cli/hex.hpp"

#include <algorithm>
#include <stdexcept>

#include "field/excerpt.hpp"

namespace gfjit::cli {
namespace {

using Byte = std::uint8_t;

Byte is_no_digit(char letter) {
  const auto decimal = static_cast<Byte>(letter - '0');
  const auto from_a = static_cast<Byte>((letter | 0x20) - 'a');
  return static_cast<Byte>((decimal > 9) & (from_a > 5));
}

Byte digit_value(char digit) { return static_cast<Byte>((digit & 15) + (digit > '9' ? 9 : 0)); }

char digit_for(Byte value) { return static_cast<char>(value + (value > 9 ? 'a' - 10 : '0')); }

}  // namespace

std::size_t read_hex(std::vector<Byte>& bytes, std::string_view text, const char* name) {
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  Byte faults = 0;
  for (const char letter : text) faults |= is_no_digit(letter);
  if (faults != 0) {
    const std::string_view rest(std::ranges::find_if(text, is_no_digit), text.end());
    throw std::invalid_argument(std::string(name) + " is not hex, from " +
                                field::quote_excerpt(rest));
  }
  const std::size_t odd = text.size() % 2;
  bytes.resize(text.size() / 2 + odd);
  if (odd != 0) bytes[0] = digit_value(text[0]);
  Byte* __restrict const out = bytes.data() + odd;
  const char* const pairs = text.data() + odd;
  for (std::size_t i = 0; i < text.size() / 2; ++i)
    out[i] = static_cast<Byte>(digit_value(pairs[2 * i]) * 16 + digit_value(pairs[2 * i + 1]));
  return text.size();
}

void append_hex(std::string& text, std::span<const Byte> bytes) {
  text.resize(text.size() + 2 * bytes.size());
  char* __restrict out = &text[text.size() - 2 * bytes.size()];
  for (const Byte byte : bytes) {
    *out++ = digit_for(byte >> 4);
    *out++ = digit_for(byte & 15);
  }
}

}  // namespace gfjit::cli
