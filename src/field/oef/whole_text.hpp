// Whole numbers in the name of a field, as 15*2^27+1.
#pragma once

#include <string_view>

#include "field/names/scanner.hpp"

namespace gfjit::field {

using Whole = __int128;

// `key` names the number in an error: "m" for a degree. Throws as parse_oef does.
Whole read_whole(Scanner& in, std::string_view key);

[[noreturn]] void fail_as_odd_degree();

}  // namespace gfjit::field
