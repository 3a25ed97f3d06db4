// What an init decides and measures for an optimal extension field.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "field/oef/residue_inverse.hpp"
#include "jit/lanes/residue_variant.hpp"
#include "jit/oef/oef_variant.hpp"
#include "profile/constraints.hpp"
#include "search/plan.hpp"

namespace gfjit::profile {

// A norm to the subfield whose degree is so many times less, by a chain for that number less one.
struct OefDescent {
  int index = 0;
  std::vector<search::Step> chain = {};
};

struct OefRecipe {
  jit::OefVariant multiply;
  jit::OefVariant square;
  jit::OefVariant inversion;
  std::vector<OefDescent> descents;  // down to GF(p)
  field::InverseMethod inverse = field::InverseMethod::fixed_euclid;
  bool optimal = false;                           // the search proved each chain the cheapest
  std::optional<jit::ResidueVariant> lanes = {};  // if it was timed; otherwise the usual one serves
};

struct OefDecision {
  struct Trial {
    std::string operation;
    std::string method;
    double ns = 0;
    bool won = false;  // its race; the next race starts from it
  };

  OefRecipe recipe;
  Effort effort = Effort::estimate;  // with which the times are the model's
  double cycle_ns = 0;
  double multiply_ns = 0;
  double square_ns = 0;
  double invert_ns = 0;
  std::vector<Trial> trials = {};
};

}  // namespace gfjit::profile
