// Square roots in any field. They keep the rules of element_calls.hpp.
#pragma once

#include <cstdint>

#include "runtime/calls/arithmetic.hpp"

namespace gfjit::runtime {

// False if `a` is no square, and `out` is then of no use. Over an odd prime it is the root whose
// first coefficient other than 0 is even.
[[nodiscard]] bool square_root(const Arithmetic& field, std::uint64_t* out,
                               const std::uint64_t* a) noexcept;

// The rest is only over an odd prime, where the order less one is 2^s t for an odd t. This is s.
int two_adicity(const Arithmetic& field) noexcept;
// Replaces `a` with a^t. For a non-square that is a root of unity of order 2^s.
void raise_to_odd_part(const Arithmetic& field, std::uint64_t* a) noexcept;

}  // namespace gfjit::runtime
