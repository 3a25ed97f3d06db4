// Montgomery's trick in C, as runtime/calls/batch_inversion.cpp has it.
#pragma once

#include <cstddef>
#include <string>

#include "export/digits.hpp"
#include "export/kernels.hpp"

namespace gfjit::exporting {

// The rows that plain C takes at once. A small machine has little stack.
std::size_t plain_block_rows(std::size_t words);

// Each defines a function (out, a, count), where `out` is `a` or is apart from it.
std::string batch_inversion(Kernels& kernels, const Digits& digits, std::size_t block_rows);
// With streams in lanes, if the target has them.
std::string tuned_batch_inversion(TunedKernels& kernels, const Digits& digits);

}  // namespace gfjit::exporting
