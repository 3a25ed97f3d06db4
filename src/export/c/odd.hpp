// The operations of GF(p^m) in C, for an odd prime, with the field's constants built in.
#pragma once

#include <string>
#include <utility>

#include "export/c/arithmetic.hpp"
#include "export/c/residues.hpp"
#include "field/oef/oef.hpp"

namespace gfjit::exporting {

class OddArithmetic final : public CArithmetic {
 public:
  // `suffix` ends the names of the functions on whole parts.
  OddArithmetic(CSource& given, field::Oef field, field::InverseMethod inverse, std::string suffix)
      : CArithmetic(given, field.words()),
        field_(std::move(field)),
        residues_(given, field_.base, field_.words() * (field_.is_binomial() ? 1 : 2)),
        inverse_(inverse),
        suffix_(std::move(suffix)) {}

  Call call_for(const field::Formula& formula, const field::Formula::Operation& operation) override;

 private:
  // Each defines a function, and gives its symbol.
  std::string by_coefficient(const std::string& key, const std::string& of_residues);
  std::string scale();
  std::string multiply(std::size_t stride);
  std::string square();
  std::string conjugate(int count);
  std::string invert_residue();
  // Of a product or a matrix: its loops have m^2 turns.
  [[nodiscard]] std::string unroll() const { return unrolling(source, words, 8); }

  field::Oef field_;
  Residues residues_;
  field::InverseMethod inverse_;
  std::string suffix_;
};

}  // namespace gfjit::exporting
