// The ways to lower a sweep over an odd prime. Every combination that `residue_variants` lists is
// correct.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "field/oef/oef.hpp"
#include "jit/host/target.hpp"

namespace gfjit::jit {

// Beyond this, the code of a product outgrows the instruction caches, and Karatsuba's method on
// single elements does as well.
inline constexpr int most_sliced_coefficients = 16;

struct ResidueVariant {
  // Barrett's method serves wherever the other does not apply. The last two apply to products by a
  // uniform factor, which they prepare.
  enum class Reduction : std::uint8_t { barrett, folds, shoup, montgomery };
  static constexpr std::array<std::string_view, 4> reduction_names{"barrett", "folds", "shoup",
                                                                   "montgomery"};

  Reduction reduction = Reduction::barrett;
  bool multiplies_52 = false;  // by IFMA, and not in halves of words
  // A binomial's w goes into one operand, and not into a sum of products.
  bool scales_first = false;

  [[nodiscard]] std::string describe() const;

  friend bool operator==(const ResidueVariant&, const ResidueVariant&) = default;
};

// The likeliest comes first. There are none without AVX2 or NEON, nor for a long element.
std::vector<ResidueVariant> residue_variants(const field::Oef& field, const Target& target);

}  // namespace gfjit::jit
