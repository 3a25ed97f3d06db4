#include "jit/binary/maps.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "jit/binary/matrices.hpp"
#include "jit/binary/products.hpp"
#include "jit/binary/reduction.hpp"
#include "jit/binary/rough_costs.hpp"

namespace gfjit::jit {
namespace {

using field::MapLayout;

// Images that take more than this together are each joined as soon as they are made.
constexpr int most_waiting_bytes = 4 << 10;

// Calls take(i, image) for each chunk, from the last to the first, which alone needs no join.
template <class Take>
void map_chunks(Context& context, const LanePoly& input, const MapLayout& layout, Value table,
                Take take) {
  if (layout.method == field::MapMethod::bit_matrix) {
    std::vector<LanePoly> images = apply_bit_matrix(context.code, input, layout, table);
    for (std::size_t i = images.size(); i-- > 0;) take(i, std::move(images[i]));
    return;
  }
  const Context::Body matrix = [&](Context& inner, std::span<const LanePoly> chunk, Value address) {
    const auto apply = layout.method == field::MapMethod::lookups ? apply_lookups : apply_masks;
    return apply(inner.code, chunk[0], layout, address);
  };
  if (layout.chunks() == 1) return take(0, matrix(context, {&input, 1}, table));
  const LanePoly whole = packed(context.code, input, context.variant.vector_bytes);
  const int bytes = layout.chunk_bits / 8;
  for (int i = (input.bytes() + bytes - 1) / bytes; i-- > 0;) {
    const int first = i * bytes;
    LanePoly chunk = moved(only_bytes(whole, first, first + bytes), -first);
    // A short last chunk may as well use the others' subroutine.
    if (4 * chunk.bits > 3 * layout.chunk_bits &&
        !context.inlines(rough_matrix_cycles(layout, context.code.target())))
      chunk.bits = layout.chunk_bits;
    take(static_cast<std::size_t>(i),
         context.apply("one chunk of " + subroutine_name(layout),
                       rough_matrix_cycles(layout, context.code.target()), {chunk}, matrix, table));
  }
}

// The join constants, row after row: the vectors that hold them, by their offset in the table.
using JoinRows = std::map<std::size_t, Positions>;

JoinRows join_rows_of(const MapLayout& layout) {
  const int words = layout.output_words();
  const int bytes = (layout.output_bits + 7) / 8;
  JoinRows vectors;
  for (int row = 0; row < layout.join_rows(); ++row) {
    for (int word = 0; word < words; ++word) {
      const int width = layout.join_lanes == 0 ? lane_bytes : layout.join_vector_bytes(word);
      const std::size_t offset = layout.join_offset(row, word);
      const auto within = static_cast<int>(offset % static_cast<std::size_t>(width));
      Positions& positions =
          vectors.try_emplace(offset - static_cast<std::size_t>(within), width).first->second;
      positions.set({within, std::min(word_bytes, bytes - word_bytes * word),
                     (row * words + word) * word_bytes});
    }
  }
  return vectors;
}

// Loads the vectors that hold any of the bytes from `first` to `end`.
LanePoly load_join_rows(Builder& code, const JoinRows& vectors, Value table, int first, int end) {
  LanePoly rows;
  rows.bits = 8 * end;
  for (const auto& [offset, positions] : vectors) {
    if (positions.between(first, end) == 0) continue;
    const Value vector = code.load(positions.width(), table, offset);
    code.declare_zeros(vector, ~positions.used());
    rows.terms.push_back({vector, positions});
  }
  return rows;
}

LanePoly premultiplied_join(Context& context, std::span<const LanePoly> images,
                            const MapLayout& layout, Value table) {
  const int words = layout.output_words();
  const int stride = words * word_bytes;
  LanePoly digits;
  for (int first = 0; const LanePoly& image : images) {
    digits += moved(image, first);
    first += stride;
  }
  std::vector<Row> rows;
  for (int word = 0; word < words; ++word) {
    for (int chunk = 0; chunk < static_cast<int>(images.size()); ++chunk) {
      const int row = word * (layout.chunks() - 1) + chunk;
      rows.push_back(
          {{chunk * stride + word * word_bytes, std::min(64, layout.output_bits - 64 * word)},
           {row * stride, layout.output_bits},
           0});
    }
  }
  const LanePoly constants =
      load_join_rows(context.code, join_rows_of(layout), table, 0, layout.join_rows() * stride);
  return sum_of_rows(context.code, digits, constants, rows, layout.join_lanes * lane_bytes);
}

}  // namespace

LanePoly apply_map(Context& context, const LanePoly& input, const MapLayout& layout, Value table) {
  const bool joins_plainly = layout.join_lanes == 0;
  const JoinRows rows = joins_plainly ? join_rows_of(layout) : JoinRows();
  const int stride = layout.output_words() * word_bytes;
  std::optional<LanePoly> joined;
  const auto join = [&](std::size_t chunk, const LanePoly& image) {
    const int first = static_cast<int>(chunk - 1) * stride;
    const LanePoly row = only_bytes(
        load_join_rows(context.code, rows, table, first, first + stride), first, first + stride);
    joined =
        merged(context.code,
               joined.value_or(LanePoly()) +
                   shared_product(context, image, bounded(moved(row, -first), layout.output_bits)));
  };

  const bool joins_at_once = joins_plainly && layout.chunks() * stride > most_waiting_bytes;
  std::vector<LanePoly> images;
  map_chunks(context, input, layout, table, [&](std::size_t chunk, LanePoly image) {
    if (joins_at_once && chunk > 0) return join(chunk, image);
    images.insert(images.begin(), std::move(image));
  });
  if (!joins_plainly && images.size() > 1)
    return premultiplied_join(context, std::span(images).subspan(1), layout, table) + images[0];
  for (std::size_t chunk = images.size(); chunk-- > 1;) join(chunk, images[chunk]);
  if (!joined) return images[0];
  return reduce(context, *joined + images[0], context.variant.working_bits,
                context.variant.after_product);
}

std::string subroutine_name(const MapLayout& layout) {
  return layout.describe() + " from " + std::to_string(layout.input_bits) + " bits, " +
         std::to_string(layout.chunk_bits) + " at a time, to " + std::to_string(layout.output_bits);
}

}  // namespace gfjit::jit
