// Unkeyed BLAKE2 with a full digest (RFC 7693), on one message in each vector lane.
#pragma once

#include <cstddef>
#include <cstdint>

#include "curve/element_hash.hpp"
#include "jit/target.hpp"

namespace gfjit::curve {

// Messages that have the same number of blocks, padded with zeros.
struct Messages {
  static constexpr std::size_t most = 32;
  static constexpr std::size_t piece_bytes = 16;

  // Piece p of message i is at (p * most + i) * piece_bytes.
  const std::uint8_t* pieces;
  const std::uint32_t* sizes;  // `most` of them
  std::size_t count;
  std::size_t blocks;  // 0: each is one piece
};

// Word k of digest i goes to digests[k * Messages::most + i]. It may also hash the messages after
// the last, and nothing depends on any message's bytes.
using LaneHash = void (*)(std::uint64_t* digests, const Messages& messages);

// The widest that the target allows.
LaneHash lane_hash(Hash hash, const jit::Target& target);

}  // namespace gfjit::curve
