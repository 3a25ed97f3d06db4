// Emits sums of products of residues, each with one reduction.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "jit/oef/oef_variant.hpp"
#include "jit/oef/residue_reduction.hpp"

namespace gfjit::jit {

// A constant times a value below p. The constant waits until a sum can take it in, so a sign or a
// Frobenius map costs nothing by itself.
struct Residue {
  std::uint64_t factor = 0;
  Value value = no_value;  // none: 1

  friend bool operator==(const Residue&, const Residue&) = default;
};

// factor * x * y, where a missing value stands for 1.
struct ResidueTerm {
  std::uint64_t factor = 0;
  Value x = no_value;
  Value y = no_value;  // the earlier
};
using ResidueTerms = std::vector<ResidueTerm>;

class ResidueSums {
 public:
  ResidueSums(Builder& code, const field::PrimeField& prime_field, const OefVariant& variant)
      : base(prime_field),
        out(code),
        reduction(out, base, variant.folds),
        scales_first_(variant.scales_first) {}
  ResidueSums(const ResidueSums&) = delete;
  ResidueSums& operator=(const ResidueSums&) = delete;

  // Adds up the terms that have the same values, and drops those that cancel.
  void merge(ResidueTerms& terms) const;
  // The lesser of a factor and its negative.
  [[nodiscard]] std::uint64_t size_of(std::uint64_t factor) const {
    return std::min(factor, base.p - factor);
  }

  // The terms are merged.
  Residue sum(const ResidueTerms& terms);
  // The same, not yet reduced.
  Wide wide_sum(const ResidueTerms& terms);
  // A number that is congruent to factor * a.
  Wide scale(Wide a, std::uint64_t factor);
  // With its factor applied.
  Value value_of(const Residue& a);

  const field::PrimeField& base;
  WideWriter out;
  ResidueReduction reduction;

 private:
  // Congruent to factor * a, and no more reduced.
  Wide times(const Wide& a, std::uint64_t factor);
  // A word that is congruent to factor * value.
  Wide operand(Value value, std::uint64_t factor);
  [[nodiscard]] bool scales_freely(std::uint64_t size) const;

  bool scales_first_;
  std::map<std::pair<Value, std::uint64_t>, Value> scaled_;
};

}  // namespace gfjit::jit
