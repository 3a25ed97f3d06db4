// Reads the caller's streams, until one of them fails.
#pragma once

#include <gfjit/curve.h>

#include <cstddef>
#include <cstdint>
#include <span>

#include "curve/multiset/scheme.hpp"

namespace gfjit::curve {

class StreamReader {
 public:
  // Fills the room after its first `kept` bytes, and gives all that it then holds. That is less
  // only at the stream's end, or after a failure.
  Bytes fill(const gfjit_stream& stream, std::span<std::uint8_t> room, std::size_t kept = 0) {
    for (std::size_t count = 1; failed == nullptr && count > 0 && kept < room.size();) {
      count = stream.read(stream.context, room.data() + kept, room.size() - kept);
      if (count > room.size() - kept) failed = &stream;
      if (failed == nullptr) kept += count;
    }
    return room.first(kept);
  }

  const gfjit_stream* failed = nullptr;
};

}  // namespace gfjit::curve
