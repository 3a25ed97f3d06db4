// Montgomery's trick: many inverses for one inversion, and three products each.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/calls/arithmetic.hpp"

namespace gfjit::runtime {

// `out` is `a` or is disjoint from it. It takes 40 KiB of stack beside the kernels' own.
void invert_batch(const Arithmetic& field, std::uint64_t* out, const std::uint64_t* a,
                  std::size_t count) noexcept;

}  // namespace gfjit::runtime
