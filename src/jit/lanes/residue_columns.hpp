// A long number in each lane: a sum of words, each times a power of the radix. A product adds to
// them with no carries, until a word's bound says that it must.
#pragma once

#include <cstddef>
#include <vector>

#include "jit/lanes/residue_variant.hpp"
#include "jit/lanes/residue_words.hpp"

namespace gfjit::jit {

class ResidueColumns {
 public:
  ResidueColumns(ResidueWords& out, const ResidueVariant& variant);

  [[nodiscard]] bool is_empty() const { return columns_.empty(); }
  void add(const LaneWord& a);
  void add_product(const LaneWord& a, const LaneWord& b);
  void add_multiple(const LaneWord& a, std::uint64_t factor);
  // By shifts. False, with nothing added, if that would take many, or overflow.
  bool add_small_multiple(const ResidueColumns& other, std::uint64_t factor);

  // Carries until no column has more bits.
  void shorten(int bits);
  [[nodiscard]] const std::vector<LaneWord>& columns() const { return columns_; }
  // Of a bit, modulo p.
  [[nodiscard]] std::uint64_t weight_of(int bit) const {
    return out_.base.power(2, static_cast<std::uint64_t>(bit));
  }
  [[nodiscard]] int radix_bits() const { return radix_bits_; }

  // A congruent number below 4p. These two spend the sum, and are in residue_reductions.cpp.
  LaneWord reduce();
  // The same for the sum over 2^32, for p below 2^31.
  LaneWord reduce_by_montgomery();

 private:
  struct Quotient;

  [[nodiscard]] int limb_bits() const { return variant_.multiplies_52 ? 52 : 32; }
  std::vector<LaneWord> limbs_of(LaneWord a);
  LaneWord& with_room(std::size_t index, std::uint64_t more);
  void add_at(std::size_t index, const LaneWord& a);
  void add_limb_product(std::size_t index, const LaneWord& a, const LaneWord& b);
  void add_limb_multiple(std::size_t index, const LaneWord& limb, field::DoubleWord factor);
  void carry(std::size_t index);

  [[nodiscard]] int total_bits() const;
  [[nodiscard]] Quotient plan_quotient() const;
  LaneWord estimate(const Quotient& plan, std::uint64_t more);
  LaneWord short_remainder(const Quotient& plan);
  LaneWord long_remainder(const Quotient& plan);
  Value joined(std::size_t count);
  void fold_top();
  bool fold_by_form();

  ResidueWords& out_;
  const ResidueVariant& variant_;
  std::size_t limbs_;  // that hold any number below 4p, or for p below 2^32 just one
  int radix_bits_;
  std::vector<LaneWord> columns_;
};

}  // namespace gfjit::jit
