// Gives the named operations their tables and their timing.
#pragma once

#include <cstddef>

#include "profile/operations_recipe.hpp"
#include "runtime/request/request.hpp"

namespace gfjit::runtime {

// The table bytes that the inversion must leave to the named operations: those that pay, up to half
// of the budget, or beyond that the first table that they can use.
std::size_t bytes_to_reserve(const profile::Problem& problem, profile::OperationSet named);

// Improves on the defaults in `recipe`. At the deadline it goes on by the model alone.
profile::OperationsRecipe tune_operations(const profile::Problem& problem, const Request& request,
                                          profile::OperationsRecipe recipe);

}  // namespace gfjit::runtime
