#include "jit/binary/sparse_map.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <numeric>
#include <vector>

#include "field/linear_map.hpp"

namespace gfjit::jit {
namespace {

// One word of an instruction: a block, and the input bytes that it is applied to.
struct Slot {
  std::uint64_t tile = 0;
  std::array<int, word_bytes> inputs{};
};

// Eight output bytes that are `period` apart, and so share blocks, with the slots that sum to them.
struct OutputWord {
  int first_byte = 0;
  std::vector<Slot> slots;
};

// An 8 by 8 block of the matrix.
struct Tile {
  int output_byte = 0;
  int input_byte = 0;
  std::uint64_t bits = 0;
};

// Those that are not zero, by output byte and then by input byte.
std::vector<Tile> find_tiles(std::span<const field::Polynomial> columns, int output_bits) {
  std::vector<Tile> tiles;
  for (int first = 0; first < output_bits; first += 64) {
    for (std::size_t input = 0; 8 * input < columns.size(); ++input) {
      const std::array made = field::tiles_of(columns.subspan(8 * input), first / 64);
      for (int output = first / 8; const std::uint64_t bits : made) {
        if (bits != 0) tiles.push_back({output, static_cast<int>(input), bits});
        ++output;
      }
    }
  }
  std::ranges::stable_sort(tiles, {}, &Tile::output_byte);
  return tiles;
}

std::vector<OutputWord> find_slots(std::span<const Tile> tiles, int period) {
  std::map<int, OutputWord> words;
  for (const Tile& tile : tiles) {
    const auto byte = static_cast<std::size_t>(tile.output_byte / period % word_bytes);
    const int first_byte = tile.output_byte - static_cast<int>(byte) * period;
    OutputWord& word = words[first_byte];
    word.first_byte = first_byte;
    std::vector<Slot>& slots = word.slots;
    auto slot = std::ranges::find_if(slots, [&](const Slot& taken) {
      return taken.tile == tile.bits && taken.inputs[byte] < 0;
    });
    if (slot == slots.end()) {
      slot = slots.insert(slot, {.tile = tile.bits});
      slot->inputs.fill(Positions::zero);
    }
    slot->inputs[byte] = tile.input_byte;
  }
  std::vector<OutputWord> listed;
  listed.reserve(words.size());
  for (auto& entry : words) listed.push_back(std::move(entry.second));
  return listed;
}

// Spare words of the vectors go to the output words with the most slots, two copies at most.
std::vector<OutputWord> share_out(std::vector<OutputWord> words, std::size_t capacity) {
  const std::size_t originals = words.size();
  const auto slot_count = [](const OutputWord& word) { return word.slots.size(); };
  std::vector<std::size_t> by_load(originals);
  std::iota(by_load.begin(), by_load.end(), 0);
  std::ranges::stable_sort(by_load, std::greater(),
                           [&](std::size_t i) { return slot_count(words[i]); });
  for (const std::size_t i : by_load) {
    if (words.size() == capacity) break;
    std::vector<Slot>& slots = words[i].slots;
    const auto half = slots.begin() + static_cast<std::ptrdiff_t>(slots.size() + 1) / 2;
    OutputWord copy{words[i].first_byte, {half, slots.end()}};
    slots.erase(half, slots.end());
    words.push_back(std::move(copy));
  }
  return words;
}

}  // namespace

SparseMap::SparseMap(std::span<const field::Polynomial> columns, int period, int width) {
  for (const field::Polynomial& column : columns) bits_ = std::max(bits_, column.degree() + 1);
  std::vector<OutputWord> words = find_slots(find_tiles(columns, bits_), period);
  const auto per_vector = static_cast<std::size_t>(width / word_bytes);
  words = share_out(words, (words.size() + per_vector - 1) / per_vector * per_vector);

  for (std::size_t first = 0; first < words.size(); first += per_vector) {
    const std::span group =
        std::span(words).subspan(first, std::min(per_vector, words.size() - first));
    const int group_width = vector_for(static_cast<int>(group.size()) * word_bytes, width);
    const std::size_t start = operands_.size();
    Positions positions(group_width);
    for (int at = 0; const OutputWord& word : group) {
      for (int i = 0; i < word_bytes; ++i) positions.set(at + i, word.first_byte + i * period);
      for (std::size_t k = start; const Slot& slot : word.slots) {
        if (k == operands_.size()) {
          operands_.emplace_back(group_width);
          matrices_.push_back({.width = group_width});
        }
        for (int i = 0; i < word_bytes; ++i)
          operands_[k].set(at + i, slot.inputs[static_cast<std::size_t>(i)]);
        std::memcpy(&matrices_[k++].bytes[static_cast<std::size_t>(at)], &slot.tile,
                    sizeof slot.tile);
      }
      at += word_bytes;
    }
    outputs_.push_back({positions, operands_.size() - start});
  }
}

LanePoly SparseMap::apply(Builder& code, const LanePoly& input) const {
  const std::vector<Value> operands = gather(code, input, operands_);
  LanePoly image;
  image.bits = bits_;
  image.terms.reserve(outputs_.size());
  std::vector<Value> parts;
  for (std::size_t k = 0; const auto& [positions, instructions] : outputs_) {
    const int width = positions.width();
    parts.clear();
    for (; parts.size() < instructions; ++k)
      parts.push_back(code.emit(Op::affine, width, {operands[k], code.constant(matrices_[k])}));
    const Value sum = code.sum(parts, width);
    code.declare_zeros(sum, first_bytes(width) & ~positions.between(0, image.bytes()));
    image.terms.push_back({sum, positions});
  }
  return image;
}

}  // namespace gfjit::jit
