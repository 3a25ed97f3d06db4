// The steps of a formula that have no code of their own: each calls the field's kernels on a block
// of rows. They use no heap, and no branch or address of their own depends on an element.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/arrays/schedule.hpp"
#include "runtime/calls/arithmetic.hpp"

namespace gfjit::runtime {

// Calls visit with an integer of so many bytes.
template <class Visit>
auto with_digit(std::size_t bytes, Visit visit) {
  if (bytes == 8) return visit(std::uint64_t{});
  if (bytes == 4) return visit(std::uint32_t{});
  return bytes == 2 ? visit(std::uint16_t{}) : visit(std::uint8_t{});
}

// Any step but a segment, on at least one row. It takes the tables that a kernel would, reads what
// is uniform first, and stores a sum last.
template <class Digit>
void call_on_rows(void* const* outputs, const void* const* inputs, std::size_t rows,
                  const ArrayStep& step, const field::ArrayFormula& formula,
                  const Arithmetic& field) noexcept;

template <class Digit>
void add_element(const Arithmetic& field, std::size_t digits, Digit* sum,
                 const Digit* term) noexcept {
  if (field.is_binary()) {
    // A digit at a time, since a wider load would stall on a kernel's recent stores.
    for (std::size_t i = 0; i < digits; ++i) sum[i] ^= static_cast<Digit>(field::opaque(term[i]));
    return;
  }
  const std::uint64_t p = field.characteristic;
  for (std::size_t i = 0; i < digits; ++i) {
    const std::uint64_t negative = p - term[i];
    sum[i] = static_cast<Digit>(sum[i] - negative +
                                (p & field::PrimeField::mask_if_less(sum[i], negative)));
  }
}

}  // namespace gfjit::runtime
