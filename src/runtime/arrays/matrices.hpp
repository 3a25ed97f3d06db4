// Matrices of elements in words, row by row. Each call throws std::invalid_argument for a size past
// the limit or an entry that is not reduced.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/arrays/array_calls.hpp"

namespace gfjit::runtime {

// The product by the matrix, already simple. Its rows go in bands whose sums fit the registers, and
// a band reads each input once.
field::ArrayFormula matrix_formula(const Arithmetic& field, const jit::Target& target,
                                   int digit_bytes, const std::uint64_t* entries, std::size_t rows,
                                   std::size_t columns);

// False, with `inverse` untouched, if there is none.
[[nodiscard]] bool invert_matrix(const Arithmetic& field, const ArrayCalls& arrays,
                                 std::uint64_t* inverse, const std::uint64_t* entries,
                                 std::size_t size);

}  // namespace gfjit::runtime
