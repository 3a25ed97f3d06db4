// Reads the language of <gfjit/formula.h>.
#pragma once

#include <cstdint>
#include <string_view>

#include "field/arrays/array_formula.hpp"
#include "field/element_shape.hpp"

namespace gfjit::field {

// Throws a ModulusError of syntax, or std::invalid_argument for a constant outside the field and
// for a limit. Each gives the line and the column.
ArrayFormula parse_formula(std::string_view text, const ElementShape& shape,
                           std::uint64_t characteristic);

}  // namespace gfjit::field
