// Chooses how a field of odd order multiplies and inverts: by timing the candidates on this
// host, or by a model where the effort or the time limit rules that out.
#pragma once

#include <span>
#include <string>

#include "profile/oef_recipe.hpp"
#include "runtime/oef/oef_formulas.hpp"
#include "runtime/request/request.hpp"

namespace gfjit::runtime {

// A caller's chain is for m - 1, and goes to GF(p) in one descent.
profile::OefDecision tune_oef(const field::Oef& field, const MaybeStep& step,
                              const Request& request, std::size_t allowance, const Draft& chain);

// As "6 > 2 > 1".
std::string outline_of(int degree, std::span<const profile::OefDescent> descents);

}  // namespace gfjit::runtime
