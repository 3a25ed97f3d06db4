// Runs a formula over a field of odd order in plain C++, under the same rules as an emitted
// kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "field/formula/formula.hpp"
#include "field/oef/oef.hpp"
#include "field/oef/residue_inverse.hpp"

namespace gfjit::field {

class OefInterpreter {
 public:
  // The inverse's table outlives it. Throws as check_live_values does.
  OefInterpreter(const Oef& field, Formula formula, const ResidueInverse& inverse);

  // `second` is read only if the formula has two operands.
  void operator()(std::uint64_t* out, const std::uint64_t* first,
                  const std::uint64_t* second) const noexcept;

 private:
  // For each coefficient of the result, those of the operand that add to it.
  using Matrix = std::vector<std::vector<Oef::Image>>;

  void apply(std::uint64_t* out, const Matrix& rows, const std::uint64_t* a) const noexcept;
  // The product is known to have only the coefficients that lie `stride` apart, if the modulus is a
  // binomial.
  void multiply(std::uint64_t* out, const std::uint64_t* a, const std::uint64_t* b,
                std::size_t stride) const noexcept;

  Oef field_;
  Formula formula_;
  ResidueInverse inverse_;
  std::vector<std::size_t> offsets_;  // of each operation's result in the scratch words
  std::vector<Matrix> matrices_;      // by operation
  std::vector<Formula::Ref> results_;
};

}  // namespace gfjit::field
