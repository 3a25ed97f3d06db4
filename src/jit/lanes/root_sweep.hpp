// Solves z^2 + z = c for many elements at once, in constant time, with a byte of each in a vector.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "field/binary_field.hpp"
#include "jit/host/target.hpp"
#include "jit/ir/program.hpp"

namespace gfjit::jit {

// It works on so many of a sweep's groups at once.
inline constexpr std::size_t groups_in_block = 8;

// Replaces each element of trace 0 by one of its two roots, in at least one block. `elements` is
// where the first group's lie, as a sweep's sliced operand. `scratch` is aligned like them.
using RootFunction = void (*)(std::size_t blocks, std::uint64_t* elements, const std::byte* table,
                              std::uint64_t* scratch);

class RootSweep {
 public:
  // `field` outlives it.
  RootSweep(const field::BinaryField& field, const Target& target);

  // A multiple of the cache line.
  [[nodiscard]] std::size_t table_bytes() const;
  void write_table(std::span<std::byte> table) const;

  [[nodiscard]] std::size_t scratch_bytes() const { return digits() * max_vector_bytes; }
  // Groups are `stride` bytes apart.
  [[nodiscard]] Program lower(int vector_bytes, std::size_t stride) const;

 private:
  [[nodiscard]] std::size_t digits() const;

  const field::BinaryField& field_;
  Target target_;
  std::size_t bytes_;  // of an element
};

}  // namespace gfjit::jit
