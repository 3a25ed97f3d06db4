// ECDSA, from SEC 1, section 4.1. Neither call uses the heap.
#pragma once

#include "curve/group/group.hpp"
#include "curve/protocol/sha.hpp"

namespace gfjit::curve {

struct Signature {
  Integer r;
  Integer s;
};

// In constant time, with a key from 1 to n - 1. The digest is one of `sha`.
Signature sign(const Group& group, const Integer& key, Sha sha, ByteSpan digest) noexcept;
// The key is a point of order n, and r and s are from 1 to n - 1.
bool verify(const Group& group, const Point& key, ByteSpan digest,
            const Signature& signature) noexcept;

}  // namespace gfjit::curve
