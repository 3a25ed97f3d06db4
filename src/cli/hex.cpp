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

// In whole blocks, the last of which overlaps the one before, since the odd ones would take longer
// than all others.
template <class Convert>
void for_each_byte(std::size_t count, Convert convert) {
  constexpr std::size_t block = 16;
  if (count < block) return convert(0, count);
  for (std::size_t first = 0; first < count; first += block)
    convert(std::min(first, count - block), block);
}

Byte decode_pairs(Byte* __restrict out, const char* __restrict pairs, std::size_t count) {
  Byte faults = 0;
#pragma GCC unroll 1
  for (std::size_t i = 0; i < count; ++i) {
    faults |= static_cast<Byte>(is_no_digit(pairs[2 * i]) | is_no_digit(pairs[2 * i + 1]));
    out[i] = static_cast<Byte>(digit_value(pairs[2 * i]) * 16 + digit_value(pairs[2 * i + 1]));
  }
  return faults;
}

void encode_pairs(char* __restrict out, const Byte* __restrict bytes, std::size_t count) {
#pragma GCC unroll 1
  for (std::size_t i = 0; i < count; ++i) {
    out[2 * i] = digit_for(bytes[i] >> 4);
    out[2 * i + 1] = digit_for(bytes[i] & 15);
  }
}

}  // namespace

std::size_t read_hex(std::vector<Byte>& bytes, std::string_view text, const char* name) {
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  const std::size_t odd = text.size() % 2;
  bytes.resize(text.size() / 2 + odd);
  Byte faults = odd != 0 ? is_no_digit(text[0]) : 0;
  if (odd != 0) bytes[0] = digit_value(text[0]);
  for_each_byte(text.size() / 2, [&](std::size_t first, std::size_t count) {
    faults |= decode_pairs(bytes.data() + odd + first, text.data() + odd + 2 * first, count);
  });
  if (faults != 0) {
    const std::string_view rest(std::ranges::find_if(text, is_no_digit), text.end());
    throw std::invalid_argument(std::string(name) + " is not hex, from " +
                                field::quote_excerpt(rest));
  }
  return text.size();
}

void append_hex(std::string& text, std::span<const Byte> bytes) {
  const std::size_t start = text.size();
  text.resize(start + 2 * bytes.size());
  for_each_byte(bytes.size(), [&](std::size_t first, std::size_t count) {
    encode_pairs(&text[start + 2 * first], bytes.data() + first, count);
  });
}
}  // namespace gfjit::cli
