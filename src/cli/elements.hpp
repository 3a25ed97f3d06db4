// The elements that `gfjit eval` reads and prints.
#pragma once

#include <cstdint>
#include <gfjit/element.hpp>
#include <span>
#include <string>
#include <string_view>

#include "cli/commands.hpp"

namespace gfjit::cli {

class ElementText {
 public:
  // The field outlives it. Throws UsageError if the field's elements have no such form.
  ElementText(const Field& field, ElementForm form);

  // `other` is the operation's other element, if any. Beside a polynomial in a, the digit a is that
  // variable. Throws std::invalid_argument or Error.
  [[nodiscard]] Element read(std::string_view text, std::string_view other = {}) const;
  // The `other` for an operand among many: the first that has `text` as its variable, or none.
  [[nodiscard]] std::string_view polynomial_in(std::string_view text,
                                               std::span<const std::string_view> operands) const;
  // One number below the odd prime. Throws std::invalid_argument.
  [[nodiscard]] Element read_residue(std::string_view text) const;
  // A sentence if the text may mean something else than it is read as; otherwise empty.
  [[nodiscard]] std::string note_on(std::string_view text, std::string_view other) const;
  [[nodiscard]] std::string print(const Element& a) const;

  [[nodiscard]] bool is_quadratic() const { return is_quadratic_; }

 private:
  [[nodiscard]] bool is_polynomial(std::string_view text) const;
  [[nodiscard]] bool is_variable(std::string_view text, std::string_view other) const;
  [[nodiscard]] Element from_polynomial(std::string_view text) const;
  [[nodiscard]] Element from_number(std::string_view text, int base) const;
  [[nodiscard]] Element from_block(std::string_view text) const;

  const Field& field_;
  ElementForm form_;
  bool is_binary_;
  bool is_quadratic_;
};

}  // namespace gfjit::cli
