// Unkeyed BLAKE2 with a full digest (RFC 7693), on one message in each vector lane.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "jit/host/target.hpp"
#include "jit/ir/program.hpp"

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
  // A word: the high half of the counter, which only a long message of BLAKE2s can reach.
  [[nodiscard]] bool has_carry() const { return keeps_state() && word_size == 4; }
  [[nodiscard]] std::size_t carry_offset(std::size_t message) const {
    return last_flag_offset(messages + message);
  }
  [[nodiscard]] std::size_t bytes() const { return carry_offset(has_carry() ? messages : 0); }
  // Each size is a constant, so that neither copy is a call.
  void write_word(std::uint8_t* place, std::uint64_t value) const {
    if (word_size == sizeof value) {
      std::memcpy(place, &value, sizeof value);
    } else {
      std::memcpy(place, &value, sizeof(std::uint32_t));
    }
  }

  // A message of whole blocks may go on from call to call. So its hash starts from a state that
  // lies after the digests, and leaves the new state there.
  [[nodiscard]] bool keeps_state() const { return pieces > 1; }
  // From the start of the digests. The states' words follow each other within a pass, which starts
  // where its digests do.
  [[nodiscard]] std::size_t state_offset(std::size_t word) const {
    return (word_size + word) * messages * word_bytes;
  }
  // The room that any digests and states take, in 64-bit words.
  static constexpr std::size_t most_output_words = 16 * messages;
};

// It makes at least one pass, over at least one block. The 64-bit word k of digest i goes to
// digests[k * MessageBlock::messages + i].
using Blake2Function = void (*)(std::size_t passes, std::uint64_t* digests, const void* first_block,
                                std::size_t blocks);

std::size_t messages_in_pass(std::size_t word_size, const Target& target);
Program lower_blake2(const MessageBlock& block, const Target& target);

}  // namespace gfjit::jit
