// Arrays over an optimal extension field, by the kernels for one element. They keep the rules of
// Arrays. A digit is a coefficient.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/arithmetic.hpp"

namespace gfjit::runtime {

template <class Digit>
struct OefArrays {
  static void invert(const Arithmetic& field, Digit* out, const Digit* a,
                     std::size_t count) noexcept;
  static void multiply(const Arithmetic& field, Digit* out, const Digit* a, const Digit* b,
                       std::size_t count) noexcept;
  static void multiply_add(const Arithmetic& field, Digit* out, const Digit* a, const Digit* c,
                           const Digit* b, std::size_t count) noexcept;
  static void dot(const Arithmetic& field, Digit* out, const Digit* a, const Digit* b,
                  std::size_t count) noexcept;
  static std::size_t find_unreduced(const Arithmetic& field, const Digit* a,
                                    std::size_t count) noexcept;
};

extern template struct OefArrays<std::uint32_t>;
extern template struct OefArrays<std::uint64_t>;

}  // namespace gfjit::runtime
