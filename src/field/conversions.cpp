#include "field/conversions.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "field/word_bytes.hpp"

namespace gfjit::field {
namespace {

using Word = std::uint64_t;
using Words = std::array<Word, max_element_words>;

Word with_bits_of_bytes_reversed(Word word) {
  word = (word & 0x5555555555555555) << 1 | (word >> 1 & 0x5555555555555555);
  word = (word & 0x3333333333333333) << 2 | (word >> 2 & 0x3333333333333333);
  return (word & 0x0f0f0f0f0f0f0f0f) << 4 | (word >> 4 & 0x0f0f0f0f0f0f0f0f);
}

// Calls visit(word, first, count) for each word, with the bytes that it holds, counted from the
// least significant.
template <class Visit>
void for_each_word(const ElementShape& shape, Visit visit) {
  for (std::size_t part = 0, word = 0; part < shape.parts; ++part) {
    for (std::size_t byte = 0; byte < shape.part_bytes(); byte += 8)
      visit(word++, part * shape.part_bytes() + byte,
            std::min<std::size_t>(8, shape.part_bytes() - byte));
  }
}

// All ones if `first` <= byte <= `last`.
Word mask_within(Word byte, Word first, Word last) {
  return opaque((((byte - first) | (last - byte)) >> 63) - 1);
}

struct Nibble {
  Word value;
  Word is_valid;  // a mask
};

// The x of a prefix counts as a leading zero, so that finding it takes no branch.
Nibble nibble_at(std::string_view text, std::size_t position) {
  const auto at = [&](std::size_t i) { return Word{static_cast<unsigned char>(text[i])}; };
  const Word digit = at(position);
  const Word letter = digit | 0x20;
  const Word is_digit = mask_within(digit, '0', '9');
  const Word is_letter = mask_within(letter, 'a', 'f');
  const Word is_prefix = position == 1 && text.size() > 2
                             ? mask_within(at(0), '0', '0') & mask_within(letter, 'x', 'x')
                             : 0;
  return {((digit - '0') & is_digit) | ((letter - 'a' + 10) & is_letter),
          is_digit | is_letter | is_prefix};
}

HexFault find_fault(std::string_view text, const ElementShape& shape) {
  if (text.empty() || text == "0x" || text == "0X") return {HexFault::Kind::no_digits};
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (nibble_at(text, i).is_valid == 0) return {HexFault::Kind::bad_digit, i};
  }
  const std::size_t part_bits = 8 * shape.part_bytes();
  std::size_t bit = 4 * text.size() - 1;
  for (; bit > 0; --bit) {
    const bool is_stray = bit >= shape.parts * part_bits ||
                          std::cmp_greater_equal(bit % part_bits, shape.part_degree);
    if (is_stray && (nibble_at(text, text.size() - 1 - bit / 4).value >> bit % 4 & 1) != 0) break;
  }
  return {HexFault::Kind::unreduced, bit};
}

}  // namespace

bool from_bytes(Word* out, std::span<const std::uint8_t> bytes, ByteOrder order,
                const ElementShape& shape) noexcept {
  Words words{};
  for_each_word(shape, [&](std::size_t index, std::size_t first, std::size_t count) {
    const Word word = order == ByteOrder::big_endian
                          ? read_word(bytes.last(first + count).first(count), std::endian::big)
                          : read_word(bytes.subspan(first, count), std::endian::little);
    words[index] = order == ByteOrder::ghash ? with_bits_of_bytes_reversed(word) : word;
  });
  if (!shape.is_reduced(words.data())) return false;
  std::copy_n(words.begin(), shape.words(), out);
  return true;
}

void to_bytes(std::span<std::uint8_t> bytes, const Word* a, ByteOrder order,
              const ElementShape& shape) noexcept {
  Words words;  // the bytes may overwrite the element
  std::copy_n(a, shape.words(), words.begin());
  for_each_word(shape, [&](std::size_t index, std::size_t first, std::size_t count) {
    const Word word =
        order == ByteOrder::ghash ? with_bits_of_bytes_reversed(words[index]) : words[index];
    if (order == ByteOrder::big_endian)
      return write_word(bytes.last(first + count).first(count), word, std::endian::big);
    write_word(bytes.subspan(first, count), word, std::endian::little);
  });
}

std::optional<HexFault> from_hex(Word* out, std::string_view text,
                                 const ElementShape& shape) noexcept {
  std::array<std::uint8_t, sizeof(Words)> storage{};
  const std::span bytes = std::span(storage).first(shape.bytes());
  Word faults = text.empty() ? 1 : 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const Nibble nibble = nibble_at(text, text.size() - 1 - i);
    faults |= ~nibble.is_valid;
    if (i / 2 < bytes.size()) {
      bytes[i / 2] |= static_cast<std::uint8_t>(nibble.value << i % 2 * 4);
    } else {
      faults |= nibble.value;
    }
  }
  if (faults == 0 && from_bytes(out, bytes, ByteOrder::little_endian, shape)) return std::nullopt;
  return find_fault(text, shape);
}

void to_hex(std::span<char> digits, const Word* a, const ElementShape& shape) noexcept {
  std::array<std::uint8_t, sizeof(Words)> bytes;
  to_bytes(std::span(bytes).first(shape.bytes()), a, ByteOrder::big_endian, shape);
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const Word nibble = Word{bytes[i / 2]} >> (4 - i % 2 * 4) & 15;
    digits[i] = static_cast<char>('0' + nibble + (mask_within(nibble, 10, 15) & ('a' - '0' - 10)));
  }
}

}  // namespace gfjit::field
