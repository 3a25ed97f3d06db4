// Elements of up to 16 bits in lanes of bytes. An element is a sum of terms, each a vector and the
// map that takes its bytes into the field. A sum, a constant factor, a power of Frobenius or a
// change of basis then changes only the maps. They cost instructions once, when bytes are needed.
#pragma once

#include <cstdint>
#include <vector>

#include "field/small_field.hpp"
#include "jit/ir/builder.hpp"

namespace gfjit::jit {

struct ByteTerm {
  enum class Kind : std::uint8_t {
    linear,   // it has an image for each bit
    inverse,  // the same, for the byte's inverse in GFNI's field
    lookup,   // an image for each value below 16; with the top bit set, the term is 0
    constant  // it has no vector, and one image
  };

  Value value = no_value;
  Kind kind = Kind::linear;
  std::uint8_t possible = 0xff;  // the bits that a linear one may have
  field::SmallMap images = {};
};
using ByteTerms = std::vector<ByteTerm>;

ByteTerms mapped(ByteTerms a, const field::SmallMap& map);

class ByteWriter {
 public:
  ByteWriter(Builder& builder, const field::BinaryField& binary_field)
      : code(builder),
        field(binary_field),
        width(builder.target().vector_bytes()),
        planes((static_cast<std::size_t>(field.degree) + 7) / 8) {}

  // The plain form: a vector for each byte of an element.
  [[nodiscard]] ByteTerms from_planes(const std::vector<Value>& bytes) const;
  std::vector<Value> planes_of(const ByteTerms& a);

  // Terms with the same map join, and a long sum comes down to its planes.
  ByteTerms add(ByteTerms a, const ByteTerms& b);
  // The low byte of the element's image under a linear map.
  Value byte_of(const ByteTerms& a, const field::SmallMap& map);
  // The instructions that this would take, beside the sum.
  [[nodiscard]] static int cost_of(const ByteTerms& a, const field::SmallMap& map);

  template <class ByteAt>
  Value look_up(Value indices, ByteAt byte_at) {
    const Value table = code.constant(width, [&](int i) { return byte_at(i % lane_bytes); });
    return code.emit(Op::shuffle_bytes, width, {table, indices});
  }
  Value repeated(unsigned byte) {
    return code.constant(width, [&](int) { return byte; });
  }
  Value sum(std::vector<Value> values) {
    std::erase_if(values, [&](Value value) { return code.is_zero(value); });
    return values.empty() ? repeated(0) : code.sum(values, width);
  }

  Builder& code;
  const field::SmallField field;
  const int width;
  const std::size_t planes;

 private:
  Value image_of(const ByteTerm& term);
};

}  // namespace gfjit::jit
