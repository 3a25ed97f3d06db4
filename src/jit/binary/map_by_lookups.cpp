#include <algorithm>
#include <bit>
#include <vector>

#include "jit/binary/matrices.hpp"

namespace gfjit::jit {
namespace {

// Eight bytes of the input, and the blocks that lie wholly in them.
struct IndexWord {
  int first_byte = 0;
  int first_block = 0;
  int end_block = 0;
};

std::vector<IndexWord> index_words(const field::MapLayout& layout, int bits) {
  std::vector<IndexWord> words;
  for (int block = 0; block < layout.blocks() && block * layout.block_bits < bits; ++block) {
    const int first_bit = block * layout.block_bits;
    if (words.empty() ||
        first_bit + layout.bits_in_block(block) > 8 * words.back().first_byte + 64) {
      words.push_back({first_bit / 8, block, block});
    }
    words.back().end_block = block + 1;
  }
  return words;
}

// The offset of the entry that some bits of a word select. The mask keeps it inside the block's
// entries, whatever the word holds.
Value entry_offset(Builder& code, Value word, int first_bit, int bits, int entry_bytes) {
  const int doublings = std::countr_zero(static_cast<unsigned>(entry_bytes));
  const auto rotation = static_cast<std::uint64_t>((first_bit - doublings) & 63);
  const std::uint64_t mask = ((std::uint64_t{1} << bits) - 1) << doublings;
  const Value offset = code.emit(Op::bit_field, 0, {word}, rotation << 32 | mask);
  const auto odd_part = static_cast<std::uint64_t>(entry_bytes >> doublings);
  return odd_part == 1 ? offset : code.emit(Op::scale, 0, {offset}, odd_part);
}

// One vector's share of every entry.
struct Stripe {
  int first_byte = 0;
  int bytes = 0;
  std::vector<Value> parts;
};

std::vector<Stripe> stripes_of(int entry_bytes, int widest) {
  std::vector<Stripe> stripes;
  for (int first = 0; first < entry_bytes; first += stripes.back().bytes) {
    const auto largest =
        static_cast<int>(std::bit_floor(static_cast<unsigned>(entry_bytes - first)));
    stripes.push_back({first, std::min(widest, largest), {}});
  }
  return stripes;
}

}  // namespace

LanePoly apply_lookups(Builder& code, const LanePoly& chunk, const field::MapLayout& layout,
                       Value table) {
  const std::vector<IndexWord> words = index_words(layout, chunk.bits);
  std::vector<Positions> requests;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i % 2 == 0) requests.emplace_back(lane_bytes);
    requests.back().set({static_cast<int>(i % 2) * word_bytes, word_bytes, words[i].first_byte});
  }
  const std::vector<Value> vectors = gather(code, chunk, requests);

  std::vector<Stripe> stripes = stripes_of(layout.entry_bytes(), code.target().vector_bytes());
  const std::size_t pending = std::clamp<std::size_t>(
      static_cast<std::size_t>(code.target().vector_registers()) * 2 / 3 / stripes.size(), 1, 8);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Value word = code.emit(Op::extract_word, 0, {vectors[i / 2]}, i % 2);
    for (int block = words[i].first_block; block < words[i].end_block; ++block) {
      const Value offset =
          entry_offset(code, word, block * layout.block_bits - 8 * words[i].first_byte,
                       layout.bits_in_block(block), layout.entry_bytes());
      for (Stripe& stripe : stripes) {
        const std::size_t at =
            layout.block_offset(block) + static_cast<std::size_t>(stripe.first_byte);
        stripe.parts.push_back(code.load(stripe.bytes, table, at, offset));
        code.shorten_sum(stripe.parts, std::max(stripe.bytes, lane_bytes), pending);
      }
    }
  }
  std::vector<Value> sums;
  sums.reserve(stripes.size());
  for (Stripe& stripe : stripes)
    sums.push_back(code.sum(stripe.parts, std::max(stripe.bytes, lane_bytes)));
  return from_vectors(code, sums, layout.output_bits);
}

}  // namespace gfjit::jit
