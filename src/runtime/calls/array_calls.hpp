// The operations on packed arrays. Whole groups go through the sweeps, and what is left over, or
// all where there are none, through the kernels for one element. They use no heap, and no branch
// or address of their own depends on an element.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/calls/arithmetic.hpp"

namespace gfjit::runtime {

// A digit is a word, or a narrower integer that holds a whole binary element or one coefficient.
template <class Digit>
struct Arrays {
  static void invert(const Arithmetic& field, Digit* out, const Digit* a,
                     std::size_t count) noexcept;
  static void multiply(const Arithmetic& field, Digit* out, const Digit* a, const Digit* b,
                       std::size_t count) noexcept;
  // `c` is one element, and a null `b` stands for zeros.
  static void multiply_add(const Arithmetic& field, Digit* out, const Digit* a, const Digit* c,
                           const Digit* b, std::size_t count) noexcept;
  static void dot(const Arithmetic& field, Digit* out, const Digit* a, const Digit* b,
                  std::size_t count) noexcept;
  // `count` if there is none.
  static std::size_t find_unreduced(const Arithmetic& field, const Digit* a,
                                    std::size_t count) noexcept;
};

extern template struct Arrays<std::uint8_t>;
extern template struct Arrays<std::uint16_t>;
extern template struct Arrays<std::uint32_t>;
extern template struct Arrays<std::uint64_t>;

}  // namespace gfjit::runtime
