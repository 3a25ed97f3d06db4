// Shares common subexpressions, folds constants, and expands powers into chains.
#pragma once

#include "field/arrays/array_formula.hpp"
#include "runtime/calls/arithmetic.hpp"

namespace gfjit::runtime {

// The result has no powers, and in a binary field no differences. Of two operands, the one that
// varies less comes second. Some nodes may be left unused. Throws std::invalid_argument at a limit.
field::ArrayFormula simplified(const field::ArrayFormula& formula, const Arithmetic& field);

}  // namespace gfjit::runtime
