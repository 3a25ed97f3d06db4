// Gives the named operations their tables and their timing.
#pragma once

#include <cstddef>

#include "profile/formula_timer.hpp"
#include "profile/operations_recipe.hpp"
#include "runtime/request/request.hpp"

namespace gfjit::runtime {

// The table bytes that the inversion must leave to the named operations: those that pay, up to half
// of the budget, or beyond that the first table that they can use.
std::size_t bytes_to_reserve(const Request& request);

// With the room that the inversion's tables leave. At the deadline it goes on by the model alone.
profile::OperationsRecipe tune_operations(const Request& request, const jit::Variant& inversion,
                                          std::size_t inversion_bytes,
                                          profile::FormulaTimer::Clock::time_point deadline);

}  // namespace gfjit::runtime
