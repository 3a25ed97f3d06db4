// ECDSA, from SEC 1, section 4.1. No call uses the heap.
#pragma once

#include "curve/group/group.hpp"
#include "curve/protocol/sha.hpp"

namespace gfjit::curve {

struct Signature {
  Integer r;
  Integer s;
};

// These are constant time, with a key and a nonce from 1 to n - 1. Here r or s may come out as 0.
Signature sign_with_nonce(const Group& group, const Integer& key, const Integer& nonce,
                          ByteSpan digest) noexcept;
// With the first nonce of RFC 6979 for which neither does. The digest is one of `sha`.
Signature sign(const Group& group, const Integer& key, Sha sha, ByteSpan digest) noexcept;
// The key is a point of order n, and r and s are from 1 to n - 1.
bool verify(const Group& group, const Point& key, ByteSpan digest,
            const Signature& signature) noexcept;

}  // namespace gfjit::curve
