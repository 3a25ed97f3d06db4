// From the text that names a field of odd order, as "p=2^31-1,m=6,w=7", "GF(3^5)" or "qm31", to the
// field.
#pragma once

#include <string_view>

#include "field/oef/odd_field.hpp"

namespace gfjit::field {

// Whether the text starts as such a name does, and as no binary field's does.
bool names_oef(std::string_view text);
// For the name of a binary field that is a number: advice if its writer may have meant a prime, and
// else nothing.
std::string note_on_prime(std::string_view text, bool was_refused);

// Of a field with no quadratic step. Throws std::invalid_argument for a bad p, w or leading
// coefficient, and ModulusError for any other fault.
Oef parse_oef(std::string_view text);
// Of any. With `is_quadratic`, a field whose name has no step gets one by first_non_square.
OddField parse_odd_field(std::string_view text, bool is_quadratic = false);

}  // namespace gfjit::field
