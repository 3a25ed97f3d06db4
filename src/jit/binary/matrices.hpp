// The three ways to apply a table's matrix. `table` is the address of a table with the layout.
#pragma once

#include <vector>

#include "field/map_layout.hpp"
#include "jit/binary/lane_poly.hpp"

namespace gfjit::jit {

// The image of one chunk. The addresses depend on the data.
LanePoly apply_lookups(Builder& code, const LanePoly& chunk, const field::MapLayout& layout,
                       Value table);

// The image of one chunk.
LanePoly apply_masks(Builder& code, const LanePoly& chunk, const field::MapLayout& layout,
                     Value table);

inline constexpr int max_bit_matrix_chunks = 8;

// The images of all the input's chunks, which GFNI makes for the price of one.
std::vector<LanePoly> apply_bit_matrix(Builder& code, const LanePoly& input,
                                       const field::MapLayout& layout, Value table);

}  // namespace gfjit::jit
