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

// One group of columns, for a layout that pairs its rows. Lane l belongs to column first + l %
// columns.
class PairedColumns {
 public:
  PairedColumns(const MapLayout& layout, int first)
      : layout_(layout),
        first_(first),
        columns_(std::min(layout.join_lanes, layout.join_columns() - first)),
        copies_(columns_ == layout.join_lanes ? 1 : layout.join_copies),
        width_(layout.join_vector_bytes(first)) {}

  // `digits` has row r's digit in word r.
  void add_products(Builder& code, const LanePoly& digits, Value table) {
    std::vector<Positions> requests;
    for (int pair = 0; 2 * pair < layout_.join_rows(); pair += copies_) {
      Positions& request = requests.emplace_back(width_);
      for (int lane = 0; lane < columns_ * copies_; ++lane)
        request.set({lane * lane_bytes, lane_bytes, (pair + lane / columns_) * lane_bytes});
    }
    const bool has_rows = first_ < layout_.output_words();
    if (has_rows) terms_.push_back(code.load(width_, table, layout_.pair_products_offset(first_)));
    for (int row = 1; Value sums : gather(code, digits, requests)) {
      if (has_rows)
        sums = code.sum(sums, code.load(width_, table, layout_.join_offset(row, first_)), width_);
      terms_.push_back(code.clmul(width_, {sums, 0}, {sums, 1}));
      code.shorten_sum(terms_, width_, 4);
      row += 2 * copies_;
    }
  }

  // The column of zeros, if this is the last group.
  LanePoly digit_products(Builder& code) {
    terms_ = {code.sum(terms_, width_)};
    Positions positions(width_);
    for (int copy = 1; copy <= copies_; ++copy)
      positions.set({(copy * columns_ - 1) * lane_bytes, lane_bytes, 0});
    return {.terms = {{terms_[0], positions}}, .constant = {}, .bits = 8 * lane_bytes};
  }

  // Adds this group's columns to the total. `first_image` joins them where they are.
  void finish(Builder& code, const LanePoly& digit_products, const LanePoly& first_image,
              LanePoly& total) {
    const int columns = std::min(columns_, layout_.output_words() - first_);
    if (columns == 0) return;
    Positions labels(width_);
    Positions correction(width_);
    Positions image(width_);
    for (int lane = 0; lane < columns_ * copies_; ++lane) {
      if (lane % columns_ >= columns) continue;
      const int byte = lane * lane_bytes;
      labels.set({byte, lane_bytes, (first_ + lane % columns_) * word_bytes});
      correction.require_zeros(byte_range(byte, lane_bytes));
      image.require_zeros(byte_range(byte, lane_bytes));
      if (lane >= columns) continue;
      correction.set({byte, lane_bytes, 0});
      image.set({byte, word_bytes, (first_ + lane) * word_bytes});
    }
    terms_.push_back(gather(code, first_image, {&image, 1})[0]);
    terms_.push_back(gather(code, digit_products, {&correction, 1})[0]);
    total.terms.push_back({code.sum(terms_, width_), labels});
  }

 private:
  const MapLayout& layout_;
  int first_;
  int columns_;
  int copies_;
  int width_;
  std::vector<Value> terms_;
};

LanePoly paired_join(Builder& code, std::span<const LanePoly> images, const MapLayout& layout,
                     Value table) {
  LanePoly digits;
  for (int chunk = 0; const LanePoly& image : images.subspan(1)) {
    for (int word = 0; word < layout.output_words(); ++word) {
      const int row = word * (layout.chunks() - 1) + chunk;
      digits += moved(only_bytes(image, word * word_bytes, (word + 1) * word_bytes),
                      (row - word) * word_bytes);
    }
    ++chunk;
  }
  // The last group goes first, since all others wait for its column of zeros.
  std::vector<PairedColumns> groups;
  for (int first = layout.output_words() / layout.join_lanes * layout.join_lanes; first >= 0;
       first -= layout.join_lanes)
    groups.emplace_back(layout, first).add_products(code, digits, table);
  const LanePoly digit_products = groups.front().digit_products(code);
  LanePoly total{.terms = {}, .constant = {}, .bits = layout.output_bits + 63};
  for (PairedColumns& group : groups) group.finish(code, digit_products, images[0], total);
  return bounded(std::move(total), layout.output_bits + 63);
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
  if (layout.pairs_rows && images.size() > 1)
    return paired_join(context.code, images, layout, table);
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
