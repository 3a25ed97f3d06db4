// A message, or a big-endian number of any length.
#pragma once

#include <cstdint>
#include <span>

namespace gfjit::curve {

using ByteSpan = std::span<const std::uint8_t>;

}  // namespace gfjit::curve
