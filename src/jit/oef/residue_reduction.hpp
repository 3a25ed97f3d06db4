// Emits reductions modulo p, in as few steps as a number's bound allows.
#pragma once

#include <optional>

#include "field/oef/oef.hpp"
#include "jit/oef/wide.hpp"

namespace gfjit::jit {

class ResidueReduction {
 public:
  // It folds only a pseudo-Mersenne prime, and otherwise divides.
  ResidueReduction(WideWriter& out, const field::PrimeField& base, bool folds);

  [[nodiscard]] Wide residue(Value value) const { return {{value}, base_.p - 1}; }
  Value reduce(const Wide& a) { return shrink(a, base_.p - 1).words[0]; }
  // A congruent number that is at most `limit`, which is at least p - 1.
  Wide shrink(Wide a, std::uint64_t limit);
  // A number that is congruent to -a.
  Wide negate(const Wide& a);

 private:
  Wide fold(const Wide& a, const field::PseudoMersenne& form);
  Wide divide(const Wide& a);
  // Of one word, but not the greatest.
  Wide exact_remainder(const Wide& a);
  [[nodiscard]] bool is_mersenne() const { return (base_.p & (base_.p + 1)) == 0; }
  // Modulo p shifted to the top of a word.
  Value normalised_remainder(const Wide& a);

  WideWriter& out_;
  const field::PrimeField& base_;
  std::optional<field::PseudoMersenne> form_;
};

}  // namespace gfjit::jit
