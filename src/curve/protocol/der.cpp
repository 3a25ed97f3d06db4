#include "curve/protocol/der.hpp"

#include <algorithm>

namespace gfjit::curve {
namespace {

constexpr std::uint8_t der_integer = 0x02;
constexpr std::uint8_t der_sequence = 0x30;
constexpr std::uint8_t top_bit = 0x80;
// It comes before a length from 128 to 255. No signature needs a longer one.
constexpr std::uint8_t one_length_byte = 0x81;

std::size_t with_header(std::size_t length) { return length + (length < top_bit ? 2 : 3); }

std::uint8_t* write_header(std::uint8_t* out, std::uint8_t tag, std::size_t length) {
  *out++ = tag;
  if (length >= top_bit) *out++ = one_length_byte;
  *out++ = static_cast<std::uint8_t>(length);
  return out;
}

ByteSpan without_leading_zeros(ByteSpan number) {
  while (number.size() > 1 && number[0] == 0) number = number.subspan(1);
  return number;
}

// A top bit would make it negative, so a zero then goes first.
std::size_t integer_length(ByteSpan shortest) { return shortest.size() + shortest[0] / top_bit; }

// Takes one value off the front, and gives its contents.
std::optional<ByteSpan> take_value(ByteSpan& bytes, std::uint8_t tag) {
  if (bytes.size() < 2 || bytes[0] != tag) return std::nullopt;
  const std::size_t header = bytes[1] == one_length_byte && bytes.size() > 2 ? 3 : 2;
  const std::size_t length = bytes[header - 1];
  if (with_header(length) != header + length || header + length > bytes.size()) return std::nullopt;
  return std::exchange(bytes, bytes.subspan(header + length)).subspan(header, length);
}

std::optional<ByteSpan> take_integer(ByteSpan& bytes) {
  const std::optional<ByteSpan> number = take_value(bytes, der_integer);
  if (!number || number->empty() ||
      integer_length(without_leading_zeros(*number)) != number->size())
    return std::nullopt;
  return number;
}

}  // namespace

std::size_t longest_der(std::size_t bits) noexcept {
  return with_header(2 * with_header(bits / 8 + 1));
}

std::size_t write_der(std::uint8_t* out, const NumberPair& numbers) noexcept {
  const ByteSpan r = without_leading_zeros(numbers.first);
  const ByteSpan s = without_leading_zeros(numbers.second);
  const std::size_t length = with_header(integer_length(r)) + with_header(integer_length(s));
  out = write_header(out, der_sequence, length);
  for (const ByteSpan number : {r, s}) {
    out = write_header(out, der_integer, integer_length(number));
    out = std::ranges::copy(number, std::fill_n(out, number[0] / top_bit, 0)).out;
  }
  return with_header(length);
}

std::optional<NumberPair> read_der(ByteSpan bytes) noexcept {
  std::optional<ByteSpan> contents = take_value(bytes, der_sequence);
  if (!contents || !bytes.empty()) return std::nullopt;
  const std::optional<ByteSpan> r = take_integer(*contents);
  const std::optional<ByteSpan> s = take_integer(*contents);
  if (!r || !s || !contents->empty()) return std::nullopt;
  return NumberPair(*r, *s);
}

}  // namespace gfjit::curve
