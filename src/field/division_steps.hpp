// Inversion in GF(2^m) in plain C++, with no branch or address that depends on the element.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "field/polynomial.hpp"

namespace gfjit::field {

class PortableDivision {
 public:
  // The modulus is irreducible, of any weight, and of degree 2 to 4096.
  explicit PortableDivision(const Polynomial& modulus);

  // Elements are ceil(m / 64) words, and `out` may be `a`. Zero gives zero. Bits of `a` from x^m up
  // are ignored.
  void invert(std::uint64_t* out, const std::uint64_t* a) const noexcept;

 private:
  std::size_t degree_;
  std::vector<std::uint64_t> modulus_;  // lifted and strided, as the steps hold it
};

// Roughly the cycles that one inversion takes.
double portable_division_cycles(int degree);

}  // namespace gfjit::field
