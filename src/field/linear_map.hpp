// GF(2)-linear maps on a binary field, and the writing of their tables.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "field/binary_field.hpp"
#include "field/map_layout.hpp"

namespace gfjit::field {

struct LinearMap {
  // With no columns, the map is a -> a^(2^power), which alone can be split into chunks.
  int power = 0;
  std::vector<Polynomial> columns = {};  // the images of 1, x, x^2 and so on; zero beyond them

  // It stands for given columns where their values do not matter. Each number makes another table.
  static LinearMap placeholder(int number = 0) { return {number, {Polynomial()}}; }

  friend bool operator==(const LinearMap&, const LinearMap&) = default;
};

// `table` is layout.bytes() long and holds zeros.
void write_table(std::span<std::byte> table, const MapLayout& layout, const BinaryField& field,
                 const LinearMap& map);

// The 8 by 8 blocks that take the first eight columns' input byte to each byte of an output word.
// As GFNI reads a block, its bit 8 (7 - j) + i adds input bit i to output bit j.
std::array<std::uint64_t, 8> tiles_of(std::span<const Polynomial> columns, int output_word);

// The sum of the columns that a's bits select. Bits beyond them are ignored.
Polynomial image_under(std::span<const Polynomial> columns, const Polynomial& a);

}  // namespace gfjit::field
