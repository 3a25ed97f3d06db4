// Chooses the instructions that move bytes between and within vectors.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "jit/ir/builder.hpp"

namespace gfjit::jit {

// Some bytes of `source`, each at a place in a result.
struct Selection {
  Value source = no_value;
  ByteMask required = 0;    // the result's bytes that matter: those that are not taken are zero
  ByteMask taken = 0;       // the result's bytes that come from the source
  ByteMask read = 0;        // the source's bytes that they come from, and maybe more
  VectorBytes shifts = {};  // a taken byte i is the source's byte i + shifts[i], modulo 256

  // The result's `count` bytes from `byte` on are the source's from `from` on.
  void take(int byte, int from, int count) {
    const ByteMask run = first_bytes(count);
    taken |= run << byte;
    read |= run << from;
    const auto shift = static_cast<std::uint8_t>(from - byte);
    shifts[static_cast<std::size_t>(byte)] = shift;
    std::fill_n(shifts.begin() + byte + 1, count - 1, shift);
  }

  [[nodiscard]] bool takes(int byte, int from) const {
    return contains(taken, byte) &&
           shifts[static_cast<std::size_t>(byte)] == static_cast<std::uint8_t>(from - byte);
  }
};

// The sum of the selections, in the first `width` bytes of the result. They all require the same
// bytes.
Value sum_selections(Builder& code, std::span<const Selection> selections, int width);

}  // namespace gfjit::jit
