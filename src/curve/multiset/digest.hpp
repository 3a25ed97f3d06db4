// A point as a string of bytes: x, little-endian, with the low bit of lambda at the very top. O is
// all zeros, and T has only that bit.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "curve/multiset/curve.hpp"

namespace gfjit::curve {

// Room for any digest.
using DigestBytes = std::array<std::uint8_t, field::max_degree / 8>;

// `digest` is as long as an element. In constant time, nothing depends on the point.
void write_digest(std::span<std::uint8_t> digest, const Curve& curve, const Word* point) noexcept;

enum class DigestFault : std::uint8_t { none, stray_bits, off_curve };

// A failure writes nothing.
[[nodiscard]] DigestFault read_digest(Word* point, const Curve& curve,
                                      std::span<const std::uint8_t> digest) noexcept;
const char* cause_of(DigestFault fault);

}  // namespace gfjit::curve
