// BLAKE2 of a message of at most one block. For so little, libb2 spends much of its time on its
// state, and integer registers have a shorter latency than its vectors.
#pragma once

#include "curve/multiset/scheme.hpp"

namespace gfjit::curve {

void hash_one_block(std::uint64_t* digest, Hash hash, Bytes message) noexcept;

}  // namespace gfjit::curve
