#include "field/map_layout.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace gfjit::field {
namespace {

std::size_t size(int value) { return static_cast<std::size_t>(value); }

std::size_t whole_lines(std::size_t bytes) { return (bytes + 63) / 64 * 64; }

}  // namespace

std::string_view name_of(MapMethod method) {
  constexpr std::array<std::string_view, 3> names{"table", "masks", "gfni"};
  return names.at(static_cast<std::size_t>(method));
}

int MapLayout::blocks() const {
  return (std::min(chunk_bits, input_bits) + block_bits - 1) / block_bits;
}

int MapLayout::bits_in_block(int block) const {
  return std::min(block_bits, std::min(chunk_bits, input_bits) - block * block_bits);
}

int MapLayout::entry_bytes() const {
  return output_bits <= 64 && method == MapMethod::lookups ? 8 : (output_bits + 127) / 128 * 16;
}

std::size_t MapLayout::block_offset(int block) const {
  return size(block * entry_bytes()) << block_bits;
}

std::size_t MapLayout::column_offset(int bit) const { return size(bit) * size(entry_bytes()); }

std::size_t MapLayout::tile_offset(int input_byte, int output_byte) const {
  if (crosses_columns && (input_byte | 1) < chunk_bits / 8) input_byte ^= output_byte & 1;
  return 64 * size(output_byte / 8 * (chunk_bits / 8) + input_byte) + 8 * size(output_byte % 8);
}

std::size_t MapLayout::matrix_bytes() const {
  if (method == MapMethod::masks) return column_offset(chunk_bits);
  if (method == MapMethod::bit_matrix) return tile_offset(0, 8 * output_words());
  const int last = blocks() - 1;
  return whole_lines(block_offset(last) + (size(entry_bytes()) << bits_in_block(last)));
}

int MapLayout::join_rows() const { return (chunks() - 1) * (join_lanes == 0 ? 1 : output_words()); }

int MapLayout::copies_at(int word) const {
  return word / join_lanes == join_columns() / join_lanes ? join_copies : 1;
}

int MapLayout::join_vector_bytes(int word) const {
  const int columns = std::min(join_lanes, join_columns() - word / join_lanes * join_lanes);
  return 16 * static_cast<int>(std::bit_ceil(size(columns * copies_at(word))));
}

std::size_t MapLayout::lane_offset(int vector, int copy, int word) const {
  const int group = word / join_lanes;
  const int columns = std::min(join_lanes, join_columns() - group * join_lanes);
  const int vectors = (join_rows() + 1) / 2 + (pairs_rows ? 1 : 0);
  return matrix_bytes() + size(group * vectors * 16 * join_lanes) +
         size(vector * join_vector_bytes(word) + 16 * (copy * columns + word % join_lanes));
}

std::size_t MapLayout::join_offset(int row, int word) const {
  if (join_lanes == 0) return matrix_bytes() + size(row * entry_bytes() + 8 * word);
  const int copies = copies_at(word);
  if (pairs_rows)
    return lane_offset(row / 2 / copies, row / 2 % copies, word) + size(8 - row % 2 * 8);
  const int operand = row / copies;  // two share a vector, as the halves of its lanes
  return lane_offset(operand / 2, row % copies, word) + size(8 * (operand % 2));
}

std::size_t MapLayout::pair_products_offset(int word) const {
  return lane_offset((join_rows() - 1) / 2 / copies_at(word) + 1, 0, word);
}

std::size_t MapLayout::bytes() const {
  if (chunks() == 1) return matrix_bytes();
  const int last = output_words() - 1;
  return whole_lines(
      (pairs_rows ? pair_products_offset(last) : join_offset(join_rows() - 1, last)) + 8);
}

std::string MapLayout::family() const {
  if (method == MapMethod::lookups) return std::to_string(block_bits) + "-bit lookups";
  return method == MapMethod::masks ? "masked columns" : "GFNI bit matrices";
}

std::string MapLayout::describe() const {
  if (chunks() == 1) return family();
  return family() + ", each applied to the input in " + std::to_string(chunks()) + " parts" +
         (join_lanes == 0 ? ""
          : pairs_rows    ? " (premultiplied, in pairs)"
                          : " (premultiplied)");
}

}  // namespace gfjit::field
