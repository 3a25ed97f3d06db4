#include "curve/multiset/element_hash.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "curve/multiset/blake2_block.hpp"

namespace gfjit::curve {

static_assert(std::endian::native == std::endian::little, "digests are read as words");

void hash_by_library(void* digest, Hash hash, Bytes message) noexcept {
  (hash == Hash::blake2s ? blake2s : blake2b)(static_cast<std::uint8_t*>(digest), message.data(),
                                              nullptr, Scheme{hash}.digest_bytes(), message.size(),
                                              0);
}

ElementHash::ElementHash(const Scheme& given, const field::ElementShape& element_shape)
    : scheme(given),
      shape(element_shape),
      digests((shape.bytes() + scheme.digest_bytes() - 1) / scheme.digest_bytes()) {}

ElementHash::~ElementHash() {
  explicit_bzero(message_.data(), message_.size());
  explicit_bzero(&state_, sizeof state_);
}

// The parts of the one quadratic curve take whole words.
std::uint64_t ElementHash::mask_of(std::size_t word) const {
  const bool ends_part = word + 1 == shape.part_words() || word + 1 == shape.words();
  return (ends_part ? shape.top_mask() : ~std::uint64_t{0}) &
         ~std::uint64_t{word == 0 && scheme.is_compatible};
}

void ElementHash::hash(std::uint64_t* digest, Bytes message) const noexcept {
  if (message.size() <= scheme.block_bytes()) return hash_one_block(digest, scheme.hash, message);
  hash_by_library(digest, scheme.hash, message);
}

void ElementHash::append(Bytes start) noexcept {
  const bool is_small = scheme.hash == Hash::blake2s;
  const auto update = [&](Bytes bytes) {
    if (is_small) blake2s_update(&state_.s, bytes.data(), bytes.size());
    if (!is_small) blake2b_update(&state_.b, bytes.data(), bytes.size());
  };
  const std::uint64_t before = start_bytes_;
  start_bytes_ += start.size();
  if (start.size() < message_.size() && is_short(start_bytes_)) {
    std::ranges::copy(start, message_.data() + header_bytes + before);
    return;
  }
  if (is_short(before)) {
    if (is_small) blake2s_init(&state_.s, scheme.digest_bytes());
    if (!is_small) blake2b_init(&state_.b, scheme.digest_bytes());
    update({message_.data() + header_bytes, before});
  }
  if (!start.empty()) update(start);
}

void ElementHash::finish(std::uint64_t* w, Bytes rest) noexcept {
  const std::size_t size = scheme.digest_bytes();
  std::uint8_t* const body = message_.data() + header_bytes;
  if (digests == 1 && !has_start()) {
    hash(w, rest);
  } else {
    append(rest);
    const bool is_whole = is_short(start_bytes_);
    if (!is_whole && scheme.hash == Hash::blake2s) blake2s_final(&state_.s, body, size);
    if (!is_whole && scheme.hash == Hash::blake2b) blake2b_final(&state_.b, body, size);
    if (digests == 1 && is_whole) hash(w, {body, start_bytes_});
    if (digests == 1 && !is_whole) std::memcpy(w, body, size);
    message_[0] = is_whole ? short_tag : long_tag;
    for (std::size_t i = 0; digests > 1 && i < digests; ++i) {
      message_[1] = static_cast<std::uint8_t>(i);
      hash(w + i * size / 8, {message_.data(), header_bytes + (is_whole ? start_bytes_ : size)});
    }
    start_bytes_ = 0;
  }
  for (std::size_t i = 0; i < shape.words(); ++i) w[i] &= mask_of(i);
}

}  // namespace gfjit::curve
