// The operations on single elements that take several kernels, or a parameter. They keep the
// kernels' rules: no heap, and no branch or address of their own that depends on an element.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "runtime/calls/arithmetic.hpp"

namespace gfjit::runtime {

void divide(const Arithmetic& field, std::uint64_t* out, const std::uint64_t* a,
            const std::uint64_t* b) noexcept;
// The exponent's low word comes first.
void power(const Arithmetic& field, std::uint64_t* out, const std::uint64_t* a,
           std::span<const std::uint64_t> exponent) noexcept;
// The steps to a^(2^count) in a binary field, in order.
struct FrobeniusRoute {
  bool conjugates = false;  // the m-th power fixes the base field, and takes u to u + 1
  std::size_t roots = 0;
  std::size_t left = 0;  // for the ladder, and then for squarings
};
// The count is below the degree. `least_step` is the ladder's, or 0 if there is none.
FrobeniusRoute frobenius_route(const field::ElementShape& shape, std::size_t count,
                               std::size_t least_step) noexcept;
void frobenius(const Arithmetic& field, std::uint64_t* out, const std::uint64_t* a,
               std::int64_t count) noexcept;
// To the prime field.
std::uint64_t norm(const Arithmetic& field, const std::uint64_t* a) noexcept;
std::uint64_t trace(const Arithmetic& field, const std::uint64_t* a) noexcept;
// For c of trace 0: the half-trace, or for an even degree the root with no constant term.
void solve_quadratic(const Arithmetic& field, std::uint64_t* out, const std::uint64_t* c) noexcept;

// Unlike find_unreduced, it does not reveal which coefficient is at fault.
bool is_reduced(const Arithmetic& field, const std::uint64_t* a) noexcept;

// The index of the first in an array, or `count` if there is none.
template <class Digit>
std::size_t find_unreduced(const Arithmetic& field, const Digit* a, std::size_t count) noexcept {
  if (!field.is_binary()) {
    const auto is_unreduced = [&](Digit digit) { return digit >= field.characteristic; };
    const std::size_t words = field.shape.words();
    return static_cast<std::size_t>(std::find_if(a, a + count * words, is_unreduced) - a) / words;
  }
  const auto excess = static_cast<Digit>(field.shape.excess_mask());
  const std::size_t stride = field.shape.part_words();
  const std::size_t parts = excess == 0 ? 0 : count * field.shape.parts;
  for (std::size_t part = 0; part < parts; ++part) {
    if ((a[part * stride + stride - 1] & excess) != 0) return part / field.shape.parts;
  }
  return count;
}

// The count, from 0 up to the degree, that gives the same map.
std::size_t least_frobenius_count(const field::ElementShape& shape, std::int64_t count) noexcept;

}  // namespace gfjit::runtime
