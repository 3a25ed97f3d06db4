// The formulas of the operations beside inversion, in a field or its quadratic extension.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "field/formula/formula_writer.hpp"
#include "profile/constraints.hpp"
#include "profile/operations_recipe.hpp"

namespace gfjit::runtime {

class OperationFormulas {
 public:
  using Formula = field::Formula;

  // What is only to be priced or timed needs the layouts of its tables, but not their contents.
  enum class Purpose : std::uint8_t { use, timing };

  // `problem` outlives it, and is no mirror. The maps take fully reduced values.
  OperationFormulas(const profile::Problem& problem, std::size_t parts,
                    Purpose purpose = Purpose::use)
      : problem_(problem), field_(problem.field), parts_(parts), purpose_(purpose) {}

  [[nodiscard]] Formula add() const;
  [[nodiscard]] Formula multiply() const;
  [[nodiscard]] Formula square() const;
  [[nodiscard]] Formula square_root(const profile::LinearRecipe& recipe) const;
  // A root of z^2 + z = c, where there is one. For an odd degree it is the half-trace.
  [[nodiscard]] Formula quadratic_root(const profile::LinearRecipe& recipe) const;
  // a^(2^power), for a power below the whole degree.
  [[nodiscard]] Formula frobenius(int power, const std::optional<jit::MapShape>& map) const;
  // images[i][j] is part j of the image of bit i, with the bits of all parts counted in turn.
  [[nodiscard]] Formula matrix(std::span<const std::vector<field::Polynomial>> images,
                               const jit::MapShape& shape) const;

  // The falling shifts that have tables, so that a few of them come close to any power.
  [[nodiscard]] std::vector<int> frobenius_ladder(const profile::LinearRecipe& recipe) const;

 private:
  using Ref = Formula::Ref;

  [[nodiscard]] field::MapLayout layout_of(const jit::MapShape& shape) const;
  Ref raise(Formula& formula, Ref a, int power, const std::optional<jit::MapShape>& map) const;
  [[nodiscard]] Formula base_quadratic_root(const profile::LinearRecipe& recipe) const;
  [[nodiscard]] Formula half_trace(const profile::LinearRecipe& recipe) const;
  [[nodiscard]] Formula even_quadratic_root(const profile::LinearRecipe& recipe) const;

  const profile::Problem& problem_;
  const field::BinaryField& field_;
  std::size_t parts_;
  Purpose purpose_;
};

// Inverts in the extension through the norm. `base` inverts in the problem's field, which may be a
// mirror, with no reversals of its own. The tables are the same, in the same places.
field::Formula quadratic_inversion(const field::Formula& base, const profile::Problem& problem);

}  // namespace gfjit::runtime
