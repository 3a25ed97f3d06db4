// From the bytes of one multiset element to the field element w that is mapped to the curve.
#pragma once

#include <blake2.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "curve/multiset/scheme.hpp"
#include "field/element_shape.hpp"

namespace gfjit::curve {

// The whole digest, by libb2.
void hash_by_library(void* digest, Hash hash, Bytes message) noexcept;

// w is the start of one digest, if that is long enough. If not, it takes several, each of a message
// of one block: a tag, the digest's number, and then a short element or the digest of a long one.
class ElementHash {
 public:
  static constexpr std::size_t header_bytes = 2;
  static constexpr std::uint8_t short_tag = 0;
  static constexpr std::uint8_t long_tag = 1;

  ElementHash(const Scheme& given, const field::ElementShape& element_shape);
  ElementHash(const ElementHash&) = delete;
  ElementHash& operator=(const ElementHash&) = delete;
  ~ElementHash();

  [[nodiscard]] bool is_short(std::size_t size) const {
    return size + header_bytes <= scheme.block_bytes();
  }
  // The bits of w's word that come from the digests. The sign is w's low bit, and flipping it
  // negates the image.
  [[nodiscard]] std::uint64_t mask_of(std::size_t word) const;

  // Bytes that come before those of the next element.
  void append(Bytes start) noexcept;
  [[nodiscard]] bool has_start() const { return start_bytes_ > 0; }
  void drop_start() { start_bytes_ = 0; }
  // `w` has room for any element.
  void finish(std::uint64_t* w, Bytes rest) noexcept;

  const Scheme scheme;
  const field::ElementShape shape;
  const std::size_t digests;

 private:
  void hash(std::uint64_t* digest, Bytes message) const noexcept;

  std::uint64_t start_bytes_ = 0;
  // Its start, while the element is short; and else the hash's state.
  std::array<std::uint8_t, BLAKE2B_BLOCKBYTES> message_{};
  alignas(16) union {
    blake2s_state s;
    blake2b_state b;
  } state_{};
};

}  // namespace gfjit::curve
