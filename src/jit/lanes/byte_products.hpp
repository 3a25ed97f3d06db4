// Products and inverses in lanes of bytes. Every shuffle reads a register, so all is constant time.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "jit/lanes/slicing.hpp"

namespace gfjit::jit {

class ByteProducts {
 public:
  ByteProducts(ByteWriter& out, const field::BinaryField& field, SharedSlicing& shared);

  ByteTerms multiply(const ByteTerms& a, const ByteTerms& b);
  ByteTerms invert(const ByteTerms& a);

  // For a factor that is the same in every lane: the matrices or tables of the product by it.
  std::vector<Value> prepare(const ByteTerms& factor);
  ByteTerms by_prepared(const ByteTerms& a, std::span<const Value> prepared);

 private:
  using Digits = std::vector<Value>;

  const field::SmallTower& tower();
  // The first so many, of an element that has no others.
  Digits digits_of(const ByteTerms& a, std::size_t count);
  ByteTerms from_digits(std::span<const Value> digits);
  Digits sum_of_halves(std::span<const Value> digits);
  // Appends factor * a * b.
  void add_tower_product(ByteTerms& sum, std::span<const Value> a, std::span<const Value> b,
                         field::Small factor);
  ByteTerm digit_product(Value a, Value b, field::Small factor);
  ByteTerms tower_inverse(std::span<const Value> a);

  ByteTerms by_points(const ByteTerms& a, const ByteTerms& b);
  ByteTerms by_masks(const ByteTerms& a, const ByteTerms& b);
  // Only the first so many bits of a nibble may be set.
  ByteTerms times_nibbles(const ByteTerms& a, Value nibbles, int bits);
  Value nibble_of(std::span<const Value> planes, int index);

  ByteWriter& out_;
  Builder& code_;
  const field::SmallField& small_;
  const field::BinaryField& field_;
  SharedSlicing& shared_;
  std::optional<int> digit_bits_;  // if the field is a tower
};

}  // namespace gfjit::jit
