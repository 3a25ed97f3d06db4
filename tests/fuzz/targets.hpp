// Every fuzz target. A new one also needs its number of runs in CMakeLists.txt.
#pragma once

#include "fuzz/target.hpp"

namespace gfjit::fuzz {

Target arithmetic_target();
Target chain_target();
Target curve_line_target();
Target curve_name_target();
Target decimal_target();
Target der_target();
Target digest_target();
Target element_target();
Target eval_line_target();
Target field_name_target();
Target formula_target();
Target hex_target();
Target json_target();
Target lines_target();
Target point_target();
Target profile_target();
Target size_target();
Target state_target();

// The one that --target=NAME names, with its first seed checked. Without that flag it prints all
// the names and ends the program.
Target chosen_target(const Texts& arguments);

}  // namespace gfjit::fuzz
