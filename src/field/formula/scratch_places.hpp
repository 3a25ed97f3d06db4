// Where an interpreter keeps a formula's values.
#pragma once

#include <cstddef>
#include <vector>

#include "field/formula/formula.hpp"

namespace gfjit::field {

// 16 KiB of stack: 32 live values at the highest degree.
inline constexpr std::size_t scratch_words = 2048;

// The offset of each operation's result, of so many words. Throws std::invalid_argument if those
// that are alive at once do not fit.
std::vector<std::size_t> place_results(const Formula& formula, std::size_t words);

}  // namespace gfjit::field
