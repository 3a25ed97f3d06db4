// From the text that names an optimal extension field, as "p=2^31-1,m=6,w=7", to the field.
#pragma once

#include <string_view>

#include "field/oef/oef.hpp"

namespace gfjit::field {

// Whether the text starts as such a name does, and as no binary field's does.
bool names_oef(std::string_view text);

// Throws std::invalid_argument for a bad p or w, and ModulusError for any other fault.
Oef parse_oef(std::string_view text);

}  // namespace gfjit::field
