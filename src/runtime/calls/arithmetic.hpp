// A field's compiled operations, as the calls on elements and arrays use them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "field/element_shape.hpp"
#include "jit/module.hpp"
#include "runtime/calls/array_sweeps.hpp"

namespace gfjit::runtime {

// For arrays of one kind of element.
struct Sweeps {
  std::array<jit::SweepFunction, array_sweep_count> functions{};
  std::size_t group = 0;  // a power of two; 0: there are no sweeps
};

// Room for any group: eight elements of two parts.
template <class Digit>
using Group = std::array<Digit, std::size_t{jit::max_vector_bytes} * 2 * jit::most_sliced_words /
                                    sizeof(Digit)>;

// Fills the first `size` digits with the `count` given and then zeros.
template <class Digit>
const Digit* pad_group(Group<Digit>& group, const Digit* digits, std::size_t count,
                       std::size_t size) {
  std::fill_n(group.begin(), size, 0);
  std::copy_n(digits, count, group.begin());
  return group.data();
}

struct Arithmetic {
  // a^(p^count)
  struct Frobenius {
    std::size_t count;
    const jit::Kernel* kernel;
  };

  [[nodiscard]] bool is_binary() const { return characteristic == 2; }

  // Over an odd prime, each coefficient is a part of degree 1. The shape then gives only sizes.
  field::ElementShape shape;

  bool hides_exponents = false;
  std::vector<std::uint64_t> trace_mask = {};
  std::uint64_t characteristic = 2;

  jit::BinaryFunction add = nullptr;
  jit::BinaryFunction multiply = nullptr;  // it takes no table, so it is constant time
  jit::UnaryFunction square = nullptr;
  jit::UnaryFunction invert = nullptr;
  std::vector<Frobenius> frobenius_ladder = {};  // by falling count
  // Only over an odd prime.
  jit::BinaryFunction subtract = nullptr;
  jit::UnaryFunction negate = nullptr;
  const jit::Kernel* norm = nullptr;
  // The rest is only for binary fields.
  jit::UnaryFunction square_root = nullptr;
  jit::UnaryFunction quadratic_root = nullptr;
  // For elements of one word.
  jit::BinaryWordFunction multiply_words = nullptr;
  jit::UnaryWordFunction invert_word = nullptr;

  std::array<Sweeps, 4> sweeps = {};  // for digits of 1, 2, 4 and 8 bytes
};

// Room for any element.
using ElementWords = std::array<std::uint64_t, field::max_element_words>;

}  // namespace gfjit::runtime
