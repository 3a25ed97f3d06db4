// Subfields of a binary field, and the cheaper maps that serve their elements.
#pragma once

#include <span>
#include <stdexcept>
#include <vector>

#include "field/linear_map.hpp"

namespace gfjit::field {

// An element g of GF(2^degree) that lies in no smaller field. The degree divides the field's.
Polynomial subfield_generator(const BinaryField& field, int degree);
// The powers 1, g, ..., g^(degree - 1).
std::vector<Polynomial> subfield_basis(const BinaryField& field, int degree);

// The same for a root of x^8 + x^4 + x^3 + x + 1, the modulus that GFNI inverts by.
std::vector<Polynomial> byte_field_basis(const BinaryField& field);

class DependentElements : public std::logic_error {
 public:
  explicit DependentElements(std::size_t first)
      : std::logic_error("the elements of a basis are dependent"), index(first) {}

  std::size_t index;  // of the first that is a sum of earlier ones
};

// The map that takes each of the independent `elements` to its image, and reads as few of their low
// bits as tell their sums apart. Outside their span it means nothing.
LinearMap map_on_span(std::span<const Polynomial> elements, std::span<const Polynomial> images);

// A subfield as a field of its own, in the basis of `subfield_basis`.
struct Subfield {
  Subfield(const BinaryField& field, int degree);

  std::vector<Polynomial> basis;
  LinearMap to_own_basis;
  Polynomial modulus;  // the generator's minimal polynomial
};

}  // namespace gfjit::field
