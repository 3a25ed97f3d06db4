// Runs each kernel of an optimal extension field against plain arithmetic, before init returns.
#pragma once

#include "runtime/oef/compiled_oef.hpp"

namespace gfjit::runtime {

// Throws std::logic_error.
void check_kernels(const CompiledOef& compiled);

}  // namespace gfjit::runtime
