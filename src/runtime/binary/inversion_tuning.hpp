// The stages of an init that choose: profile, search and race.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profile/operations_recipe.hpp"
#include "profile/profile.hpp"
#include "runtime/binary/plan.hpp"
#include "runtime/request/log.hpp"
#include "search/draft.hpp"

namespace gfjit::runtime {

struct Decision {
  profile::Profile profile;
  Plan plan;
  // The search proved its chain the cheapest to run step by step. The plan is that chain, or was
  // found quicker than it.
  bool optimal = false;
  std::optional<double> measured_ns = {};
  std::vector<std::string> notes = {};        // the reason for each fallback
  profile::OperationsRecipe operations = {};  // chosen after the rest
};

using Draft = std::optional<std::vector<search::DraftStep>>;

// Climbs through the levels of effort. At the deadline it stops with the best plan so far.
Decision tune(const profile::Problem& problem, profile::Effort effort,
              profile::FormulaTimer::Clock::time_point deadline, const Draft& chain,
              const Log& log);

}  // namespace gfjit::runtime
