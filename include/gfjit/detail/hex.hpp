// The one reader and writer of hex, which the library and its commands share. It is no part of the
// API, and may change in any release.
//
// No branch or address depends on a digit. The loops have no comparisons either, so that the
// compiler gives them to the vector units and finds nothing to turn into a branch.
#ifndef GFJIT_DETAIL_HEX_HPP
#define GFJIT_DETAIL_HEX_HPP

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gfjit::detail::hex {

using Byte = std::uint8_t;

// Its top bit says whether the byte lies outside the `count` values from `first`.
inline Byte outside(Byte byte, Byte first, Byte count) {
  const auto place = static_cast<Byte>(byte - first);
  return static_cast<Byte>(place | (place + 128 - count));
}

// Not 0 unless it is a digit.
inline Byte fault_in(Byte letter) {
  return outside(letter, '0', 10) & outside(letter | 0x20, 'a', 6) & 0x80;
}

inline Byte value_of(Byte digit) { return static_cast<Byte>((digit & 15) + (digit >> 6 & 1) * 9); }

inline char digit_for(Byte value) {
  return static_cast<char>('0' + value + ((value + 6) >> 4) * ('a' - '0' - 10));
}

// In whole blocks, the last of which overlaps the one before, since the odd ones would take longer
// than all others.
template <class Convert>
void in_blocks(std::size_t count, Convert convert) {
  constexpr std::size_t block = 16;
  if (count < block) return convert(0, count);
  for (std::size_t first = 0; first < count; first += block)
    convert(std::min(first, count - block), block);
}

inline Byte decode_pairs(Byte* __restrict out, const Byte* __restrict pairs, std::size_t count) {
  Byte faults = 0;
#pragma GCC unroll 1
  for (std::size_t i = 0; i < count; ++i) {
    faults |= static_cast<Byte>(fault_in(pairs[2 * i]) | fault_in(pairs[2 * i + 1]));
    out[i] = static_cast<Byte>(value_of(pairs[2 * i]) * 16 + value_of(pairs[2 * i + 1]));
  }
  return faults;
}

inline void encode_pairs(char* __restrict out, const Byte* __restrict bytes, std::size_t count) {
#pragma GCC unroll 1
  for (std::size_t i = 0; i < count; ++i) {
    out[2 * i] = digit_for(bytes[i] >> 4);
    out[2 * i + 1] = digit_for(bytes[i] & 15);
  }
}

// A big-endian number in either case, with or without 0x, and with any number of leading zeros. The
// result is not 0 if the text has another character, or the number does not fit.
inline Byte decode(Byte* bytes, std::size_t size, std::string_view text) noexcept {
  const auto* const letters = reinterpret_cast<const Byte*>(text.data());
  const std::size_t pairs = std::min(size, text.size() < 2 ? 0 : text.size() / 2 - 1);
  const std::size_t head = text.size() - 2 * pairs;
  Byte faults = 0;
  in_blocks(pairs, [&](std::size_t first, std::size_t count) {
    faults |= decode_pairs(bytes + (size - pairs) + first, letters + head + 2 * first, count);
  });
  std::fill_n(bytes, size - pairs, 0);
  for (std::size_t i = 0; i < head; ++i) {
    Byte letter = letters[i];
    // The x of a prefix counts as a leading zero, so that finding it takes no branch.
    if (i == 1 && text.size() > 2) {
      const unsigned difference = (letters[0] ^ unsigned{'0'}) | ((letter | 0x20U) ^ unsigned{'x'});
      letter ^= static_cast<Byte>((difference - 1) >> 8 & (letter ^ unsigned{'0'}));
    }
    faults |= fault_in(letter);
    const std::size_t place = text.size() - 1 - i;
    (place / 2 < size ? bytes[size - 1 - place / 2] : faults) |=
        static_cast<Byte>(value_of(letter) << place % 2 * 4);
  }
  return faults;
}

// Two lower-case digits for each byte.
inline void encode(char* digits, const Byte* bytes, std::size_t size) noexcept {
  in_blocks(size, [&](std::size_t first, std::size_t count) {
    encode_pairs(digits + 2 * first, bytes + first, count);
  });
}

inline void append(std::string& text, const Byte* bytes, std::size_t size) {
  text.resize(text.size() + 2 * size);
  encode(text.data() + text.size() - 2 * size, bytes, size);
}

// The rest look at the text, so they are for what is public or already refused.

inline std::string_view without_prefix(std::string_view text) {
  return text.substr(text.size() >= 2 && text[0] == '0' && (text[1] | 0x20) == 'x' ? 2 : 0);
}

// The place of the first character that is neither a digit nor the prefix, or npos.
inline std::size_t first_fault(std::string_view text) {
  for (std::size_t i = text.size() - without_prefix(text).size(); i < text.size(); ++i) {
    if (fault_in(static_cast<Byte>(text[i])) != 0) return i;
  }
  return std::string_view::npos;
}

// Nothing unless it is whole bytes of hex.
inline std::optional<std::vector<Byte>> whole_bytes(std::string_view text) {
  std::vector<Byte> bytes(without_prefix(text).size() / 2);
  if (text.size() % 2 != 0 || decode(bytes.data(), bytes.size(), text) != 0) return std::nullopt;
  return bytes;
}

}  // namespace gfjit::detail::hex

#endif
