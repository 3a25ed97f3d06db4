// A field's compiled operations, as the calls on elements and arrays use them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "field/element_shape.hpp"
#include "field/formula/formula_writer.hpp"
#include "field/oef/prime_field.hpp"
#include "jit/module.hpp"
#include "runtime/calls/batch_sweeps.hpp"

namespace gfjit::runtime {

// Room for any group. The largest has a vector for each word of an element of two parts.
static_assert(jit::most_sliced_coefficients <= jit::most_sliced_words);
template <class Digit>
using Group = std::array<Digit, std::size_t{jit::max_vector_bytes} * 2 * jit::most_sliced_words /
                                    sizeof(Digit)>;

struct Arithmetic {
  // a^(p^count)
  struct Frobenius {
    std::size_t count;
    const jit::Kernel* kernel;
  };

  [[nodiscard]] bool is_binary() const { return characteristic == 2; }
  // Those of an element in a formula: two in a quadratic extension.
  [[nodiscard]] std::size_t parts() const { return is_binary() ? shape.parts : step ? 2 : 1; }
  // How an element lies in a string of bytes. Over an odd prime, each coefficient takes whole ones.
  [[nodiscard]] field::ElementShape byte_shape() const {
    return is_binary() ? shape : field::ElementShape{(prime_field.bits + 7) / 8 * 8, shape.words()};
  }
  // Whether its arrays may have integers of so many bytes.
  [[nodiscard]] bool allows_digits(std::size_t bytes) const {
    if (is_binary()) return shape.allows_digits(bytes);
    return bytes == sizeof(std::uint64_t) ||
           (bytes == sizeof(std::uint32_t) && characteristic <= UINT32_MAX);
  }
  [[nodiscard]] const char* unreduced_cause() const {
    return is_binary() ? "its degree is too high" : "a coefficient is not below p";
  }

  // Over an odd prime, each coefficient is a part of degree 1. The shape then gives only sizes.
  field::ElementShape shape;

  bool hides_exponents = false;
  std::vector<std::uint64_t> trace_mask = {};  // over an odd prime, the factor of each coefficient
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
  field::PrimeField prime_field{3};
  std::optional<field::OddStep> step = {};
  std::vector<std::uint64_t> root_of_unity = {};  // whose order is the greatest power of 2
  // Only for binary fields.
  jit::UnaryFunction square_root = nullptr;
  jit::UnaryFunction quadratic_root = nullptr;
  // For elements of one word.
  jit::BinaryWordFunction multiply_words = nullptr;
  jit::UnaryWordFunction invert_word = nullptr;

  std::array<BatchSweeps, 2> batch_sweeps = {};  // for digits of 4 and 8 bytes
};

// Room for any element.
using ElementWords = std::array<std::uint64_t, field::max_element_words>;

}  // namespace gfjit::runtime
