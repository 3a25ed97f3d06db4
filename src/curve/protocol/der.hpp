// A signature in DER: a sequence of the two integers r and s, as in SEC 1, section C.5. Signatures
// are public, so the time may depend on them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "curve/scalar/byte_span.hpp"

namespace gfjit::curve {

// Big-endian, and not negative.
using NumberPair = std::pair<ByteSpan, ByteSpan>;

// For numbers of so many bits.
std::size_t longest_der(std::size_t bits) noexcept;
// Gives the length. The numbers are not empty, and have at most 120 bytes each.
std::size_t write_der(std::uint8_t* out, const NumberPair& numbers) noexcept;
// None unless the bytes are exactly the one encoding of such a pair.
std::optional<NumberPair> read_der(ByteSpan bytes) noexcept;

}  // namespace gfjit::curve
