// Turns recipes into plans.
#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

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

  // Whether the plan keeps the budget, and constant time if that was asked for.
  [[nodiscard]] bool allows(const Plan& plan) const;
  // What planning minimises: a time, and the rent of the tables.
  [[nodiscard]] double score(const Plan& plan) const {
    return plan.predicted_ns + problem.rent(plan.formula.table_bytes());
  }

  [[nodiscard]] bool can_restrict_to(int subfield_degree) const;
  // The table for a -> a^(2^power) on a subfield. `by` has a map.
  field::Formula::Table table_for(const profile::Conjugation& by, int subfield_degree, int power,
                                  const jit::Variant& variant);
  field::MapLayout layout_for(const profile::Conjugation& by, int subfield_degree, int power,
                              const jit::Variant& variant);
  // From GF(2^8) as a subfield to a byte, and back.
  std::pair<field::Formula::Table, field::Formula::Table> byte_tables();

  const profile::Problem& problem;
  const profile::Profile& profile;

 private:
  const field::LinearMap& restricted_map(int subfield_degree, int power);

  // These are slow to find, and a race asks for them again and again.
  std::map<int, std::vector<field::Polynomial>> bases_;
  std::map<std::pair<int, int>, field::LinearMap> restricted_maps_;  // by degree and power
  std::vector<field::Polynomial> byte_basis_;
};

}  // namespace gfjit::runtime
