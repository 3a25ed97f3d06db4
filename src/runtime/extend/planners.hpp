// The planner for a field of any kind.
#pragma once

#include <memory>
#include <string_view>

#include "runtime/init/field_planner.hpp"

namespace gfjit::runtime {

// It has not yet decided. Throws as the planners' constructors do.
std::shared_ptr<FieldPlanner> planner_of(std::string_view name, Options options);

}  // namespace gfjit::runtime
