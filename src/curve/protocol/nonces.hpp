// The deterministic nonces of RFC 6979, section 3.2.
#pragma once

#include "curve/protocol/sha.hpp"
#include "curve/scalar/scalars.hpp"

namespace gfjit::curve {

class Nonces {
 public:
  // The key and the message's digest are reduced scalars.
  Nonces(const Scalars& scalars, Sha sha, const Integer& key, const Integer& digest) noexcept;

  // From 1 to n - 1. Its time reveals how many candidates were out of range, which says nothing of
  // the one that it gives.
  Integer next() noexcept;

 private:
  void update(std::uint8_t separator, ByteSpan seed = {}) noexcept;

  const Scalars& scalars_;
  Sha sha_;
  ShaOutput value_;  // V
  Hmac keyed_;       // with K
  bool is_fresh_ = true;
};

}  // namespace gfjit::curve
