// Finds equal items in a list that is kept elsewhere. It is one flat array, since the compiler
// looks up every instruction and cannot afford a node for each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

namespace gfjit::jit {

// The high bits of the result depend on all of both arguments.
constexpr std::uint64_t mix_hash(std::uint64_t hash, std::uint64_t word) {
  return (hash ^ hash >> 32 ^ word) * 0x9e3779b97f4a7c15;
}

// Of whole words only.
inline std::uint64_t hash_words(std::span<const std::byte> bytes) {
  std::uint64_t hash = 0;
  for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    hash = mix_hash(hash, word);
  }
  return hash;
}

class HashIndex {
 public:
  // The number of the item for which is_equal(number) holds. If there is none, it is `next`, which
  // the caller then gives to the item.
  template <class IsEqual>
  std::uint32_t find_or_add(std::uint64_t hash, std::size_t next, IsEqual is_equal) {
    if (2 * count_ >= slots_.size()) grow();
    const auto tag = static_cast<std::uint32_t>(hash >> 32);
    Slot& slot = probe(tag, is_equal);
    if (slot.item == vacant) {
      slot = {tag, static_cast<std::uint32_t>(next)};
      ++count_;
    }
    return slot.item;
  }

 private:
  static constexpr std::uint32_t vacant = ~std::uint32_t{0};
  struct Slot {
    std::uint32_t tag = 0;
    std::uint32_t item = vacant;
  };

  template <class IsEqual>
  Slot& probe(std::uint32_t tag, IsEqual is_equal) {
    const std::size_t size = slots_.size();
    for (std::size_t at = std::uint64_t{tag} * size >> 32;; at = (at + 1) & (size - 1)) {
      Slot& slot = slots_[at];
      if (slot.item == vacant || (slot.tag == tag && is_equal(slot.item))) return slot;
    }
  }

  void grow() {
    const std::vector<Slot> old =
        std::exchange(slots_, std::vector<Slot>(slots_.empty() ? 64 : 4 * slots_.size()));
    for (const Slot& slot : old) {
      if (slot.item != vacant) probe(slot.tag, [](std::uint32_t) { return false; }) = slot;
    }
  }

  std::vector<Slot> slots_;  // a power of two, at most half of them taken
  std::size_t count_ = 0;
};

}  // namespace gfjit::jit
