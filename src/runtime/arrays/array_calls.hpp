// The array calls of gfjit.h. Each is a formula, compiled with its field for each width of integer.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/arrays/compiled_formula.hpp"

namespace gfjit::runtime {

class ArrayCalls {
 public:
  // The field and the module outlive it. The field's kernels need not be there yet.
  void compile(const Arithmetic& field, const jit::Backend& backend, jit::Module& code);
  // Once they are, and the module is sealed. Throws std::logic_error if a call fails its check.
  void bind_and_check();

  // A digit is a word, or a narrower integer that holds a whole binary element or one coefficient.
  template <class Digit>
  void invert(Digit* out, const Digit* a, std::size_t count) const noexcept {
    run(inverses, out, {a}, count);
  }
  template <class Digit>
  void multiply(Digit* out, const Digit* a, const Digit* b, std::size_t count) const noexcept {
    run(products, out, {a, b}, count);
  }
  // `c` is one element, and a null `b` stands for zeros.
  template <class Digit>
  void multiply_add(Digit* out, const Digit* a, const Digit* c, const Digit* b,
                    std::size_t count) const noexcept {
    run(b == nullptr ? multiples : multiples_and_sums, out, {a, c, b}, count);
  }
  // The same over an odd prime, for a `c` in GF(p).
  void multiply_add_residue(std::uint32_t* out, const std::uint32_t* a, std::uint32_t c,
                            const std::uint32_t* b, std::size_t count) const noexcept {
    run(b == nullptr ? by_residue : by_residue_and_sums, out, {a, &c, b}, count);
  }
  template <class Digit>
  void dot(Digit* out, const Digit* a, const Digit* b, std::size_t count) const noexcept {
    run(dot_product, out, {a, b}, count);
  }

  // That of products of words, or null if the field has no lanes.
  [[nodiscard]] const jit::Kernel* listed_kernel() const;

 private:
  enum Call : std::uint8_t {
    inverses,
    products,
    multiples,
    multiples_and_sums,
    dot_product,
    by_residue,
    by_residue_and_sums,
    calls
  };

  template <class Digit>
  void run(Call call, Digit* out, const std::array<const void*, 3>& inputs,
           std::size_t count) const noexcept {
    void* const output = out;
    (*compiled_[std::countr_zero(sizeof(Digit))][call])(&output, inputs.data(), count);
  }

  std::array<std::array<std::unique_ptr<CompiledFormula>, calls>, 4> compiled_;  // by width
};

}  // namespace gfjit::runtime
