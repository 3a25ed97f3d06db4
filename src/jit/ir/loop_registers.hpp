// Decides which vectors a loop keeps in registers from pass to pass.
#pragma once

#include <cstddef>
#include <vector>

#include "jit/ir/builder.hpp"

namespace gfjit::jit {

// Those that change come first. The registers that a pass can then spare go to the most used of its
// constants and other parameters, and the rest stay in memory. `arguments` are the caller's
// vectors, which it puts in the new order. It gives the new position of each.
std::vector<std::size_t> keep_in_registers(Routine& loop, Builder& caller,
                                           std::vector<Value>& arguments);

}  // namespace gfjit::jit
