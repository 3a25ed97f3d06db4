// Where an interpreter keeps a formula's values.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <vector>

#include "field/formula/formula.hpp"

namespace gfjit::field {

// A formula is past a limit on its values or its code. Another way to compile it may not be.
class FormulaTooLarge : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

// 16 KiB of stack: 32 live values at the highest degree.
inline constexpr std::size_t scratch_words = 2048;

// The offset of each operation's result, of so many words. Throws FormulaTooLarge if those
// that are alive at once do not fit.
std::vector<std::size_t> place_results(const Formula& formula, std::size_t words);

}  // namespace gfjit::field
