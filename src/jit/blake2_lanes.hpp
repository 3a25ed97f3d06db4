// Unkeyed BLAKE2 with a full digest (RFC 7693), on one message in each vector lane.
#pragma once

#include <cstddef>
#include <cstdint>

#include "jit/program.hpp"
#include "jit/target.hpp"

namespace gfjit::jit {

// How one block of some messages lies in memory, aligned for vectors. Their next block follows it.
struct MessageBlock {
  static constexpr std::size_t messages = 32;
  static constexpr std::size_t piece_bytes = lane_bytes;

  std::size_t word_size = 4;  // 4 for BLAKE2s, and 8 for BLAKE2b
  std::size_t pieces = 1;     // of each message; the rest of its block is zero

  [[nodiscard]] static std::size_t piece_offset(std::size_t piece, std::size_t message) {
    return (piece * messages + message) * piece_bytes;
  }
  // A word: the message's bytes up to the end of this block.
  [[nodiscard]] std::size_t counter_offset(std::size_t message) const {
    return piece_offset(pieces, 0) + message * word_size;
  }
  // A word: all ones in the last block, and else zero.
  [[nodiscard]] std::size_t last_flag_offset(std::size_t message) const {
    return counter_offset(messages + message);
  }
  [[nodiscard]] std::size_t bytes() const { return last_flag_offset(messages); }
};

// It makes at least one pass, over at least one block. The 64-bit word k of digest i goes to
// digests[k * MessageBlock::messages + i].
using Blake2Function = void (*)(std::size_t passes, std::uint64_t* digests, const void* first_block,
                                std::size_t blocks);

std::size_t messages_in_pass(std::size_t word_size, const Target& target);
Program lower_blake2(const MessageBlock& block, const Target& target);

}  // namespace gfjit::jit
