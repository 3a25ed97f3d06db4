#include "jit/lanes/residue_variant.hpp"

namespace gfjit::jit {

std::string ResidueVariant::describe() const {
  constexpr std::array ways{"Barrett's method", "folds", "Barrett's and Shoup's methods",
                            "Barrett's and Montgomery's methods"};
  return std::string("products of ") + (multiplies_52 ? "52" : "32") +
         " bits in lanes, reduced by " + ways.at(static_cast<std::size_t>(reduction)) +
         (scales_first ? "; w before the products" : "");
}

std::vector<ResidueVariant> residue_variants(const field::Oef& field, const Target& target) {
  using enum ResidueVariant::Reduction;
  std::vector<ResidueVariant> variants;
  if (target.isa < Isa::avx2 || field.degree > most_sliced_coefficients) return variants;
  const bool is_short = field.base.bits <= 32;
  const auto form = field::PseudoMersenne::of(field.base.p);
  // IFMA gives Barrett's quotient in one instruction. Without it, the others are shorter.
  std::vector reductions{barrett};
  const auto offer = [&](ResidueVariant::Reduction reduction) {
    reductions.insert(target.has_ifma() ? reductions.end() : reductions.begin(), reduction);
  };
  if (is_short) reductions.push_back(shoup);
  if (field.base.bits <= 31) offer(montgomery);
  if (is_short && form && !form->is_above) offer(folds);

  const bool can_scale_first = field.degree > 1 && field.wrapped(field.words()).size() == 1;
  for (const ResidueVariant::Reduction reduction : reductions) {
    const bool multiplies_52 = target.has_ifma() && !is_short;
    if (can_scale_first) variants.push_back({reduction, multiplies_52, is_short});
    variants.push_back({reduction, multiplies_52, can_scale_first && !is_short});
  }
  if (is_short && target.has_ifma()) variants.push_back({barrett, true, can_scale_first});
  return variants;
}

}  // namespace gfjit::jit
