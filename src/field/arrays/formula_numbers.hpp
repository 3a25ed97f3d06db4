// Reads the constants and the exponents in a formula's text. A fault throws, as the cursor does.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "field/arrays/array_formula.hpp"
#include "field/arrays/formula_cursor.hpp"
#include "field/element_shape.hpp"

namespace gfjit::field {

std::vector<std::uint64_t> read_constant(FormulaCursor& text, const ElementShape& shape,
                                         std::uint64_t characteristic);
// Of either sign, and perhaps in brackets.
ArrayFormula::Exponent read_integer(FormulaCursor& text, const std::string& what);
// After ^ or **, or in superscript; nothing if no power comes.
std::optional<ArrayFormula::Exponent> accept_exponent(FormulaCursor& text);

}  // namespace gfjit::field
