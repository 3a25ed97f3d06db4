#include <algorithm>
#include <vector>

#include "jit/binary/matrices.hpp"
#include "jit/binary/shuffle.hpp"

namespace gfjit::jit {
namespace {

// Columns beyond the registers wait on the stack, so only this much of them is made at a time.
constexpr int most_column_bytes = 4 << 10;

// For each byte of a chunk from `begin` to `end`, a vector whose every word holds that byte of all
// the chunks.
std::vector<Value> spread_columns(Builder& code, const LanePoly& input, int chunks, int chunk_bytes,
                                  int begin, int end, int width) {
  // Several columns are gathered at once, into every lane, where a quicker shuffle finishes the
  // job.
  const int together = lane_bytes / chunks;
  std::vector<Positions> requests;
  for (int first = begin; first < end; first += together) {
    Positions& request = requests.emplace_back(width);
    for (int i = 0; i < width; ++i) {
      const int column = first + i % lane_bytes / chunks;
      if (column < std::min(first + together, end))
        request.set(i, i % lane_bytes % chunks * chunk_bytes + column);
    }
  }
  const std::vector<Value> gathered = gather(code, input, requests);

  std::vector<Value> spread;
  for (int column = 0; column < end - begin; ++column) {
    Selection selection{.source = gathered[static_cast<std::size_t>(column / together)]};
    for (int word = 0; word < width; word += word_bytes)
      selection.take(word, word / lane_bytes * lane_bytes + column % together * chunks, chunks);
    selection.required = selection.taken;
    spread.push_back(sum_selections(code, {&selection, 1}, width));
  }
  return spread;
}

// The same for a layout that crosses its columns. `begin` is even.
std::vector<Value> cross_columns(Builder& code, const LanePoly& input, int chunks, int chunk_bytes,
                                 int begin, int end, int width) {
  std::vector<Positions> requests;
  for (int first = begin; first < end; first += 2) {
    Positions& request = requests.emplace_back(width);
    for (int word = 0; word < width / word_bytes; ++word) {
      const int column = std::min(first + word % 2, end - 1);
      for (int chunk = 0; chunk < chunks; ++chunk)
        request.set(word * word_bytes + chunk, chunk * chunk_bytes + column);
    }
  }
  std::vector<Value> spread;
  const std::uint64_t swapped = 0x55 >> (max_vector_bytes - width) / word_bytes;
  for (const Value pair : gather(code, input, requests)) {
    spread.push_back(pair);
    if (std::ssize(spread) < end - begin)
      spread.push_back(code.emit(Op::select_words, width, {pair, pair}, swapped));
  }
  return spread;
}

}  // namespace

// Word k of an accumulator makes one byte of the output, and its byte j does so for chunk j.
std::vector<LanePoly> apply_bit_matrix(Builder& code, const LanePoly& source,
                                       const field::MapLayout& layout, Value table) {
  const int output_bytes = (layout.output_bits + 7) / 8;
  const int width = vector_for(output_bytes * word_bytes, code.target().vector_bytes());
  const int stripe_bytes = width / word_bytes;
  const int chunks = (source.bits + layout.chunk_bits - 1) / layout.chunk_bits;
  const LanePoly input = merged(code, source);
  const int column_count = std::min(
      layout.chunk_bits / 8, input.bytes() + (layout.crosses_columns ? input.bytes() % 2 : 0));
  // Stripes finish one by one, so that the join can start, unless the columns outgrow the
  // registers.
  const int registers = code.target().vector_registers();
  const auto stripes_at_once =
      static_cast<std::size_t>(column_count + 6 <= registers ? 1 : registers / 4);

  std::vector<std::vector<Value>> sums(
      static_cast<std::size_t>((output_bytes + stripe_bytes - 1) / stripe_bytes));
  const auto first_byte_of = [&](std::size_t stripe) {
    return static_cast<int>(stripe) * stripe_bytes;
  };
  for (int begin = 0; begin < column_count; begin += most_column_bytes / width) {
    const int end = std::min(begin + most_column_bytes / width, column_count);
    const std::vector<Value> columns = (layout.crosses_columns ? cross_columns : spread_columns)(
        code, input, chunks, layout.chunk_bits / 8, begin, end, width);
    for (std::size_t first = 0; first < sums.size(); first += stripes_at_once) {
      const std::size_t last = std::min(first + stripes_at_once, sums.size());
      for (int column = begin; const Value bytes : columns) {
        for (std::size_t stripe = first; stripe < last; ++stripe) {
          const Value tile =
              code.load(width, table, layout.tile_offset(column, first_byte_of(stripe)));
          sums[stripe].push_back(code.emit(Op::affine, width, {bytes, tile}));
          code.shorten_sum(sums[stripe], width, stripes_at_once == 1 ? 6 : 2);
        }
        ++column;
      }
      for (std::size_t stripe = first; stripe < last; ++stripe) {
        sums[stripe] = {code.sum(sums[stripe], width)};
        code.declare_zeros(sums[stripe][0],
                           ~first_bytes(word_bytes * (output_bytes - first_byte_of(stripe))));
      }
    }
  }

  std::vector<LanePoly> images(static_cast<std::size_t>(chunks),
                               {.terms = {}, .constant = {}, .bits = layout.output_bits});
  for (std::size_t stripe = 0; stripe < sums.size(); ++stripe) {
    const int at = first_byte_of(stripe);
    for (int chunk = 0; LanePoly & image : images) {
      Positions positions(width);
      for (int k = 0; k < std::min(stripe_bytes, output_bytes - at); ++k)
        positions.set(word_bytes * k + chunk, at + k);
      image.terms.push_back({sums[stripe][0], positions});
      ++chunk;
    }
  }
  return images;
}

}  // namespace gfjit::jit
