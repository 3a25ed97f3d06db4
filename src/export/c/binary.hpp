// The operations of GF(2^m) in C, by the portable path's methods with the field's sizes built in.
#pragma once

#include <string>
#include <utility>

#include "export/c/arithmetic.hpp"
#include "field/binary_field.hpp"

namespace gfjit::exporting {

class BinaryArithmetic final : public CArithmetic {
 public:
  // `suffix` ends the names of the functions that depend on the modulus.
  BinaryArithmetic(CSource& given, field::BinaryField field, std::string suffix)
      : CArithmetic(given, static_cast<std::size_t>(field.words())),
        field_(std::move(field)),
        suffix_(std::move(suffix)) {}

  Call call_for(const field::Formula& formula, const field::Formula::Operation& operation) override;

 private:
  // Each defines a function, and gives its symbol.
  std::string add();
  std::string product(std::size_t count);
  std::string short_product();
  std::string reduce();
  std::string multiply();
  std::string square();
  std::string square_times();
  std::string reverse();
  std::string alternate_bits(int first);
  // In maps.cpp.
  std::string matrix(const field::MapLayout& layout);
  std::string map(const std::string& key, const field::Formula::Table& table);
  // In division_steps.cpp.
  std::string invert_modulo(const field::Polynomial& modulus);

  field::BinaryField field_;
  std::string suffix_;
};

// The terms, each after " ^ ", of word `index` of array * x^shift. The array has `length` words.
std::string shifted_word(const std::string& array, std::size_t length, int shift,
                         std::size_t index);
// Such terms as an expression.
inline std::string sum_of(const std::string& terms) {
  return terms.empty() ? "0" : terms.substr(3);
}

}  // namespace gfjit::exporting
