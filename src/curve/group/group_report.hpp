// What a group adds to its field's dumps.
#pragma once

#include "curve/group/group.hpp"

namespace gfjit::curve {

// The group outlives the report.
void add_to_report(runtime::Report& report, const Parameters& parameters, const Group& group);

}  // namespace gfjit::curve
