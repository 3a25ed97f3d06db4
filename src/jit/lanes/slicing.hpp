// Many elements at once: each vector holds the same digit of them all, so that no step of the
// arithmetic moves data between lanes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "field/binary_field.hpp"
#include "jit/ir/builder.hpp"
#include "jit/lanes/byte_terms.hpp"
#include "jit/lanes/residue_terms.hpp"
#include "jit/lanes/sweep.hpp"

namespace gfjit::jit {

struct Digit {
  Value value = no_value;      // none: it is zero
  std::uint64_t possible = 0;  // the bits that may be set
};

// Carry-less products as the instruction leaves them, a lane each: those of the elements in even
// words, and those in odd words.
struct Column {
  std::array<Value, 2> halves{no_value, no_value};
  int bits = 0;
};

// The sum of its digits and columns, each times the base to the power of its index. It need not be
// reduced. In lanes of bytes it is the sum of its terms instead, and over an odd prime it has
// only coefficients.
struct Sliced {
  std::vector<Digit> digits;
  std::vector<Column> columns = {};
  ByteTerms terms = {};
  std::vector<LaneSum> coefficients = {};
  bool is_prepared = false;  // a uniform factor, in a form that only `multiply` reads

  // Calls visit(value) on each of its vectors, always in the same order.
  template <class Visit>
  void for_each_vector(Visit visit) {
    const auto unless_zero = [&](Value& value) {
      if (value != no_value) visit(value);
    };
    for (Digit& digit : digits) unless_zero(digit.value);
    for (Column& column : columns) std::ranges::for_each(column.halves, unless_zero);
    for (ByteTerm& term : terms) unless_zero(term.value);
    for (LaneSum& sum : coefficients) {
      for (LaneTerm& term : sum) {
        for (Value* value : {&term.x.value, &term.y.value, &term.quotient}) unless_zero(*value);
      }
    }
  }
};

// The parts of the elements in a group. One vector in memory may hold several such sets.
using Parts = std::vector<Sliced>;

class Slicing {
 public:
  Slicing(Builder& builder, int vector_bytes, std::size_t digits_of_part)
      : code(builder), width(vector_bytes), part_digits(digits_of_part) {}
  Slicing(const Slicing&) = delete;
  Slicing& operator=(const Slicing&) = delete;
  virtual ~Slicing() = default;

  // A packed group, to and from its vectors. Elements that are packed are reduced.
  virtual std::vector<Parts> unpack(std::span<const Value> vectors, std::size_t parts) = 0;
  virtual std::vector<Value> pack(std::span<const Parts> sets) = 0;
  [[nodiscard]] virtual std::size_t packed_vectors(std::size_t parts) const = 0;
  // If so, each lane's pieces lie together in memory, and else each vector's.
  [[nodiscard]] virtual bool is_packed_by_lane(std::size_t parts) const = 0;

  // Of an array of residues, for each set. The vector has them where `unpack` would put elements.
  virtual std::vector<Sliced> unpack_residues(Value /*vector*/) { refuse(); }
  // Packed elements can then be added as they lie, and squaring is linear.
  [[nodiscard]] virtual bool has_bitwise_sums() const { return true; }
  // The sets of elements in a group.
  [[nodiscard]] virtual std::size_t sets() const { return 1; }

  // From an element's words, each in every word of a vector.
  virtual Sliced in_every_lane(std::span<const Value> words) = 0;
  // A value that stays the same for many products, as their second factor.
  virtual Sliced prepare(const Sliced& factor) { return factor; }
  virtual Sliced constant(const field::Polynomial& value) = 0;
  // In a form whose vectors can each be summed over the passes.
  virtual Sliced summable(const Sliced& a) { return a; }
  // The sum of such vectors. Those that are no_value are zero.
  virtual Value accumulate(std::vector<Value> values) { return sum(std::move(values)); }
  // Words whose sum across each vector is the sum of these reduced elements.
  virtual std::vector<Value> in_words(const Sliced& a) = 0;
  // That sum, of the first so many bytes.
  virtual Value add_words(Value a, Value b, int bytes) { return code.sum(a, b, bytes); }

  virtual Sliced add(const Sliced& a, const Sliced& b);
  // Only odd primes have these.
  virtual Sliced subtract(const Sliced& /*a*/, const Sliced& /*b*/) { refuse(); }
  virtual Sliced conjugate(const Sliced& /*a*/, int /*count*/) { refuse(); }
  // These take reduced values.
  virtual Sliced multiply(const Sliced& a, const Sliced& b) = 0;
  virtual Sliced times(const Sliced& a, const field::Polynomial& factor) = 0;
  virtual Sliced shifts(const Sliced& a, const field::Polynomial& factor) {
    return times(a, factor);
  }
  virtual Sliced square(const Sliced& a, int count) = 0;
  // Only lanes of bytes have this.
  virtual Sliced invert(const Sliced& /*a*/) { refuse(); }
  // Only digits of whole words have these, and odd primes the last two.
  virtual Sliced alternate_bits(const Sliced& /*a*/, int /*first*/) { refuse(); }
  virtual Sliced parity(const Sliced& /*a*/, const field::Polynomial& /*mask*/) { refuse(); }
  virtual Sliced either(const Sliced& /*a*/, const Sliced& /*b*/) { refuse(); }
  virtual Sliced unless_zero(const Sliced& /*a*/, const Sliced& /*test*/) { refuse(); }

  // With no columns, and as many digits as an element has.
  virtual Sliced reduced(const Sliced& a) = 0;
  // The bits that each of those may have.
  [[nodiscard]] virtual std::vector<std::uint64_t> digit_masks() const = 0;

  // A reduced element from the vectors of its digits, and back.
  virtual Sliced from_vectors(std::span<const Value> vectors);
  virtual std::vector<Value> vectors_of(const Sliced& a);
  // These take no_value for zero, and may give it.
  Value sum(std::vector<Value> values);
  Column sum_of(std::initializer_list<Column> columns);
  Value or_zero(Value value);
  // The same word throughout.
  Value repeated(std::uint64_t word);

  // Between packed vectors, where a lane has the words of two elements in turn, and a vector for
  // each of their words.
  std::vector<Value> split_words(std::span<const Value> vectors);
  std::vector<Value> join_words(std::span<const Value> words);

  Builder& code;
  const int width;
  const std::size_t part_digits;  // in memory

 private:
  [[noreturn]] static void refuse();
};

// What all routines of a program share, once one has needed it.
struct SharedSlicing {
  std::optional<std::size_t> multiply;  // routines
  std::optional<std::size_t> squarings;
  std::optional<field::SmallTower> tower;
  std::optional<field::SmallPoints> points;
};

// Digits of 64 bits, multiplied by the carry-less instruction. In memory an element is whole words,
// or with `is_narrow` half of one.
std::unique_ptr<Slicing> word_slicing(Builder& code, const field::BinaryField& field,
                                      const SweepVariant& variant, bool is_narrow,
                                      SharedSlicing& shared);

// A whole element in each lane, for packed and uniform operands and totals.
bool can_stay_in_lane(const Sweep& sweep, const field::BinaryField& field, const Target& target,
                      const SweepVariant& variant);
std::unique_ptr<Slicing> lane_slicing(Builder& code, const field::BinaryField& field,
                                      int vector_bytes);

// Coefficients over an odd prime, one in each word. In memory they have 4 or 8 bytes.
std::unique_ptr<Slicing> residue_slicing(Builder& code, const field::Oef& field,
                                         const ResidueVariant& variant, int digit_bytes,
                                         const Sweep& sweep);

// Digits of 8 bits, multiplied by GFNI or by shuffles. In memory an element is 1 or 2 bytes.
std::unique_ptr<Slicing> byte_slicing(Builder& code, const field::BinaryField& field, int bytes,
                                      SharedSlicing& shared);

}  // namespace gfjit::jit
