// What the name of a binary field would mean by the conventions of other tools. Only readings that
// are irreducible count.
#pragma once

#include <string>
#include <string_view>

namespace gfjit::field {

// For a name that was refused, as "; did you mean 0x11d (with its top term)?". Empty if there is
// none.
std::string likely_readings(std::string_view name);

// For a name that was taken: a sentence if it is a bare degree that is also a modulus, else empty.
std::string note_on_reading(std::string_view name);

}  // namespace gfjit::field
