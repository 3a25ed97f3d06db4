#include "curve/protocol/nonces.hpp"

#include <algorithm>
#include <utility>

#include "curve/protocol/secrets.hpp"

namespace gfjit::curve {

// HMAC pads its key with zeros, so an empty one is the first K.
Nonces::Nonces(const Scalars& scalars, Sha sha, const Integer& key, const Integer& digest) noexcept
    : scalars_(scalars),
      sha_(sha),
      value_{{}, sha_digest_bytes[static_cast<std::size_t>(sha)]},
      keyed_(sha, {}) {
  value_.room.fill(1);
  std::array<std::uint8_t, 2 * sizeof(Integer)> room;
  const std::span seed(room.data(), 2 * scalars.bytes);
  write_integer(seed.first(scalars.bytes), key);
  write_integer(seed.last(scalars.bytes), digest);
  update(0, seed);
  update(1, seed);
}

void Nonces::update(std::uint8_t separator, ByteSpan seed) noexcept {
  keyed_ = Hmac(sha_, keyed_({value_.bytes(), {&separator, 1}, seed}).bytes());
  value_ = keyed_({value_.bytes()});
}

Integer Nonces::next() noexcept {
  for (;;) {
    if (!std::exchange(is_fresh_, false)) update(0);
    std::array<std::uint8_t, sizeof(Integer) + sizeof value_.room> stream;
    for (std::size_t size = 0; size < scalars_.bytes; size += value_.size) {
      value_ = keyed_({value_.bytes()});
      std::ranges::copy(value_.bytes(), &stream[size]);
    }
    const Integer candidate = scalars_.leading_bits({stream.data(), scalars_.bytes});
    if (reveal(scalars_.is_in_range(candidate))) return candidate;
  }
}

}  // namespace gfjit::curve
