// A cursor over a formula's text, a statement at a time, that can say where a fault is.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "field/names/scanner.hpp"

namespace gfjit::field {

class FormulaCursor : public Scanner {
 public:
  using Mark = const char*;

  explicit FormulaCursor(std::string_view text);

  // Moves to the next that is not empty. False at the end of the text.
  bool next_statement();
  [[nodiscard]] static Mark mark_of(std::string_view part) { return part.data(); }
  [[nodiscard]] Mark start() const { return text_.data(); }
  [[nodiscard]] Mark mark() const { return rest().data(); }
  // Letters, digits and underscores: a name or a number. It may be empty.
  [[nodiscard]] std::string_view next_word() const;

  // As "line 2, column 7".
  [[nodiscard]] std::string place_of(Mark mark) const;
  // These two throw a ModulusError of syntax, and the third std::invalid_argument.
  [[noreturn]] void fail_at(Mark mark, const std::string& cause) const;
  [[noreturn]] void fail_for(const std::string& expected) const;
  [[noreturn]] void refuse_at(Mark mark, const std::string& cause) const;

 private:
  std::string_view text_;
  std::size_t next_ = 0;  // where the next statement starts
};

}  // namespace gfjit::field
