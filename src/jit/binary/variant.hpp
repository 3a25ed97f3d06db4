// The ways to multiply, square and reduce. They are data: the profiler times them, and a test can
// force any.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "field/binary_field.hpp"
#include "jit/host/target.hpp"

namespace gfjit::jit {

enum class Reduction {
  shifts,          // add the high part back at each term of the modulus, until it is gone
  folds,           // multiply each high word by its remainder
  barrett,         // find the quotient by one product, and subtract by another
  barrett_shifts,  // the same, with both products made of shifts
  lane_products    // as shifts, but by carry-less products of the words where they lie
};

inline constexpr int most_squarings_at_once = 3;
// In cycles.
inline constexpr std::array inline_limits{50, 150, 450};

struct Variant {
  int vector_bytes = 16;  // of the products
  // Between operations, values are only congruent to their result and have this many bits.
  int working_bits = 0;
  int schoolbook_words = 0;  // longer factors are split by Karatsuba's method
  Reduction after_product = Reduction::barrett;
  Reduction after_square = Reduction::barrett;
  // The early factor is multiplied by each x^(64i) and reduced while the other is awaited, so that
  // their product needs no reduction. It takes 63 working bits above the degree.
  bool prepares = false;
  bool squares_by_gfni = false;  // squaring and its reduction are one sparse bit matrix
  int squarings_at_once = 1;     // in such a matrix
  bool reorders = false;         // instructions are scheduled for the critical path
  // An operation that takes more cycles, roughly, becomes a subroutine.
  int inline_limit = inline_limits[1];

  [[nodiscard]] std::string describe() const;

  friend bool operator==(const Variant&, const Variant&) = default;
};

// The values that each member may sensibly take. Every combination of them is correct.
struct VariantSpace {
  std::vector<int> vector_bytes;
  std::vector<int> working_bits;
  std::vector<int> prepared_bits;  // working lengths with a prepared factor; may be none
  std::vector<int> schoolbook_words;
  std::vector<Reduction> reductions;
  // A kernel that outgrows the core's cache of decoded instructions loses a fifth of its speed, far
  // more than calls cost. Only AVX-512 is compact enough to start with more inlined.
  int usual_inline_limit = inline_limits[0];
  bool can_square_by_gfni = false;
  bool is_emitted = false;  // or else nothing here has any effect

  VariantSpace(const field::BinaryField& field, const Target& target);

  [[nodiscard]] bool contains(const Variant& variant) const;
  [[nodiscard]] int usual_schoolbook_words(int width) const;
  // A sound place to start a search from.
  [[nodiscard]] Variant first() const;
  // The like with the shortest values.
  [[nodiscard]] Variant fully_reducing(Variant variant) const;
};

}  // namespace gfjit::jit
