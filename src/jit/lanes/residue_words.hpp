// Numbers of one word in each lane, with an exact bound, and what keeps them near a residue.
#pragma once

#include <cstdint>

#include "field/oef/prime_field.hpp"
#include "jit/ir/builder.hpp"

namespace gfjit::jit {

constexpr std::uint64_t low_bits(int count) {
  return count >= 64 ? ~std::uint64_t{0} : count <= 0 ? 0 : (std::uint64_t{1} << count) - 1;
}

struct LaneWord {
  Value value = no_value;  // none: it is zero
  std::uint64_t most = 0;
  // The bits above these may hold anything. Many instructions ignore them, which spares a mask.
  int valid_bits = 64;
  // If it is half of a word that holds two residues, that word. Sums then take both at once.
  Value pair = no_value;
};

class ResidueWords {
 public:
  ResidueWords(Builder& builder, const field::PrimeField& prime_field)
      : code(builder), base(prime_field), width(builder.target().vector_bytes()) {}

  LaneWord constant(std::uint64_t word) { return {code.in_every_word(word, width), word}; }
  // With at least so many valid bits.
  LaneWord clean(const LaneWord& a, int bits = 64);
  LaneWord low(const LaneWord& a, int bits);
  // To the right, or for a negative count to the left. The result fits a word.
  LaneWord shifted(const LaneWord& a, int bits);
  // Their sum fits a word.
  LaneWord add(const LaneWord& a, const LaneWord& b);
  // Of two numbers below 2^32.
  LaneWord multiply(const LaneWord& a, const LaneWord& b);
  // All ones where the top bit is set.
  Value sign_of(Value words);

  // The rest take numbers below 4p.
  [[nodiscard]] bool is_near_residue(const LaneWord& a) const { return a.most / 4 < base.p; }
  LaneWord to_residue(LaneWord a);
  // Numbers that are congruent to -a, and to a + b or a - b.
  LaneWord negate(LaneWord a);
  LaneWord combine(LaneWord a, LaneWord b, bool subtracts);
  // The low or the high residue of a pair.
  LaneWord half_of(Value pair, bool is_high);
  Value pair_of(LaneWord low, LaneWord high);
  // Of two pairs, for p below 2^31.
  Value combine_pairs(Value a, Value b, bool subtracts);
  // Each half of a word loses the constant's half, if it is no less than that.
  Value subtract_from_halves(Value halves, std::uint64_t word);

  Value emit(Op op, std::initializer_list<Value> operands) {
    return code.emit(op, width, operands);
  }

  Builder& code;
  const field::PrimeField& base;
  const int width;

 private:
  LaneWord subtract_if_possible(const LaneWord& a, std::uint64_t multiple);
  // a - b, plus the constant where that borrows.
  Value subtract_with_return(Value a, Value b, std::uint64_t returned);
};

}  // namespace gfjit::jit
