#include "runtime/binary/default_recipes.hpp"

#include <algorithm>
#include <vector>

namespace gfjit::runtime {
namespace {

using jit::Reduction;
using jit::Variant;

// A longer product hardly notices its load and store, so it is best made as in an inversion.
constexpr int most_words_of_lone_product = 16;

// Preparing the second factor shortens a chain, where that takes few more instructions.
Variant usual_product(const jit::VariantSpace& space, const jit::Target& target, int words,
                      Variant variant) {
  if (words > most_words_of_lone_product) return variant;
  variant.inline_limit = jit::inline_limits.back();
  variant.reorders = false;
  const bool is_short = words <= 2;
  const bool has_wide_shifts =
      target.has_full_permutes() && space.reductions.front() == Reduction::shifts;
  if (space.prepared_bits.empty() || !(is_short || has_wide_shifts)) return variant;
  variant.prepares = true;
  variant.working_bits = space.prepared_bits.front();
  variant.vector_bytes = is_short ? space.vector_bytes.back() : space.vector_bytes.front();
  variant.after_product = is_short ? Reduction::folds : Reduction::shifts;
  return variant;
}

}  // namespace

profile::OperationsRecipe default_recipes(const profile::Problem& plain,
                                          const std::optional<Variant>& inversion) {
  const field::BinaryField& field = plain.field;
  const jit::Target& target = plain.target;
  const jit::VariantSpace space(field, target);
  Variant square = space.fully_reducing(inversion.value_or(space.first()));
  square.inline_limit = jit::inline_limits.front();
  if (space.is_emitted && !target.has_full_permutes() &&
      field.words() <= most_words_of_lone_product) {
    // Between a load and a store, moving words across lanes costs more than wide products save.
    square.vector_bytes = space.vector_bytes.back();
    square.schoolbook_words = space.schoolbook_words.front();
    square.after_product = std::ranges::count(space.reductions, Reduction::barrett_shifts) > 0
                               ? Reduction::barrett_shifts
                               : Reduction::barrett;
  }
  const Variant multiply = usual_product(space, target, field.words(), square);
  const std::vector<jit::SweepVariant> sweeps = jit::sweep_variants(field, target);
  return {multiply, square, sweeps.empty() ? std::nullopt : std::optional(sweeps.front())};
}

}  // namespace gfjit::runtime
