// The field of a curve, with the tables, the timing and the room that the curve needs.
#pragma once

#include <functional>
#include <string>

#include "curve/parameters.hpp"
#include "runtime/init/compiled_field.hpp"

namespace gfjit::curve {

// `read_profile`, if there is one, is as for runtime::recall_field.
runtime::CompiledField plan_field_of(const Parameters& parameters, runtime::Options settings,
                                     const std::function<std::string()>& read_profile = {});

}  // namespace gfjit::curve
