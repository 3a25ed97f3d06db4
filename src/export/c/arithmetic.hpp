// A field's operations as C functions, for one part of an element. Each kind of field has its own.
// Every function takes its result first, and that may be an operand.
#pragma once

#include <cstddef>
#include <string>

#include "export/c/source.hpp"
#include "field/formula/formula.hpp"

namespace gfjit::exporting {

class CArithmetic {
 public:
  struct Call {
    std::string function;
    int count = 0;  // if it is not 0, a last argument
  };

  virtual ~CArithmetic() = default;
  // For any operation of a planner's kernel but an input or a constant. It defines the function.
  virtual Call call_for(const field::Formula& formula,
                        const field::Formula::Operation& operation) = 0;

  CSource& source;
  const std::size_t words;

 protected:
  CArithmetic(CSource& given, std::size_t of_part) : source(given), words(of_part) {}
};

// Defines the formula as the function `key`, under a comment, and gives its symbol. A formula of
// one operation is that operation's own function.
std::string define_formula(CArithmetic& arithmetic, const std::string& key,
                           const field::Formula& formula, const std::string& comment);

}  // namespace gfjit::exporting
