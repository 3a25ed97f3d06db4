// How the table of a GF(2)-linear map lies in memory.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace gfjit::field {

enum class MapMethod {
  // Each block of input bits indexes the images of all its values, so addresses depend on the data:
  // section 4 of Maitin-Shepard, "Optimal software-implemented Itoh-Tsujii inversion for GF(2^m)".
  lookups,
  masks,      // the image of each input bit, added under a mask
  bit_matrix  // blocks of 8 by 8 bits, as GFNI applies them
};

std::string_view name_of(MapMethod method);

// A map a(x) -> a(h) may be split. With a cut into chunks A_j of b bits, a(h) is the sum of
// A_j(h) * h^(bj): one matrix of b columns serves all chunks, and the constants h^(bj) join them.
struct MapLayout {
  MapMethod method = MapMethod::lookups;
  // Above the degree where kernels keep their values unreduced; below it for a map that needs only
  // the low bytes of a reduced value.
  int input_bits = 0;
  int output_bits = 0;
  int chunk_bits = 0;  // a multiple of 8
  int block_bits = 0;  // of lookups
  // If not 0, each join constant is stored times every x^(64g), reduced, so that the join overflows
  // by one word only. These rows are interleaved for products in this many lanes, and the last,
  // narrower vectors hold `join_copies` rows side by side.
  int join_lanes = 0;
  int join_copies = 1;
  // Two rows then share one product, by Winograd, "A new algorithm for inner product":
  // d0 r0 + d1 r1 = (d0 + r1)(d1 + r0) + d0 d1 + r0 r1. One more column, of zeros, makes the terms
  // d0 d1, and a last vector in each group of columns holds the sums of r0 r1.
  bool pairs_rows = false;
  // A bit matrix's blocks for odd output bytes change places between input bytes 2i and 2i + 1. One
  // permute then spreads both bytes, and a swap of words serves for the second.
  bool crosses_columns = false;

  [[nodiscard]] bool is_constant_time() const { return method != MapMethod::lookups; }
  [[nodiscard]] int chunks() const { return (input_bits + chunk_bits - 1) / chunk_bits; }
  [[nodiscard]] int output_words() const { return (output_bits + 63) / 64; }

  // The matrix, as lookups or masks.
  [[nodiscard]] int blocks() const;
  // The last block may be short, and then has fewer entries.
  [[nodiscard]] int bits_in_block(int block) const;
  // A multiple of 16 where vectors read it, since SSE operands in memory must be aligned.
  [[nodiscard]] int entry_bytes() const;
  [[nodiscard]] std::size_t block_offset(int block) const;
  [[nodiscard]] std::size_t column_offset(int bit) const;

  // The matrix, as 8 by 8 blocks.
  [[nodiscard]] std::size_t tile_offset(int input_byte, int output_byte) const;

  // Row g * (chunks - 1) + j - 1 is h^(bj) * x^(64g); without join_lanes, only g = 0 is stored.
  [[nodiscard]] int join_rows() const;
  [[nodiscard]] int join_columns() const { return output_words() + (pairs_rows ? 1 : 0); }
  [[nodiscard]] std::size_t join_offset(int row, int word) const;
  // Of the lane that holds a column's sum of r0 r1.
  [[nodiscard]] std::size_t pair_products_offset(int word) const;
  // The width of the vector that holds this word of a row, if there are join_lanes.
  [[nodiscard]] int join_vector_bytes(int word) const;

  // A multiple of the cache line, so that tables can follow each other.
  [[nodiscard]] std::size_t bytes() const;

  // The method, with the size of its blocks.
  [[nodiscard]] std::string family() const;
  [[nodiscard]] std::string describe() const;

  friend auto operator<=>(const MapLayout&, const MapLayout&) = default;

 private:
  [[nodiscard]] std::size_t matrix_bytes() const;
  [[nodiscard]] int copies_at(int word) const;
  [[nodiscard]] std::size_t lane_offset(int vector, int copy, int word) const;
};

}  // namespace gfjit::field
