// The ways to hash a multiset's elements to a curve.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace gfjit::curve {

using Bytes = std::span<const std::uint8_t>;

enum class Hash : std::uint8_t { blake2s, blake2b };
inline constexpr std::array<std::string_view, 2> hash_names{"blake2s", "blake2b"};

// Beside the curve, all that a digest depends on.
struct Scheme {
  Hash hash = Hash::blake2s;
  bool is_compatible = false;  // the map has no sign

  [[nodiscard]] std::size_t digest_bytes() const { return hash == Hash::blake2s ? 32 : 64; }
  [[nodiscard]] std::size_t block_bytes() const { return 2 * digest_bytes(); }

  friend bool operator==(const Scheme&, const Scheme&) = default;
};

}  // namespace gfjit::curve
