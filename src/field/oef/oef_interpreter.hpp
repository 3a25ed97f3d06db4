// Runs a formula over an optimal extension field in plain C++, under the same rules as an emitted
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
  // Of the coefficients that lie `stride` apart. The others are 0.
  void multiply(std::uint64_t* out, const std::uint64_t* a, const std::uint64_t* b,
                std::size_t stride) const noexcept;

  Oef field_;
  Formula formula_;
  ResidueInverse inverse_;
  std::vector<std::size_t> offsets_;             // of each operation's result in the scratch words
  std::vector<std::vector<Oef::Image>> images_;  // by operation
  std::vector<Formula::Ref> results_;
};

}  // namespace gfjit::field
