// How the operations beside inversion are computed unless they are named.
#pragma once

#include <optional>

#include "profile/constraints.hpp"
#include "profile/operations_recipe.hpp"

namespace gfjit::runtime {

// By rule of thumb, with no tables. They follow the inversion's arithmetic if that is for the same
// modulus.
profile::OperationsRecipe default_recipes(const profile::Problem& plain,
                                          const std::optional<jit::Variant>& inversion);

}  // namespace gfjit::runtime
