// Hashes messages of any length, one in each vector lane. A lane takes the next message as soon as
// its last one ends, so lengths need not match. No branch or address depends on their bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "curve/multiset/buffer.hpp"
#include "curve/multiset/scheme.hpp"
#include "curve/multiset/stream_reader.hpp"
#include "runtime/extend/lane_hash.hpp"

namespace gfjit::curve {

class LongMessages {
 public:
  // A message up to this is copied, so it can wait for others from call to call.
  static constexpr std::size_t longest_copied = 4 << 10;

  // It gets each digest, whose word k is at digest[k * MessageBlock::messages], with its message's
  // tag.
  using Take = std::function<void(const std::uint64_t* digest, bool tag)>;

  // The hash is for whole blocks, and outlives it. Only this allocates.
  LongMessages(const runtime::LaneHash& hash, Take take);

  // The message is not empty. One that is not copied must stay where it is until `finish`.
  void push(Bytes message, bool tag) noexcept;
  // A message whose first longest_copied bytes have been read. The rest is read by `finish`.
  void push(Bytes first, const gfjit_stream& stream, StreamReader& reader) noexcept;
  void finish() noexcept;

 private:
  struct Lane {
    Bytes rest;  // empty if the lane is free
    std::uint64_t hashed = 0;
    bool tag = false;
    const gfjit_stream* stream = nullptr;  // if it may have more than `rest`
    StreamReader* reader = nullptr;
  };

  // In the next lane that is free.
  Lane& start(Bytes message) noexcept;
  // For a copy, or the part of a stream that has been read.
  std::span<std::uint8_t> room_of(std::size_t lane) noexcept;
  void read_more(std::size_t lane) noexcept;
  // By libb2, since one lane alone is slower.
  template <class State>
  void finish_alone(std::size_t lane, int (*init)(State*, std::size_t),
                    int (*update)(State*, const std::uint8_t*, std::size_t),
                    int (*end)(State*, std::uint8_t*, std::size_t)) noexcept;

  // Hashes as many blocks as every busy lane has left, or as there is room for.
  void advance() noexcept;
  template <std::size_t word_size>
  void lay_out(std::size_t lane, std::size_t blocks) noexcept;

  const runtime::LaneHash& hash_;
  Take take_;
  const std::size_t block_bytes_;  // of one message
  std::vector<Lane> lanes_;
  std::size_t busy_ = 0;
  Buffer<std::uint8_t> blocks_;
  Buffer<std::uint64_t> digests_;
  Buffer<std::uint8_t> copies_;
};

}  // namespace gfjit::curve
