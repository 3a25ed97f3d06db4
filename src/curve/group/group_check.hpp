// Trusts nothing that was chosen or compiled for a group.
#pragma once

#include "curve/group/group.hpp"

namespace gfjit::curve {

// Throws std::logic_error.
void check_group(const Group& group);

}  // namespace gfjit::curve
