// Linear maps in C, with their tables. These lose the padding that vectors need.
#include <algorithm>
#include <vector>

#include "export/c/binary.hpp"
#include "field/words.hpp"

namespace gfjit::exporting {
namespace {

using field::MapLayout;

int matrix_bits(const MapLayout& layout) { return std::min(layout.chunk_bits, layout.input_bits); }

std::size_t entries_of(const MapLayout& layout) {
  if (layout.method == field::MapMethod::masks)
    return static_cast<std::size_t>(matrix_bits(layout));
  const int last = layout.blocks() - 1;
  return (static_cast<std::size_t>(last) << layout.block_bits) +
         (std::size_t{1} << layout.bits_in_block(last));
}

}  // namespace

std::string BinaryArithmetic::matrix(const MapLayout& layout) {
  const bool looks_up = layout.method == field::MapMethod::lookups;
  const int bits = matrix_bits(layout);
  const std::string key = (looks_up ? "plain_look_up_" : "plain_add_columns_") +
                          std::to_string(bits) + "_to_" + std::to_string(layout.output_bits) +
                          (looks_up ? "_by_" + std::to_string(layout.block_bits) : "");
  return source.define(key, [&](const std::string& self) {
    constexpr std::string_view by_lookups = R"(
/* Applies a matrix to $bits bits. Each block of $block selects the image of its value, so the addresses
 * depend on the data. */
static void $self(uint64_t *out, const uint64_t *a, const uint64_t *table) {
  uint64_t sum[$n] = {0};
  ${unroll_blocks}for (size_t bit = 0; bit < $bits; bit += $block, table += (size_t)$width << $block) {
    const size_t length = bit + $block < $bits ? $block : $bits - bit;
    uint64_t index = a[bit / 64] >> bit % 64;
    if (bit % 64 + length > 64) index |= a[bit / 64 + 1] << 1 << (63 - bit % 64);
    index &= ((uint64_t)1 << length) - 1;
    ${unroll}for (size_t i = 0; i < $width; ++i) sum[i] ^= table[$width * (size_t)index + i];
    if (bit + $block >= $bits) break;
  }
  memcpy(out, sum, sizeof sum);
}
)";
    constexpr std::string_view by_masks = R"(
/* Applies a matrix to $bits bits. It reads every column, and adds that under a mask. */
static void $self(uint64_t *out, const uint64_t *a, const uint64_t *table) {
  uint64_t sum[$n] = {0};
  for (size_t first = 0; first < $bits; first += 64) {
    uint64_t word = a[first / 64];
    for (size_t bit = first; bit < first + 64 && bit < $bits; ++bit, word >>= 1, table += $width) {
      const uint64_t mask = $opaque(0 - (word & 1));
      ${unroll}for (size_t i = 0; i < $width; ++i) sum[i] ^= table[i] & mask;
    }
  }
  memcpy(out, sum, sizeof sum);
}
)";
    const auto blocks = static_cast<std::size_t>(looks_up ? layout.blocks() : 0);
    return source.fill(looks_up ? by_lookups : by_masks,
                       {{"self", self},
                        {"n", words},
                        {"bits", bits},
                        {"block", layout.block_bits},
                        {"width", layout.output_words()},
                        {"unroll_blocks", unrolling(source, std::max(blocks, 4 * words), 64)},
                        {"unroll", unrolling(source, words, 16)}});
  });
}

std::string BinaryArithmetic::map(const std::string& key, const field::Formula::Table& table) {
  return source.define("plain_" + key, [&](const std::string& self) {
    const MapLayout& layout = table.layout;
    std::vector<std::uint64_t> memory(layout.bytes() / sizeof(std::uint64_t));
    write_table(std::as_writable_bytes(std::span(memory)), layout, field_, table.map);
    std::vector<std::uint64_t> entries;
    const auto copy_entry = [&](std::size_t offset) {
      std::copy_n(&memory[offset / sizeof(std::uint64_t)], layout.output_words(),
                  back_inserter(entries));
    };
    for (std::size_t i = 0; i < entries_of(layout); ++i)
      copy_entry(i * static_cast<std::size_t>(layout.entry_bytes()));

    const std::string apply = matrix(layout);
    std::string body =
        source.fill("  $apply(out, a, ${self}_table);\n", {{"apply", apply}, {"self", self}});
    const std::size_t chunk_words =
        field::words_for_bits(static_cast<std::size_t>(layout.chunk_bits));
    if (layout.chunks() > 1) {
      body = source.fill(
          "  uint64_t sum[$n], image[$n], chunk[$words];\n  $apply(sum, a, ${self}_table);\n",
          {{"n", words}, {"words", chunk_words}, {"apply", apply}, {"self", self}});
    }
    for (int chunk = 1; chunk < layout.chunks(); ++chunk) {
      for (std::size_t i = 0; i < chunk_words; ++i)
        body += "  chunk[" + std::to_string(i) +
                "] = " + sum_of(shifted_word("a", words, -chunk * layout.chunk_bits, i)) + ";\n";
      body += source.fill(R"(  $apply(image, chunk, ${self}_table);
  $multiply(image, image, ${self}_table + $join);
  $add($sum, sum, image);
)",
                          {{"self", self},
                           {"apply", apply},
                           {"multiply", multiply()},
                           {"add", add()},
                           {"join", entries.size()},
                           {"sum", chunk + 1 < layout.chunks() ? "sum" : "out"}});
      copy_entry(layout.join_offset(chunk - 1, 0));
    }
    source.table_bytes += entries.size() * sizeof(std::uint64_t);

    std::string comment = "A map that is linear over GF(2).";
    if (table.map.columns.empty())
      comment = "a^(2^" + std::to_string(table.map.power) + "), which is linear over GF(2).";
    if (layout.chunks() > 1)
      comment += source.fill(R"( It is a(h), where h is that power of x. So one matrix
 * serves each chunk of $bits bits, and the table ends with the powers h^(${bits}j) that join them.)",
                             {{"bits", layout.chunk_bits}});
    return source.fill(R"(
static const uint64_t ${self}_table[$size] = $entries;

/* $comment */
static void $self(uint64_t *out, const uint64_t *a) {
$body}
)",
                       {{"self", self},
                        {"size", entries.size()},
                        {"entries", in_braces(entries, 16, 0)},
                        {"comment", comment},
                        {"body", body}});
  });
}

}  // namespace gfjit::exporting
