// What a formula takes, by the costs in a profile. This needs no code, so it serves the searches.
// The simulator then tells the few best plans apart.
#pragma once

#include <vector>

#include "field/formula/formula.hpp"
#include "profile/profile.hpp"

namespace gfjit::profile {

// One map, while tables of `all_table_bytes` compete for the caches. A layout that the profile
// lacks is priced by its nearest relative there.
double map_ns(const field::MapLayout& layout, std::size_t all_table_bytes, const Profile& profile,
              const Problem& problem);

// What the formula's maps take beyond their simulated time, above all by missing the caches.
double unsimulated_ns(const field::Formula& formula, const Profile& profile,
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

// An inversion by division steps, in the field or in a subfield of this degree.
double division_ns(int degree, const Profile& profile, const Problem& problem);

}  // namespace gfjit::profile
