// What eval and curve share: an operation is a name and operands, on the command line or one a
// line.
#pragma once

#include <gfjit/curve.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands.hpp"
#include "field/excerpt.hpp"

namespace gfjit::cli {

using Words = std::span<const std::string_view>;

inline bool same_but_for_case(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c; };
  return std::ranges::equal(a, b, {}, lower, lower);
}

// An operation has a `usage`, as "mul K [P]".
template <class Operations>
std::string usages_of(const Operations& operations) {
  std::string text;
  for (const auto& operation : operations)
    text.append(text.empty() ? "" : ", ").append(operation.usage);
  return text;
}

// `words` is a name and its operands. Throws UsageError.
template <class Operations>
const auto& find_operation(const Operations& operations, Words words) {
  for (const auto& operation : operations) {
    const std::string_view usage = operation.usage;
    const std::size_t length = words[0].size();
    if ((length < usage.size() && usage[length] != ' ') ||
        !same_but_for_case(usage.substr(0, usage.find(' ')), words[0]))
      continue;
    const auto most = static_cast<std::size_t>(std::ranges::count(usage, ' '));
    const std::size_t given = words.size() - 1;
    if (given == most || (given + 1 == most && usage.ends_with(']'))) return operation;
    throw UsageError("expected '" + std::string(usage) + "', but found " + std::to_string(given) +
                     (given == 1 ? " operand" : " operands"));
  }
  throw UsageError("unknown operation " + field::quote_excerpt(words[0]) + "; expected " +
                   usages_of(operations));
}

// Both start empty, and get no line end.
struct Reply {
  std::string text;
  std::string note;  // for standard error
};
// It throws std::invalid_argument or Error for bad input.
using Answer = std::function<void(Reply& reply, Words words)>;

// The field or curve must outlive its answers.
Answer field_answer(const Field& field, ElementForm form);
Answer curve_answer(const gfjit_curve* curve, bool constant_time);

// A formula's row has no name before its operands.
enum class LineStart { name, operand };

// Replaces `joined` with a line's name and operands. An operand may hold spaces, as in [1, 2] or
// x^2 + 1. The words are views of one text, in order.
void join_operands(std::vector<std::string_view>& joined, Words words,
                   LineStart start = LineStart::name);

void write_answer(Words words, const Answer& answer);
// Those of standard input. It goes on after a bad line, and throws at the end.
void answer_lines(const Answer& answer, LineStart start);
// To the operation, or if that is empty to each line of standard input.
void write_answers(Words operation, const Answer& answer);

}  // namespace gfjit::cli
