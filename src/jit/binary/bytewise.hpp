// Operations that treat each byte of a value alone.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "jit/binary/context.hpp"

namespace gfjit::jit {

// The images of a byte's eight bits.
using ByteMatrix = std::array<std::uint8_t, 8>;

// Takes a byte's even or odd bits to its low or high half.
ByteMatrix to_nibble(std::size_t first, std::size_t half);

// Eight bits of a byte's carry-less product by a constant, from this one on.
ByteMatrix byte_of_product(std::uint8_t factor, int first_bit);

// The low or the high half of each byte.
Value nibbles_of(Builder& code, Value bytes, int half, int width);
// In every word, as Op::affine takes it.
Value gfni_matrix(Builder& code, const ByteMatrix& matrix, int width);
Value map_bytes(Builder& code, Value bytes, const ByteMatrix& matrix, int width);

// The m bits of a reduced value, in the opposite order.
LanePoly reverse_bits(Context& context, const LanePoly& a);

// Bits `first`, first + 2 and so on, side by side.
LanePoly alternate_bits(Context& context, const LanePoly& a, int first);

// The inverse of a one-byte value modulo x^8 + x^4 + x^3 + x + 1, by GFNI.
LanePoly invert_bytes(Builder& code, const LanePoly& a);
LanePoly multiply_bytes(Builder& code, const LanePoly& a, const LanePoly& b);
LanePoly mix_bytes(Builder& code, const LanePoly& a, const field::Polynomial& matrix, int bytes);

}  // namespace gfjit::jit
