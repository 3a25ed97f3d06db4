// The C that is the same in every export: the steps on single words, and the macros that they need.
// The plain code's uses of a compiler's extensions are here or in the division steps, each beside
// its standard form.
#pragma once

#include <string_view>

namespace gfjit::exporting {

// These are texts for CSource::fill.
std::string_view word_macros();
// Throws std::logic_error if there is none of this name.
std::string_view word_helper(std::string_view name);

}  // namespace gfjit::exporting
