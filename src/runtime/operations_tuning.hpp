// Decides how to compute the operations beside inversion. Only named ones get tables and timing.
#pragma once

#include <cstddef>
#include <optional>

#include "profile/meter.hpp"
#include "profile/operations_recipe.hpp"
#include "runtime/request.hpp"

namespace gfjit::runtime {

// By rule of thumb, with no tables. They follow the inversion's arithmetic if that is for the same
// modulus.
profile::OperationsRecipe usual_operations(const profile::Setting& plain,
                                           const std::optional<jit::Variant>& inversion);
profile::OperationsRecipe usual_operations(const Request& request, const jit::Variant& inversion);

// The table bytes that the inversion must leave to the named operations: those that pay, up to half
// of the budget, or beyond that the first table that they can use.
std::size_t bytes_to_reserve(const Request& request);

// With the room that the inversion's tables leave. At the deadline it goes on by the model alone.
profile::OperationsRecipe tune_operations(const Request& request, const jit::Variant& inversion,
                                          std::size_t inversion_bytes,
                                          profile::Meter::Clock::time_point deadline);

}  // namespace gfjit::runtime
