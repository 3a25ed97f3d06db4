// One way to invert, ready to compile, with the account of it that a dump gives.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "field/formula/formula.hpp"
#include "profile/recipe.hpp"

namespace gfjit::runtime {

struct PlanStep {
  std::string op;  // chain, norm, byte_inverse, tower, division_steps, multiply or mirror
  std::vector<std::pair<std::string, int>> numbers;  // such as a chain step's sum and shift
  std::string equation;
  std::string method;  // squarings, product, or the name of a map's method
  double ns = 0;       // were it to run alone
};

// As "3 tables of 4-bit lookups", or "no tables".
std::string describe_tables(const field::Formula& formula);

struct Plan {
  profile::Recipe recipe;
  field::Formula formula;
  std::vector<PlanStep> steps;
  double final_squaring_ns = 0;  // of a chain, after its last step; 0 if there is none
  // By the model, without the call's overhead. It is below the sum of the steps where they overlap.
  double predicted_ns = 0;
  bool is_simulated = false;  // or else that figure is from the profile's costs alone

  [[nodiscard]] std::string_view algorithm() const {
    if (!recipe.descents.empty() || recipe.ending == profile::Ending::tower) return "norm";
    return recipe.ending == profile::Ending::chain ? "chain" : "division_steps";
  }
  // As "chain 2 3 6 12* 24*", with a star on each step that applies a map.
  [[nodiscard]] std::string outline() const;
  [[nodiscard]] std::string describe_tables() const { return runtime::describe_tables(formula); }
};

}  // namespace gfjit::runtime
