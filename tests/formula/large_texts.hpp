// Formulas of any size, each of which nears one limit and cannot be simplified away.
#pragma once

#include <gfjit/formula.h>

#include <algorithm>
#include <cstddef>
#include <sstream>
#include <string>

namespace gfjit::test {

// `pattern` for each number from 1 to `count`, which stands for @. The one before stands for <, and
// the number in hex for %.
inline std::string numbered(const std::string& pattern, std::size_t count) {
  std::ostringstream text;
  for (std::size_t i = 1; i <= count; ++i) {
    for (const char c : pattern) {
      if (c == '@' || c == '<' || c == '%')
        text << (c == '%' ? std::hex : std::dec) << (c == '<' ? i - 1 : i);
      else
        text << c;
    }
  }
  return text.str();
}

// All have the inputs a and b, and the output y.
inline constexpr const char* a_b_and_y = "in a, b; out y\n";

// Two operations in each step: y = a, and then y = y*a + b again and again.
inline std::string horner_text(std::size_t steps) {
  return a_b_and_y + ("t0=a\n" + numbered("t@=t<*a+b\n", steps)) + "y=t" + std::to_string(steps);
}

// The same with the constants 0x10, 0x20 and so on for b. The field is binary.
inline std::string constants_text(std::size_t constants) {
  return a_b_and_y + ("t0=a\n" + numbered("t@=t<*a+0x%0\n", constants)) + "y=t" +
         std::to_string(constants);
}

// A value counts as at least 16 bytes.
inline std::size_t most_live_values(std::size_t words) {
  return GFJIT_FORMULA_MAX_LIVE_BYTES / std::max<std::size_t>(8 * words, 16);
}

// Every t is needed for u0, and again afterwards, so no order of evaluation holds fewer at once.
inline std::string live_text(std::size_t values) {
  const std::string last = std::to_string(values);
  return a_b_and_y + ("t0=a\n" + numbered("t@=t<*a+b\n", values)) + "u0=t" + last + "\n" +
         numbered("u@=u<*u<+t@\n", values) + "y=u" + last;
}

inline std::string nested_text(const std::string& opening, std::size_t depth) {
  return a_b_and_y + ("y = " + numbered(opening, depth)) + "a" + std::string(depth, ')');
}

}  // namespace gfjit::test
