// A formula that is cut wherever it inverts or solves z^2 + z = c, so that those steps can be made
// for many elements together. Its values lie in the slots of a record, one part in each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "field/formula/formula.hpp"

namespace gfjit::field {

// What follows a stage. Each but the first two replaces the stage's first results.
enum class Barrier : std::uint8_t {
  none,
  invert_streams,  // the products that the stage carried are inverted for the next to carry
  invert,          // an element
  solve,           // an element
  solve_part
};

struct Stage {
  // Its inputs are the record's slots, and then the value that it carries from record to record.
  Formula formula;
  std::size_t first_result = 0;              // the results take consecutive slots
  std::optional<Formula::Ref> carried = {};  // the next such value
  Barrier barrier = Barrier::none;
  Polynomial numerator = {};  // of the streams' inverses
};

struct StagedFormula {
  std::vector<Stage> stages;
  std::size_t slots = 0;
};

// Where a formula is to be cut. What a barrier gives is an input among the next stage's operations.
struct Cut {
  std::size_t end = 0;  // the operations before it
  Barrier barrier = Barrier::none;
  std::vector<Formula::Ref> operands = {};
  std::optional<Formula::Ref> carried_in = {};  // an input too
  std::optional<Formula::Ref> carried_out = {};
  Polynomial numerator = {};
};

// The formula's own inputs are in the slots from `first_input` on, and those before them are left
// alone. The last cut is at the formula's end, and its operands take the inputs' place.
StagedFormula cut_into_stages(const Formula& formula, std::span<const Cut> cuts,
                              std::size_t first_input);

}  // namespace gfjit::field
