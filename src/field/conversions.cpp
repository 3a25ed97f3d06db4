#include "field/conversions.hpp"

#include <algorithm>
#include <array>
#include <gfjit/detail/hex.hpp>
#include <utility>

#include "field/word_bytes.hpp"

namespace gfjit::field {
namespace {

namespace hex = detail::hex;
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

HexFault find_fault(std::string_view text, const ElementShape& shape) {
  if (const std::size_t place = hex::first_fault(text); place != std::string_view::npos)
    return {HexFault::Kind::bad_digit, place};
  text = hex::without_prefix(text);
  if (text.empty()) return {HexFault::Kind::no_digits};
  const std::size_t part_bits = 8 * shape.part_bytes();
  std::size_t bit = 4 * text.size() - 1;
  for (; bit > 0; --bit) {
    const bool is_stray = bit >= shape.parts * part_bits ||
                          std::cmp_greater_equal(bit % part_bits, shape.part_degree);
    const auto digit = static_cast<hex::Byte>(text[text.size() - 1 - bit / 4]);
    if (is_stray && (hex::value_of(digit) >> bit % 4 & 1) != 0) break;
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
  std::array<std::uint8_t, sizeof(Words)> storage;
  const std::span bytes = std::span(storage).first(shape.bytes());
  if (!text.empty() && hex::decode(bytes.data(), bytes.size(), text) == 0 &&
      from_bytes(out, bytes, ByteOrder::big_endian, shape))
    return std::nullopt;
  return find_fault(text, shape);
}

void to_hex(std::span<char> digits, const Word* a, const ElementShape& shape) noexcept {
  std::array<std::uint8_t, sizeof(Words)> bytes;
  to_bytes(std::span(bytes).first(shape.bytes()), a, ByteOrder::big_endian, shape);
  hex::encode(digits.data(), bytes.data(), shape.bytes());
}

}  // namespace gfjit::field
