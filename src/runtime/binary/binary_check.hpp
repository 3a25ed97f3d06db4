// Runs new kernels against the reference arithmetic. A wrong one throws std::logic_error.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "field/binary_field.hpp"
#include "runtime/calls/arithmetic.hpp"

namespace gfjit::runtime {

// `field` is the base of an extension.
void check_arithmetic(const Arithmetic& arithmetic, const field::BinaryField& field);

using Words = std::vector<std::uint64_t>;

void check_map(jit::UnaryFunction kernel, const field::ElementShape& shape,
               const std::function<Words(const Words&)>& expected);

}  // namespace gfjit::runtime
