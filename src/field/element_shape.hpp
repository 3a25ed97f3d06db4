// How an element lies in memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "field/carryless.hpp"
#include "field/words.hpp"

namespace gfjit::field {

// It has one part, or in the quadratic extension two. All take at most max_element_words.
struct ElementShape {
  int part_degree = 0;
  std::size_t parts = 1;

  [[nodiscard]] std::size_t degree() const { return parts * static_cast<std::size_t>(part_degree); }
  [[nodiscard]] std::size_t part_words() const {
    return words_for_bits(static_cast<std::size_t>(part_degree));
  }
  [[nodiscard]] std::size_t words() const { return parts * part_words(); }
  [[nodiscard]] std::size_t part_bytes() const {
    return static_cast<std::size_t>(part_degree + 7) / 8;
  }
  [[nodiscard]] std::size_t bytes() const { return parts * part_bytes(); }
  // Whether arrays may have such digits: words, or narrower integers that each hold an element.
  [[nodiscard]] bool allows_digits(std::size_t digit_bytes) const {
    return digit_bytes == sizeof(std::uint64_t) || (parts == 1 && bytes() <= digit_bytes);
  }
  // The bits that the last word of a part may have.
  [[nodiscard]] std::uint64_t top_mask() const { return ~std::uint64_t{0} >> (-part_degree & 63); }
  // The others. It is opaque, or Clang would test them by comparing the whole word, and valgrind
  // could not tell that the element's own bits decide nothing.
  [[nodiscard]] std::uint64_t excess_mask() const { return opaque(~top_mask()); }

  [[nodiscard]] bool is_reduced(const std::uint64_t* a) const {
    return ((a[part_words() - 1] | a[words() - 1]) & excess_mask()) == 0;
  }
  void clear_excess(std::uint64_t* a) const {
    a[part_words() - 1] &= top_mask();
    a[words() - 1] &= top_mask();
  }
};

}  // namespace gfjit::field
