// The stored form of what an init measured and decided. docs/formats.md specifies it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "profile/operations_recipe.hpp"
#include "profile/profile.hpp"
#include "profile/recipe.hpp"
#include "profile/stored/document.hpp"

namespace gfjit::profile {

struct Saved {
  Profile profile;
  Recipe recipe;
  bool optimal = false;
  std::optional<double> measured_ns;
  std::optional<OperationsRecipe> operations = {};  // if the key names any
  // From version 4 on.
  std::optional<double> predicted_ns = {};
  std::optional<Recipe> best_chain = {};
};

// What a profile is good for.
struct Key {
  const field::Polynomial& modulus;  // the caller's
  const Problem& problem;
  HostKey host;
  OperationSet operations = {};
  bool is_quadratic = false;
  bool takes_bare_field = false;  // a profile that names no operation will do
};

std::string write_saved(const Saved& saved, const Key& key);

// Throws Rejection. A profile of more effort will do. The recipe's variant and maps are
// ones that the target offers; whether it makes a plan is for the caller to find.
Saved read_saved(std::string_view text, Key key);

}  // namespace gfjit::profile
