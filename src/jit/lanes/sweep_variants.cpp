#include <algorithm>

#include "jit/lanes/sweep.hpp"

namespace gfjit::jit {

std::string SweepVariant::describe() const {
  return std::to_string(vector_bytes / word_bytes) + " elements at once, by Karatsuba above " +
         std::to_string(schoolbook_words) + (schoolbook_words == 1 ? " word" : " words") +
         ", reduced by " + (folds ? "folds, then " : "") +
         (shifted_terms == 0 ? "carry-less products"
                             : "shifts up to " + std::to_string(shifted_terms) + " terms a word");
}

std::vector<SweepVariant> sweep_variants(const field::BinaryField& field, const Target& target) {
  std::vector<SweepVariant> variants;
  if (target.isa == Isa::portable || field.words() > most_sliced_words) return variants;
  const bool can_fold = field.words() > 1 &&
                        field.reduce(field::Polynomial::monomial(64 * field.words())).degree() < 64;
  // Some cores take twice as long over a product of twice the width.
  const int widest = target.clmul_bytes();
  for (int width = widest; width >= std::max(widest / 2, lane_bytes); width /= 2) {
    for (int schoolbook = 1; schoolbook <= std::min(field.words(), 3); ++schoolbook) {
      for (const int terms : {4, 2, 0}) variants.push_back({width, schoolbook, terms});
      if (can_fold) variants.push_back({width, schoolbook, 4, true});
    }
  }
  // A fold takes fewer instructions than three shifted terms do, unless sums have three operands.
  if (can_fold && field.modulus().weight() > 3 && !target.has_xor3())
    std::iter_swap(variants.begin(), std::ranges::find(variants, true, &SweepVariant::folds));
  return variants;
}

std::size_t group_size(const Target& target, const SweepVariant& variant, int digit_bytes) {
  return static_cast<std::size_t>(has_byte_lanes(digit_bytes) ? target.vector_bytes()
                                                              : variant.vector_bytes / digit_bytes);
}

}  // namespace gfjit::jit
