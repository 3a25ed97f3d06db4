// Finds the quickest ways to multiply, square and reduce.
#pragma once

#include <vector>

#include "profile/profile.hpp"

namespace gfjit::profile {

// `guess` gives the mix of operations that the plan is likely to have, and the choices that only a
// whole kernel can settle. The winner comes first, then those that came close.
std::vector<jit::Variant> best_variants(FormulaTimer& timer, const Profile& guess, Effort effort);

}  // namespace gfjit::profile
