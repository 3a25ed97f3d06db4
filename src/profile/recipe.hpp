// Every decision in a plan. The same recipe gives the same code, with no timing and no search.
#pragma once

#include <optional>
#include <vector>

#include "jit/binary/map_space.hpp"
#include "jit/binary/variant.hpp"
#include "search/plan.hpp"

namespace gfjit::profile {

// A way to raise a value to the power 2^k.
struct Conjugation {
  std::optional<jit::MapShape> map = {};  // none: by squarings
  // The map serves only the subfield that holds the value, and so reads fewer bits.
  bool is_restricted = false;

  friend bool operator==(const Conjugation&, const Conjugation&) = default;
};

// Takes the norm to the subfield whose index is one more than the number of conjugates.
using Descent = std::vector<Conjugation>;

// As search::Step.
struct ChainStep {
  int sum = 0;
  int shift = 0;
  Conjugation by = {};
  bool shifted_is_late = true;  // of the product's two factors

  friend bool operator==(const ChainStep&, const ChainStep&) = default;
};

// What inverts the last norm or, with no descents, the input.
enum class Ending {
  chain,  // in GF(2) it has no steps
  tower,  // of quadratic extensions of GF(2^8), which GFNI inverts in
  division_steps
};

struct Recipe {
  jit::Variant variant;
  std::vector<Descent> descents = {};
  Ending ending = Ending::chain;
  std::vector<ChainStep> chain = {};
  // The chain's last step squares both its factors, so that no squaring follows it.
  bool squares_early = false;

  friend bool operator==(const Recipe&, const Recipe&) = default;
};

// `lead` is as in search::Overlap.
std::vector<ChainStep> chain_of(const std::vector<search::Step>& steps, const search::Costs& costs,
                                double lead, const Conjugation& by_table);
std::vector<search::Step> steps_of(const std::vector<ChainStep>& chain);

// Whether the last step has a table to itself, which may as well square once more.
bool can_square_early(const std::vector<ChainStep>& chain);

// In the order in which they run.
std::vector<Conjugation*> conjugations_of(Recipe& recipe);

}  // namespace gfjit::profile
