// The ways to apply a linear map on a target.
#pragma once

#include <vector>

#include "field/binary_field.hpp"
#include "field/linear_map.hpp"
#include "jit/binary/variant.hpp"
#include "jit/host/target.hpp"

namespace gfjit::jit {

// A layout, short of the lengths that the variant decides.
struct MapShape {
  field::MapMethod method = field::MapMethod::lookups;
  int block_bits = 0;
  int chunks = 1;
  bool premultiplies = false;
  bool pairs_rows = false;     // of those premultiplied joins
  bool reduces_first = false;  // its input, to the words of an element

  friend bool operator==(const MapShape&, const MapShape&) = default;
};

// Every one is correct with every variant.
std::vector<MapShape> map_shapes(const field::BinaryField& field, const Target& target);

// For a map from values of the working length to the field.
field::MapLayout layout_of(const MapShape& shape, const field::BinaryField& field,
                           const Variant& variant, const Target& target);

// For a map with given columns. The shape's chunks are ignored.
field::MapLayout unsplit_layout(const MapShape& shape, const field::LinearMap& map, int output_bits,
                                const Target& target);

}  // namespace gfjit::jit
