// The steps of a formula that have no code of their own: each calls the field's kernels on a block
// of rows. They use no heap, and no branch or address of their own depends on an element.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/arrays/compiled_formula.hpp"

namespace gfjit::runtime {

// Calls visit with an integer of so many bytes.
template <class Visit>
void with_digit(std::size_t bytes, Visit visit) {
  if (bytes == 8) return visit(std::uint64_t{});
  if (bytes == 4) return visit(std::uint32_t{});
  return bytes == 2 ? visit(std::uint16_t{}) : visit(std::uint8_t{});
}

// Any step but a segment. A total stores the sum of its rows.
void call_on_rows(const CompiledFormula& compiled, const ArrayStep& step, void* const* table,
                  std::size_t rows) noexcept;

// Both are one element, in the formula's digits.
void add_element(const CompiledFormula& compiled, void* sum, const void* term) noexcept;

}  // namespace gfjit::runtime
