#include "jit/binary/map_space.hpp"

#include <algorithm>
#include <array>

#include "jit/binary/matrices.hpp"
#include "jit/binary/rough_costs.hpp"
#include "jit/binary/word_products.hpp"

namespace gfjit::jit {
namespace {

using field::MapLayout;
using field::MapMethod;

constexpr std::array block_sizes{4, 6, 8, 10, 12, 16};
constexpr std::array chunk_counts{1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32};
// Straight-line code beyond this many instructions takes too long to make, and to fetch.
constexpr double most_instructions = 24'000;

// Without full permutes, it is quicker to gather many columns at once.
bool crosses_columns(const MapShape& shape, const Target& target) {
  return shape.method == MapMethod::bit_matrix && target.has_full_permutes();
}

}  // namespace

std::vector<MapShape> map_shapes(const field::BinaryField& field, const Target& target) {
  std::vector<MapShape> matrices{{MapMethod::masks}};
  if (target.gfni) matrices.push_back({MapMethod::bit_matrix});
  for (const int block_bits : block_sizes) {
    if (block_bits < field.degree() + 2 || block_bits == block_sizes[0])
      matrices.push_back({MapMethod::lookups, block_bits});
  }
  const Variant reduced{.working_bits = field.degree()};
  std::vector<MapShape> shapes;
  for (MapShape shape : matrices) {
    for (const int chunks : chunk_counts) {
      shape.chunks = chunks;
      shape.premultiplies = false;
      const MapLayout layout = layout_of(shape, field, reduced, target);
      if (layout.chunks() != chunks || (chunks > 1 && layout.chunk_bits < 24)) continue;
      if (shape.method == MapMethod::bit_matrix && chunks > max_bit_matrix_chunks) continue;
      if (target.isa != Isa::portable &&
          rough_matrix_instructions(layout, target) > most_instructions)
        continue;
      shapes.push_back(shape);
      // A prepared product's spare word is half as much again, and is soon folded in.
      if (chunks == 1 && field.words() <= 2 && target.isa != Isa::portable &&
          shape.method == MapMethod::bit_matrix) {
        shapes.push_back(shape);
        shapes.back().reduces_first = true;
      }
      // Premultiplied constants grow with the square of the length, and rule out Karatsuba.
      shape.premultiplies = true;
      if (chunks == 1 || target.isa == Isa::portable) continue;
      const int lanes = target.clmul_bytes() / lane_bytes;
      if (field.words() <= 5 * lanes) shapes.push_back(shape);
      if (target.has_crossed_clmul() && field.words() > 1 &&
          field.words() <= 5 * std::max(lanes, 2)) {
        shapes.push_back(shape);
        shapes.back().pairs_rows = true;
      }
    }
  }
  return shapes;
}

MapLayout layout_of(const MapShape& shape, const field::BinaryField& field, const Variant& variant,
                    const Target& target) {
  const int bits = shape.reduces_first ? std::min(variant.working_bits, 64 * field.words())
                                       : variant.working_bits;
  MapLayout layout{.method = shape.method,
                   .input_bits = bits,
                   .output_bits = field.degree(),
                   .chunk_bits = 8 * divide_up(bits, 8 * shape.chunks),
                   .block_bits = shape.block_bits,
                   .crosses_columns = crosses_columns(shape, target)};
  if (shape.premultiplies && layout.chunks() > 1) {
    layout.join_lanes = target.clmul_bytes() / lane_bytes;
    layout.pairs_rows = shape.pairs_rows;
    const int last_columns = layout.join_columns() % layout.join_lanes;
    if (last_columns > 0)
      layout.join_copies = copies_of_columns(last_columns, layout.join_rows(), layout.join_lanes);
  }
  return layout;
}

MapLayout unsplit_layout(const MapShape& shape, const field::LinearMap& map, int output_bits,
                         const Target& target) {
  const int bits = 8 * divide_up(static_cast<int>(map.columns.size()), 8);
  return {.method = shape.method,
          .input_bits = bits,
          .output_bits = output_bits,
          .chunk_bits = bits,
          .block_bits = shape.block_bits,
          .crosses_columns = crosses_columns(shape, target)};
}

}  // namespace gfjit::jit
