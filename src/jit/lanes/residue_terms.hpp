// A residue in each lane, as a sum of products that is not yet emitted. Sums, signs and constant
// factors change only the list, so a whole sum of products is reduced once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "jit/lanes/residue_columns.hpp"

namespace gfjit::jit {

// factor * x * y, where a missing word stands for 1.
struct LaneTerm {
  std::uint64_t factor = 1;
  LaneWord x = {};
  LaneWord y = {};
  Value quotient = no_value;  // for Shoup's method: y * 2^32 / p
};
using LaneSum = std::vector<LaneTerm>;

class ResidueTermWriter {
 public:
  ResidueTermWriter(Builder& code, const field::PrimeField& base, const ResidueVariant& variant)
      : out(code, base), base_(base), variant_(variant) {}

  // It adds factor * more. Terms with the same words join.
  void add(LaneSum& sum, const LaneSum& more, std::uint64_t factor = 1) const;
  // A congruent number below 4p; none for 0.
  LaneWord word_of(const LaneSum& sum);
  LaneWord residue_of(const LaneSum& sum) { return out.clean(out.to_residue(word_of(sum)), 0); }
  // The same sum as one word or one constant, short enough to be a factor in so many products.
  LaneSum as_factor(const LaneSum& sum, std::size_t products);
  // The same for a factor that serves every pass. Its word is y, and it may have a constant.
  LaneSum as_uniform_factor(const LaneSum& sum, bool is_alone);
  // The same sum in words that can each be added up over so many passes.
  LaneSum summable(const LaneSum& sum, std::uint64_t passes);

  ResidueWords out;

 private:
  struct Groups;

  [[nodiscard]] std::uint64_t size_of(std::uint64_t factor) const {
    return std::min(factor, base_.p - factor);
  }
  // Whether it is 1 / 2^32, and such products are reduced by Montgomery's method.
  [[nodiscard]] bool is_montgomerys(std::uint64_t factor) const;
  Groups group(const LaneSum& sum);
  LaneWord by_shoup(const LaneTerm& term);

  const field::PrimeField& base_;
  ResidueVariant variant_;
};

}  // namespace gfjit::jit
