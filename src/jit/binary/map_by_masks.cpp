#include <algorithm>
#include <map>
#include <vector>

#include "jit/binary/matrices.hpp"

namespace gfjit::jit {
namespace {

// Sixteen bytes of the input at a time, in every lane.
std::vector<Value> broadcast_lanes(Builder& code, const LanePoly& chunk, int width) {
  std::vector<Positions> requests;
  for (int first = 0; first < chunk.bytes(); first += lane_bytes) {
    Positions& request = requests.emplace_back(width);
    for (int lane = 0; lane < width; lane += lane_bytes)
      request.set({lane, std::min(lane_bytes, chunk.bytes() - first), first});
  }
  return gather(code, chunk, requests);
}

}  // namespace

// The eight columns of an input byte are read as whole vectors, so a vector's lanes may belong to
// different columns. Shuffles by the data make the masks; they read a register, never memory at an
// address that depends on it.
LanePoly apply_masks(Builder& code, const LanePoly& chunk, const field::MapLayout& layout,
                     Value table) {
  const int width = code.target().vector_bytes();
  const int entry = layout.entry_bytes();
  const std::vector<Value> inputs = broadcast_lanes(code, chunk, width);
  const Value low_nibbles = code.constant(width, [](int) { return 0x0f; });
  std::map<int, std::vector<Value>> sums;  // by the position of their first byte
  const std::size_t pending = entry <= width ? 3 : 1;
  for (int byte = 0; byte < chunk.bytes(); ++byte) {
    const Value input = inputs[static_cast<std::size_t>(byte / lane_bytes)];
    const Value broadcast = code.constant(width, [&](int) { return byte % lane_bytes; });
    for (int first = 0; first < 8 * entry && 8 * byte + first / entry < chunk.bits;
         first += width) {
      const Value nibbles =
          code.emit(Op::bit_and, width,
                    {first < 4 * entry ? input : code.shift_right(input, 4), low_nibbles});
      const Value is_set = code.constant(constant_of_lanes(width, [&](int lane) {
        const auto bit = static_cast<std::uint8_t>(1 << (first + lane) / entry % 4);
        return std::bit_cast<Lane>((counting_from(0) & bit) == bit);
      }));
      const Value mask =
          code.emit(Op::shuffle_bytes, width,
                    {code.emit(Op::shuffle_bytes, width, {is_set, nibbles}), broadcast});
      const Value columns =
          code.load(width, table, layout.column_offset(8 * byte) + static_cast<std::size_t>(first));
      std::vector<Value>& sum = sums[first % entry];
      sum.push_back(code.emit(Op::bit_and, width, {mask, columns}));
      code.shorten_sum(sum, width, pending);
    }
  }
  LanePoly image;
  image.bits = 8 * entry;
  for (auto& [first, parts] : sums) {
    Positions positions(width);
    for (int lane = 0; lane < width; lane += lane_bytes)
      positions.set({lane, lane_bytes, (first + lane) % entry});
    image.terms.push_back({code.sum(parts, width), positions});
  }
  return bounded(image, layout.output_bits);
}

}  // namespace gfjit::jit
