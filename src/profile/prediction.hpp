// The cost model: what a formula takes, by a profile alone.
#pragma once

#include <vector>

#include "field/formula/formula.hpp"
#include "profile/profile.hpp"

namespace gfjit::profile {

// One map, while tables of `all_table_bytes` compete for the caches. A layout that the profile
// lacks is priced by its nearest relative there.
double map_ns(const field::MapLayout& layout, std::size_t all_table_bytes, const Profile& profile,
              const Problem& problem);

struct Prediction {
  std::vector<double> operation_ns;  // were each to run alone
  double ns = 0;                     // less where they overlap; without the call's overhead
};

// What a map on a subfield adds, since it reads a fully reduced value.
double full_reduction_ns(const jit::Variant& variant, const Profile& profile,
                         const Problem& problem);

Prediction predict(const field::Formula& formula, const jit::Variant& variant,
                   const Profile& profile, const Problem& problem);

}  // namespace gfjit::profile
