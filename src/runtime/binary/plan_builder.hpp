// Turns recipes into plans.
#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "field/subfield.hpp"
#include "profile/profile.hpp"
#include "runtime/binary/plan.hpp"

namespace gfjit::runtime {

class PlanBuilder {
 public:
  // Both outlive the builder.
  PlanBuilder(const profile::Problem& given, const profile::Profile& costs)
      : problem(given), profile(costs) {}

  // Trusts nothing in the recipe but its variant and its maps' shapes. Throws
  // std::invalid_argument, naming the fault, if it would not invert.
  Plan build(const profile::Recipe& recipe);

  // Predicts the plan's time from its code, if the target has any. Throws OutOfTime.
  void simulate(Plan& plan, profile::FormulaTimer& timer) const;

  // Whether the plan keeps the budget, and constant time if that was asked for.
  [[nodiscard]] bool allows(const Plan& plan) const;
  // What planning minimises: a time, and the rent of the tables.
  [[nodiscard]] double score(const Plan& plan) const {
    return plan.predicted_ns + problem.rent(plan.formula.table_bytes());
  }

  [[nodiscard]] bool can_restrict_to(int subfield_degree) const;
  const field::Subfield& subfield(int degree);
  // The table for a -> a^(2^power) on a subfield. `by` has a map.
  field::Formula::Table table_for(const profile::Conjugation& by, int subfield_degree, int power,
                                  const jit::Variant& variant);
  field::MapLayout layout_for(const profile::Conjugation& by, int subfield_degree, int power,
                              const jit::Variant& variant);
  // As `tower_inversion`.
  const field::Formula& tower(int degree);

  const profile::Problem& problem;
  const profile::Profile& profile;

 private:
  const field::LinearMap& restricted_map(int subfield_degree, int power);

  // These are slow to find, and a race asks for them again and again.
  std::map<int, std::vector<field::Polynomial>> bases_;
  std::map<int, field::Subfield> subfields_;
  std::map<std::pair<int, int>, field::LinearMap> restricted_maps_;  // by degree and power
  std::map<int, field::Formula> towers_;
};

}  // namespace gfjit::runtime
