// The operations of a field of odd order, as formulas. With a step, they are those of the quadratic
// extension, and have two parts.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "field/formula/formula_writer.hpp"
#include "profile/oef_recipe.hpp"

namespace gfjit::runtime {

// As "b2[6]": the product of the first two conjugates of the norm in GF(p^6), over the next
// subfield.
std::string conjugates_name(int count, int degree);

using MaybeStep = std::optional<field::OddStep>;

// Of add, subtract or multiply.
field::Formula binary_formula(field::Formula::Kind kind, const MaybeStep& step = {});
field::Formula square_formula(const MaybeStep& step = {});
field::Formula negation_formula(const MaybeStep& step = {});
field::Formula frobenius_formula(int count, const MaybeStep& step = {});

// The degree is that of one part. Both throw std::invalid_argument unless the descents reach GF(p)
// by chains that are right. The norm has only one part.
field::Formula norm_formula(int degree, std::span<const profile::OefDescent> descents,
                            const MaybeStep& step = {});
// 1/a = (N / a) / N, for the norm N: Algorithm 1 of Bailey and Paar, with any number of descents.
field::Formula tower_inversion(int degree, std::span<const profile::OefDescent> descents,
                               const MaybeStep& step = {});

}  // namespace gfjit::runtime
