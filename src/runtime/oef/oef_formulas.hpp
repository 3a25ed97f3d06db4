// The operations of an optimal extension field, as formulas.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "field/formula/formula.hpp"
#include "profile/oef_recipe.hpp"

namespace gfjit::runtime {

// As "b2[6]": the product of the first two conjugates of the norm in GF(p^6), over the next
// subfield.
std::string conjugates_name(int count, int degree);

// Of add, subtract or multiply.
field::Formula binary_formula(field::Formula::Kind kind);
field::Formula square_formula();
field::Formula negation_formula();
field::Formula frobenius_formula(int count);

// Both throw std::invalid_argument unless the descents reach GF(p) by chains that are right.
field::Formula norm_formula(int degree, std::span<const profile::OefDescent> descents);
// 1/a = (N / a) / N, for the norm N: Algorithm 1 of Bailey and Paar, with any number of descents.
field::Formula tower_inversion(int degree, std::span<const profile::OefDescent> descents);

}  // namespace gfjit::runtime
