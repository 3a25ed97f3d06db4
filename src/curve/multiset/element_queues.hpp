// Hashes many elements at once, as ElementHash does one, and pushes each w to a batch. Order does
// not matter to a multiset, so a short element waits for others with as many blocks. A long one
// takes the next lane that is free.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "curve/multiset/batch.hpp"
#include "curve/multiset/element_hash.hpp"
#include "curve/multiset/long_messages.hpp"

namespace gfjit::curve {

class ElementQueues {
 public:
  // All three outlive it. The lanes are for messages of one piece, and then of whole blocks. Only
  // this allocates.
  ElementQueues(const ElementHash& hash, std::span<const runtime::LaneHash> lanes, Batch& batch);

  ElementQueues(const ElementQueues&) = delete;
  ElementQueues& operator=(const ElementQueues&) = delete;

  // False for an element that it does not take, such as one that is too long to copy. Only its
  // length decides where it goes.
  [[nodiscard]] bool push(Bytes element, bool negates) noexcept {
    if (element.size() >= shortest_other_) return push_other(element, negates);
    Queue& queue = queues_.front();
    copy_padded(queue.blocks + MessageBlock::piece_offset(0, queue.count), element);
    admit(queue, element.size(), negates);
    return true;
  }
  void flush() noexcept;

  // It takes those too. An element's tag says whether it is negated.
  LongMessages long_messages;

 private:
  using MessageBlock = runtime::MessageBlock;

  struct Queue {
    const runtime::LaneHash* hash = nullptr;
    std::uint8_t* blocks = nullptr;
    std::size_t block_count = 0;
    std::size_t count = 0;
    std::array<std::uint32_t, MessageBlock::messages> sizes{};
    std::array<std::uint32_t, MessageBlock::messages> signs{};
  };

  template <class Integer>
  static std::uint64_t load(const std::uint8_t* bytes) {
    Integer value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
  }

  // Up to a piece, padded with zeros. Loads overlap, so as to read nothing beyond the bytes.
  static void copy_padded(std::uint8_t* piece, Bytes bytes) {
    const std::size_t size = bytes.size();
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    if (size > 8) {
      low = load<std::uint64_t>(bytes.data());
      high = load<std::uint64_t>(&bytes[size - 8]) >> 8 * (16 - size);
    } else if (size >= 4) {
      low = load<std::uint32_t>(bytes.data()) | load<std::uint32_t>(&bytes[size - 4])
                                                    << 8 * (size - 4);
    } else if (size > 0) {
      for (const std::size_t i : {std::size_t{0}, size / 2, size - 1})
        low |= std::uint64_t{bytes[i]} << 8 * i;
    }
    std::memcpy(piece, &low, sizeof low);
    std::memcpy(piece + sizeof low, &high, sizeof high);
  }

  // Once the message's bytes are in its place.
  void admit(Queue& queue, std::size_t size, bool negates) noexcept {
    const std::size_t place = queue.count++;
    queue.sizes[place] = static_cast<std::uint32_t>(size);
    queue.signs[place] = negates ? 1 : 0;
    if (place + 1 == MessageBlock::messages) empty(queue);
  }

  bool push_other(Bytes element, bool negates) noexcept;
  void enqueue(Bytes message, bool negates) noexcept;
  void enqueue_tagged(std::uint8_t tag, Bytes body, bool negates) noexcept;
  // Of an element of several blocks. Its words are a queue's length apart.
  void take_digest(const Word* words, bool negates) noexcept;
  void empty(Queue& queue) noexcept;
  void pass_on_digests(const Queue& queue, std::size_t count) noexcept;

  const ElementHash& hash_;
  Batch& batch_;
  const std::size_t shortest_other_;  // a shorter element is its own message, of one piece
  const int block_shift_;
  std::vector<Queue> queues_;  // for one piece, and then by their blocks
  Buffer<std::uint8_t> blocks_;
  Buffer<std::uint64_t> digests_;
};

}  // namespace gfjit::curve
