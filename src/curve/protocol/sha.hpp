// SHA-1 and SHA-2 from libcrypto, and HMAC on them. None uses the heap.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "curve/scalar/byte_span.hpp"

namespace gfjit::curve {

enum class Sha : std::uint8_t { sha1, sha224, sha256, sha384, sha512 };
inline constexpr std::array<std::size_t, 5> sha_digest_bytes{20, 28, 32, 48, 64};

// A digest, or a tag.
struct ShaOutput {
  std::array<std::uint8_t, 64> room;
  std::size_t size;

  [[nodiscard]] ByteSpan bytes() const { return {room.data(), size}; }
};

// A copy goes on from the same point.
class ShaState {
 public:
  explicit ShaState(Sha sha) noexcept;

  void update(ByteSpan bytes) noexcept;
  [[nodiscard]] ShaOutput finish() noexcept;

 private:
  Sha sha_;
  std::array<std::uint64_t, 28> context_;  // libcrypto's
};

ShaOutput hash_of(Sha sha, ByteSpan message) noexcept;

// Its key is hashed once, for any number of messages.
class Hmac {
 public:
  // The key is no longer than a digest.
  Hmac(Sha sha, ByteSpan key) noexcept;

  // Of the pieces, joined.
  [[nodiscard]] ShaOutput operator()(std::initializer_list<ByteSpan> pieces) const noexcept;

 private:
  ShaState inner_;
  ShaState outer_;
};

}  // namespace gfjit::curve
