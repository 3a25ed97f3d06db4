// Measurements and recipes as JSON. Every name here is part of the stored format.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "profile/stored/saved.hpp"

namespace gfjit::profile {

// An enumeration's stored names, by its values.
template <std::size_t count>
using Names = std::array<std::string_view, count>;

template <std::size_t count, class Enum>
std::string_view name_in(const Names<count>& names, Enum value) {
  return names.at(static_cast<std::size_t>(value));
}

// What this release can emit for a problem.
struct Offer {
  explicit Offer(const Problem& given)
      : problem(given),
        variants(given.field, given.target),
        shapes(jit::map_shapes(given.field, given.target)) {}

  const Problem& problem;
  jit::VariantSpace variants;
  std::vector<jit::MapShape> shapes;
};

Json profile_json(const Profile& profile);
Json recipe_json(const Recipe& recipe);
Json operations_json(const OperationsRecipe& recipe);

// These throw JsonError, or a stale Rejection for what is not on offer. A profile only loses the
// maps that are not.
Effort read_effort(const Json& json);
double read_ns(const Json& json);
Profile read_profile(const Json& json, const Offer& offer);
Recipe read_recipe(const Json& json, const Offer& offer);
OperationsRecipe read_operations(const Json& json, const Offer& offer);

}  // namespace gfjit::profile
