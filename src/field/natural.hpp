// Natural numbers of any length, for exponents and orders. Plain and variable time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace gfjit::field {

struct Natural {
  [[nodiscard]] bool is_zero() const { return words.empty(); }
  [[nodiscard]] std::size_t bits() const;

  void multiply_add(std::uint64_t factor, std::uint64_t term);
  // `less` is no greater.
  Natural& operator-=(const Natural& less);
  // The divisor is not 0.
  friend Natural operator%(const Natural& a, const Natural& divisor);
  friend bool operator<(const Natural& a, const Natural& b);

  std::vector<std::uint64_t> words;  // low first; the last is never zero
};

}  // namespace gfjit::field
