// Runs a compiled formula against the same formula as it was written, which the field's own kernels
// evaluate one operation at a time.
#pragma once

#include <functional>

#include "runtime/arrays/compiled_formula.hpp"

namespace gfjit::runtime {

using ArrayCall = std::function<void(void* const*, const void* const*, std::size_t)>;

// `call` runs the compiled formula. Throws std::logic_error.
void check_formula(const field::ArrayFormula& written, const CompiledFormula& compiled,
                   const ArrayCall& call);

}  // namespace gfjit::runtime
