// The stages of an init that choose: profile, search and race.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profile/operations_recipe.hpp"
#include "profile/profile.hpp"
#include "runtime/binary/plan.hpp"
#include "runtime/request/request.hpp"

namespace gfjit::runtime {

struct Decision {
  profile::Profile profile;
  Plan plan;
  // The search proved its chain the cheapest to run step by step. The plan is that chain, or was
  // found quicker than it.
  bool optimal = false;
  std::optional<double> measured_ns = {};
  std::vector<std::string> notes = {};             // the reason for each fallback
  profile::OperationsRecipe operations = {};       // chosen after the rest
  std::optional<profile::Recipe> best_chain = {};  // if it was searched for
};

// Climbs through the levels of effort. At the deadline it stops with the best plan so far.
Decision tune_inversion(const profile::Problem& problem, const Request& request,
                        const Draft& chain);

}  // namespace gfjit::runtime
