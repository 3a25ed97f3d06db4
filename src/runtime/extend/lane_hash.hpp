// BLAKE2 of many messages at once, compiled for one layout of their blocks.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "field/blake2_constants.hpp"
#include "jit/lanes/blake2_lanes.hpp"
#include "jit/module.hpp"

namespace gfjit::runtime {

using jit::MessageBlock;

class LaneHash {
 public:
  // The target is not the portable one. The module outlives it, and is sealed before the first
  // call.
  LaneHash(const MessageBlock& layout, const jit::Target& target, jit::Module& code)
      : block(layout),
        kernel_(&code.add("BLAKE2", target, [=] { return lower_blake2(layout, target); })),
        in_pass_(messages_in_pass(block.word_size, target)) {}

  [[nodiscard]] std::size_t lanes() const { return in_pass_; }

  // Whole messages, as jit::Blake2Function. It may also hash the messages after the last. `digests`
  // has room for MessageBlock::most_output_words.
  void operator()(std::uint64_t* digests, const void* first_block, std::size_t blocks,
                  std::size_t messages) const noexcept {
    for (std::size_t word = 0; word < state_words && block.keeps_state(); ++word) {
      const std::uint64_t first = field::Blake2Constants{block.word_size}.first_state(word);
      const std::size_t place = block.state_offset(word) / sizeof first;
      std::fill_n(&digests[place], MessageBlock::messages,
                  block.word_size == sizeof first ? first : first << 32 | first);
    }
    go_on(digests, first_block, blocks, messages);
  }

  // For messages that come in parts, one in each of the first lanes(): this starts one afresh.
  void restart(std::uint64_t* digests, std::size_t lane) const noexcept {
    for (std::size_t word = 0; word < state_words; ++word) {
      const std::uint64_t first = field::Blake2Constants{block.word_size}.first_state(word);
      block.write_word(state_word(digests, word, lane), first);
    }
  }
  std::uint8_t* state_word(std::uint64_t* digests, std::size_t word, std::size_t lane) const {
    return reinterpret_cast<std::uint8_t*>(digests) + block.state_offset(word) +
           lane * block.word_size;
  }
  // And this hashes the next blocks of each.
  void go_on(std::uint64_t* digests, const void* first_block, std::size_t blocks,
             std::size_t messages) const noexcept {
    kernel_->as<jit::Blake2Function>()((messages + in_pass_ - 1) / in_pass_, digests, first_block,
                                       blocks);
  }

  MessageBlock block;

 private:
  static constexpr std::size_t state_words = 8;

  const jit::Kernel* kernel_;
  std::size_t in_pass_;
};

}  // namespace gfjit::runtime
