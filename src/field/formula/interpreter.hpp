// Runs a formula in plain C++, under the same rules as an emitted kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "field/division_steps.hpp"
#include "field/formula/formula.hpp"
#include "field/portable_arithmetic.hpp"

namespace gfjit::field {

// Throws std::invalid_argument if the values that are alive at once take more than 16 KiB. That
// bounds the stack of emitted code too.
void check_live_values(const Formula& formula, const BinaryField& field);

class Interpreter {
 public:
  // A bound on what `run` takes, with the products that it calls.
  static constexpr std::size_t stack_bytes = 24 << 10;

  // `tables` holds the formula's tables, and outlives the interpreter.
  Interpreter(const BinaryField& field, Formula formula, const std::byte* tables);

  // `second` is read only if the formula has two operands.
  void run(std::uint64_t* out, const std::uint64_t* first,
           const std::uint64_t* second) const noexcept;

  void operator()(std::uint64_t* out, const std::uint64_t* first,
                  const std::uint64_t* second) const noexcept {
    run(out, first, second);
  }

 private:
  PortableArithmetic arithmetic_;
  std::map<Formula::Ref, PortableDivision> divisions_;
  Formula formula_;
  const std::byte* tables_;
  int degree_;
  std::size_t words_;
  std::vector<std::size_t> offsets_;  // of each operation's result in the scratch words
  std::vector<Formula::Ref> results_;
};

}  // namespace gfjit::field
