// A schedule as a C function of the type gfjit_array_fn: what runtime/arrays/formula_runner.cpp
// would do, written out for one formula.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "export/digits.hpp"
#include "export/kernels.hpp"
#include "runtime/arrays/schedule.hpp"

namespace gfjit::exporting {

inline constexpr const char* array_parameters =
    "void *const *outputs, const void *const *inputs, size_t count";

struct ScheduledFormula {
  const field::ArrayFormula& formula;
  const runtime::Schedule& schedule;
  Digits digits;
  Kernels& kernels;  // a step that has no kernel of its own calls these
  std::function<std::string()> batch_inversion;
  // It gives the symbol of a step's own kernel.
  std::function<std::string(const jit::Kernel&)> link = {};
  // With 0, those kernels take one row. Otherwise they take groups of so many, and the function
  // takes only whole groups.
  std::size_t group = 0;
};

// Gives its symbol.
std::string define_schedule(const ScheduledFormula& scheduled, const std::string& key);

}  // namespace gfjit::exporting
