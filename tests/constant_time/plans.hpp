// The planner's formulas for any target, made from estimates, so that nothing has to run.
#pragma once

#include <cstddef>
#include <vector>

#include "field/binary_field.hpp"
#include "field/formula/formula.hpp"
#include "jit/binary/variant.hpp"
#include "jit/host/target.hpp"

namespace gfjit::test {

struct Planned {
  field::BinaryField field;  // the one that the formula works in
  field::Formula formula;
  jit::Variant variant;
};

// The inversion that is predicted to be quickest, in the mirror field if init would use that.
Planned plan_inversion(const field::BinaryField& field, const jit::Target& target,
                       std::size_t budget_bytes, bool constant_time);

// One for each kind of map that is whole or in two chunks, lookups of 4 bits included.
std::vector<Planned> plan_norms(const field::BinaryField& field, const jit::Target& target,
                                const jit::Variant& variant);

// The best chain in constant time, even where another plan is quicker.
Planned plan_chain(const field::BinaryField& field, const jit::Target& target,
                   std::size_t budget_bytes);

}  // namespace gfjit::test
