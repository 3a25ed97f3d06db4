// Maps a -> a^(2^shift) among a field's extras: with a table of their own, or with one of the
// inversion's.
#pragma once

#include <cstddef>
#include <optional>

#include "runtime/extend/field_extras.hpp"

namespace gfjit::runtime {

class MultiSquarings {
 public:
  // It chooses one shape for its own tables, of at most so many bytes each. The extras outlive it.
  MultiSquarings(FieldExtras& extras, Secrecy secrecy, std::size_t most_bytes);

  [[nodiscard]] double squarings_ns(std::size_t count) const;
  // With the table's rent. None if no table fits, or pays, or beats the inversion's.
  [[nodiscard]] std::optional<double> own_ns(int shift) const;
  // None unless the inversion has that table, and it keeps the secrecy. It then costs no memory.
  [[nodiscard]] std::optional<double> shared_ns(int shift) const;

  // Each needs its cost above to be there.
  const jit::Kernel& compile_own(int shift);
  const jit::Kernel& compile_shared(int shift);

 private:
  [[nodiscard]] const field::Formula::Table* shared_table(int shift) const;

  FieldExtras& extras_;
  const BinaryPlanner& planner_;
  Secrecy secrecy_;
  profile::Profile estimates_;
  std::optional<jit::MapShape> shape_;
  std::size_t bytes_ = 0;
  double ns_ = 0;
};

}  // namespace gfjit::runtime
