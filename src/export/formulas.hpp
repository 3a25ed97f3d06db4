// A user's formula in an export: the schedules that each set of kernels runs it by.
#pragma once

#include <string>

#include "export/kernels.hpp"
#include "runtime/arrays/compiled_formula.hpp"

namespace gfjit::exporting {

// Each defines a function of the type gfjit_array_fn, and gives its symbol. `compiled` is the
// formula as the host runs it.
std::string define_plain_formula(Kernels& kernels, const std::string& name,
                                 const runtime::CompiledFormula& compiled);
std::string define_tuned_formula(TunedKernels& kernels, const std::string& name,
                                 const runtime::CompiledFormula& compiled);

}  // namespace gfjit::exporting
