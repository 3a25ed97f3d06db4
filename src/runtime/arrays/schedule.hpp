// Cuts a formula into steps, and gives each value a place between them. A step works on a block of
// rows. The inversions of a block are steps of their own, so that they can share one inversion.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "field/arrays/array_formula.hpp"
#include "jit/module.hpp"

namespace gfjit::runtime {

// One table has the address of every output, input and temporary, in that order. A step counts the
// entries that it reads from the first input's, and all others from the table's start.
struct ArrayPlace {
  static constexpr std::uint32_t no_entry = ~std::uint32_t{0};

  field::ArrayFormula::Ref value = 0;
  std::uint32_t entry = no_entry;  // a constant has none, and is in words
  std::uint32_t digits = 0;        // of an element
  bool is_array = false;           // or else it is one element for all rows
};

struct ArrayStep {
  enum class Kind : std::uint8_t {
    segment,   // a run of operations, compiled together
    multiply,  // by the field's own kernel, and then adds a third operand if there is one
    other,     // any other operation, likewise
    invert,    // a batch
    copy,
    total  // the sum of its rows, or of their products
  };

  Kind kind = Kind::segment;
  std::vector<field::ArrayFormula::Ref> nodes = {};
  std::vector<ArrayPlace> reads = {};    // those of a call are its operands, in order
  std::vector<ArrayPlace> writes = {};   // sums come last
  std::vector<std::uint32_t> sums = {};  // their entries
  // Of a segment: each array once. Those that it reads come first, and those that it writes last.
  std::vector<ArrayPlace> arrays = {};
  std::size_t arrays_read = 0;
  std::size_t first_array_written = 0;
  // Of a segment: a kernel for one row or for whole groups, and perhaps one for part of a group.
  const jit::Kernel* kernel = nullptr;
  const jit::Kernel* partial = nullptr;
};

struct Schedule {
  struct Cuts {
    // The operations that no segment takes in. Without it there are no segments at all.
    std::function<bool(const field::ArrayFormula::Node&)> stands_alone = {};
    std::size_t most_nodes = SIZE_MAX;  // of a segment
  };

  // Throws field::FormulaTooLarge if too many values are alive at once.
  Schedule(const field::ArrayFormula& formula, const Cuts& cuts, std::size_t digit_bytes);

  [[nodiscard]] bool has(ArrayStep::Kind kind) const {
    return std::ranges::count(steps, kind, &ArrayStep::kind) > 0;
  }

  std::vector<ArrayStep> once;  // for what is uniform
  std::vector<ArrayStep> steps;
  std::vector<bool> temporaries;  // whether each is an array
  std::size_t held_bytes = 0;     // of the uniforms and the sums
  std::size_t scratch_bytes = 0;  // of the temporaries, with one row of each array
  std::size_t row_bytes = 0;      // of each further row
  std::size_t block_rows = SIZE_MAX;
};

}  // namespace gfjit::runtime
