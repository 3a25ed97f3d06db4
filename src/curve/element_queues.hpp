// Hashes many elements at once, as ElementHash does one, and pushes each w to a batch. Order does
// not matter to a multiset, so an element waits for others with as many blocks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "curve/batch.hpp"
#include "curve/blake2_lanes.hpp"

namespace gfjit::curve {

class ElementQueues {
 public:
  // Both outlive it. Only this allocates.
  ElementQueues(const ElementHash& hash, LaneHash in_lanes, Batch& batch);

  // False for an element that no queue takes. Only its length decides where it goes.
  [[nodiscard]] bool push(Bytes element, bool negates) noexcept;
  void flush() noexcept;

 private:
  struct Queue {
    std::uint8_t* pieces = nullptr;
    std::size_t blocks = 0;
    std::size_t piece_count = 0;  // of each message
    std::size_t count = 0;
    std::array<std::uint32_t, Messages::most> sizes{};
    std::array<std::uint64_t, Messages::most> signs{};
  };

  void enqueue(Bytes message, bool negates) noexcept;
  void enqueue_tagged(std::uint8_t tag, Bytes body, bool negates) noexcept;
  void empty(Queue& queue) noexcept;

  const ElementHash& hash_;
  const LaneHash in_lanes_;
  Batch& batch_;
  const int block_shift_;
  std::vector<Queue> queues_;  // by their blocks
  Buffer<std::uint8_t> pieces_;
  Buffer<std::uint64_t> digests_;
};

}  // namespace gfjit::curve
