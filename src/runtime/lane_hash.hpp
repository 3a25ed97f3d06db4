// BLAKE2 of many messages at once, compiled for one layout of their blocks.
#pragma once

#include <cstddef>
#include <cstdint>

#include "jit/blake2_lanes.hpp"
#include "runtime/backend.hpp"

namespace gfjit::runtime {

using jit::MessageBlock;

class LaneHash {
 public:
  // The backend emits code, and that is sealed before the first call.
  LaneHash(const MessageBlock& layout, const Backend& backend)
      : block(layout),
        code_(backend.code),
        offset_(backend.code->add(lower_blake2(block, backend.target), backend.target).front()),
        in_pass_(messages_in_pass(block.word_size, backend.target)) {}

  // As jit::Blake2Function. It may also hash the messages after the last.
  void operator()(std::uint64_t* digests, const void* first_block, std::size_t blocks,
                  std::size_t messages) const noexcept {
    reinterpret_cast<jit::Blake2Function>(code_->at(offset_))((messages + in_pass_ - 1) / in_pass_,
                                                              digests, first_block, blocks);
  }

  MessageBlock block;

 private:
  std::shared_ptr<const jit::CodeBundle> code_;
  std::size_t offset_;
  std::size_t in_pass_;
};

}  // namespace gfjit::runtime
