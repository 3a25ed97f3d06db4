// A cursor over the name of a field, or the text of an element. It skips white space between tokens
// and ignores case.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

namespace gfjit::field {

class Scanner {
 public:
  explicit Scanner(std::string_view text);

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }
  // Of the next token, in bytes from 1.
  [[nodiscard]] std::size_t position() const { return length_ - rest_.size() + 1; }

  // A run of letters and digits, else one character; empty at the end.
  [[nodiscard]] std::string_view next_token() const;
  [[nodiscard]] bool at_digit() const;
  // The literal is in lower case.
  [[nodiscard]] bool at(std::string_view literal) const;

  // Takes the literal if it comes next.
  bool accept(std::string_view literal);
  // Takes all of them in order, or none.
  bool accept_all(std::initializer_list<std::string_view> literals);
  std::string_view take(std::size_t count);

  // Signs, as they are typed, printed and pasted from documents.
  bool accept_minus();
  bool accept_times();
  // Takes an opening bracket if there is one, and returns what must close it.
  std::string_view accept_bracket();
  // The decimal digits of a power, as in ^8, **8, ^{8} or in superscript; empty if none comes.
  std::string accept_power();
  // The next token, which must be decimal digits. `expected` names it in the error.
  std::string_view take_decimal(const std::string& expected);

  // These throw a ModulusError that gives the position and the token found there.
  void expect(std::string_view literal);
  void expect_end() const;
  [[noreturn]] void fail(const std::string& expected) const;

 private:
  bool accept_any(std::initializer_list<std::string_view> literals);
  void skip_space();

  std::string_view rest_;
  std::size_t length_;
};

}  // namespace gfjit::field
