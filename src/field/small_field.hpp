// Binary fields of up to 16 bits, with an integer for an element, and the changes of basis that
// turn their products into products of bytes or nibbles. All is variable time: it is for constants.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "field/binary_field.hpp"

namespace gfjit::field {

using Small = std::uint16_t;

// A linear map, as the images of the bits.
struct SmallMap {
  [[nodiscard]] Small operator()(Small a) const {
    Small image = 0;
    for (unsigned bits = a; bits != 0; bits &= bits - 1)
      image ^= columns[static_cast<std::size_t>(std::countr_zero(bits))];
    return image;
  }
  friend bool operator==(const SmallMap&, const SmallMap&) = default;

  std::array<Small, 16> columns{};
};

// The map that takes bit i to image(i), for the first so many bits.
template <class Image>
SmallMap small_map(int bits, Image image) {
  SmallMap map;
  for (int i = 0; i < bits; ++i)
    map.columns[static_cast<std::size_t>(i)] = static_cast<Small>(image(i));
  return map;
}

struct SmallField {
  explicit SmallField(const BinaryField& field)
      : degree(field.degree()), modulus(static_cast<unsigned>(field.modulus().word(0))) {}
  SmallField(int of_degree, unsigned bits) : degree(of_degree), modulus(bits) {}

  [[nodiscard]] Small multiply(Small a, Small b) const { return scaling(a)(b); }
  [[nodiscard]] Small power(Small a, unsigned exponent) const;
  [[nodiscard]] SmallMap scaling(Small factor) const;
  // a^(2^count)
  [[nodiscard]] SmallMap frobenius(int count) const;

  int degree;
  unsigned modulus;
};

// The field as quadratic steps over a subfield. An element is then 2^steps digits in that subfield.
struct SmallTower {
  // With `over_bytes` the subfield is that of GFNI, and otherwise one whose digits fit a nibble.
  static std::optional<int> digit_bits_of(int degree, bool over_bytes);
  SmallTower(const BinaryField& field, int bits);

  // The element whose first digit is this, and whose others are 0.
  [[nodiscard]] Small of_digit(unsigned digit) const {
    return from_digits(static_cast<Small>(digit));
  }

  int digit_bits;
  // For each step, y: an element is a + by, and its conjugate has y + 1 for y.
  std::vector<Small> roots;
  SmallMap to_digits;
  SmallMap from_digits;
  // For nibbles: the powers of a primitive element of the subfield.
  std::vector<Small> powers;
};

// A product of polynomials over GF(2) is fixed by its values at a few points of GFNI's field, since
// each gives its remainder by another irreducible polynomial of degree 8.
struct SmallPoints {
  explicit SmallPoints(const BinaryField& field);

  std::vector<SmallMap> to_values;
  std::vector<SmallMap> from_values;  // the reduced product is the sum of their images
};

}  // namespace gfjit::field
