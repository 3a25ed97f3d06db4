#include "field/linear_map.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace gfjit::field {
namespace {

std::uint64_t* words_at(std::span<std::byte> table, std::size_t offset) {
  return reinterpret_cast<std::uint64_t*>(&table[offset]);
}

// Each column doubles the entries made so far, so an entry costs one addition.
void write_lookups(std::span<std::byte> table, const MapLayout& layout,
                   std::span<const Polynomial> columns) {
  const auto words = static_cast<std::size_t>(layout.entry_bytes() / 8);
  std::vector<std::uint64_t> image(words);
  const int bits = std::min(layout.chunk_bits, layout.input_bits);
  for (int bit = 0; bit < bits; ++bit) {
    const auto column = static_cast<std::size_t>(bit);
    for (std::size_t i = 0; i < words; ++i)
      image[i] = column < columns.size() ? columns[column].word(static_cast<int>(i)) : 0;
    std::uint64_t* entries = words_at(table, layout.block_offset(bit / layout.block_bits));
    const std::size_t filled = words << bit % layout.block_bits;
    for (std::size_t entry = 0; entry < filled; entry += words) {
      for (std::size_t i = 0; i < words; ++i)
        entries[filled + entry + i] = entries[entry + i] ^ image[i];
    }
  }
}

void write_masks(std::span<std::byte> table, const MapLayout& layout,
                 std::span<const Polynomial> columns) {
  for (int bit = 0; const Polynomial& column : columns) {
    std::ranges::copy(column.words(), words_at(table, layout.column_offset(bit++)));
  }
}

// Transposes the 8 by 8 matrices whose rows are the words and whose elements have this many bits.
// Each mask selects the lower of every two neighbouring groups: of one element, of two, of four.
void transpose(std::array<std::uint64_t, 8>& words, std::size_t element_bits,
               const std::array<std::uint64_t, 3>& masks) {
  for (std::size_t level = 0; level < masks.size(); ++level) {
    const std::size_t step = std::size_t{1} << level;
    for (std::size_t i = 0; i < words.size(); ++i) {
      if ((i & step) != 0) continue;
      const std::uint64_t change =
          (words[i] >> element_bits * step ^ words[i + step]) & masks[level];
      words[i] ^= change << element_bits * step;
      words[i + step] ^= change;
    }
  }
}

void write_bit_matrix(std::span<std::byte> table, const MapLayout& layout,
                      std::span<const Polynomial> columns) {
  for (std::size_t byte = 0; 8 * byte < columns.size(); ++byte) {
    for (int word = 0; word < layout.output_words(); ++word) {
      for (int output = 8 * word;
           const std::uint64_t tile : tiles_of(columns.subspan(8 * byte), word))
        *words_at(table, layout.tile_offset(static_cast<int>(byte), output++)) = tile;
    }
  }
}

void write_joins(std::span<std::byte> table, const MapLayout& layout, const BinaryField& field,
                 const Polynomial& step) {
  const int joins = layout.chunks() - 1;
  Polynomial join = step;
  for (int first_row = 0; first_row < joins; ++first_row, join = field.multiply(join, step)) {
    Polynomial constant = join;
    for (int row = first_row; row < layout.join_rows();
         row += joins, constant = field.reduce(constant << 64)) {
      for (int word = 0; word < layout.output_words(); ++word)
        *words_at(table, layout.join_offset(row, word)) = constant.word(word);
    }
  }
  for (int word = 0; layout.pairs_rows && word < layout.output_words(); ++word) {
    Polynomial sum;
    for (int row = 1; row < layout.join_rows(); row += 2) {
      const std::uint64_t* pair = words_at(table, layout.join_offset(row, word));
      sum += Polynomial({pair, 1}) * Polynomial({pair + 1, 1});
    }
    std::ranges::copy(sum.words(), words_at(table, layout.pair_products_offset(word)));
  }
}

}  // namespace

std::array<std::uint64_t, 8> tiles_of(std::span<const Polynomial> columns, int output_word) {
  std::array<std::uint64_t, 8> words{};
  std::uint64_t any = 0;
  for (std::size_t i = 0; i < std::min(words.size(), columns.size()); ++i)
    any |= words[i] = columns[i].word(output_word);
  if (any == 0) return words;
  // Bit j of byte k of word i moves to word j, to word 7 - j, and to bit i of byte 7 - j of word k.
  transpose(words, 1, {0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f});
  std::ranges::reverse(words);
  transpose(words, 8, {0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff});
  return words;
}

Polynomial image_under(std::span<const Polynomial> columns, const Polynomial& a) {
  Polynomial image;
  for (int bit = 0; const Polynomial& column : columns) {
    if (a.bit(bit++)) image += column;
  }
  return image;
}

void write_table(std::span<std::byte> table, const MapLayout& layout, const BinaryField& field,
                 const LinearMap& map) {
  std::vector<Polynomial> powers;
  if (map.columns.empty()) {
    // The map is a ring homomorphism, so the image of x^i is the i-th power of the image of x.
    powers =
        field.powers(field.frobenius(Polynomial::monomial(1), map.power), layout.chunk_bits + 1);
    write_joins(table, layout, field, powers.back());
    powers.pop_back();
  }
  const std::span columns = map.columns.empty() ? powers : map.columns;
  switch (layout.method) {
    case MapMethod::lookups:
      return write_lookups(table, layout, columns);
    case MapMethod::masks:
      return write_masks(table, layout, columns);
    case MapMethod::bit_matrix:
      return write_bit_matrix(table, layout, columns);
  }
}

}  // namespace gfjit::field
