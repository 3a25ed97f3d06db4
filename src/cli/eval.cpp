// gfjit eval: field operations on hex operands, from the command line or one a line from stdin.
#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <gfjit/element.hpp>
#include <span>
#include <string_view>

#include "cli/commands.hpp"
#include "cli/decimal.hpp"
#include "cli/line_reader.hpp"
#include "cli/output.hpp"
#include "field/excerpt.hpp"

namespace gfjit::cli {
namespace {

using Words = std::span<const std::string_view>;

// An operation's operands, which it reads in order.
struct Operands {
  const Field& field;
  bool is_quadratic;
  Words words;
  Element a = Element::from_hex(field, words[0]);

  [[nodiscard]] Element b() const {
    try {
      return Element::from_hex(field, words[1]);
    } catch (const Error& error) {
      throw std::invalid_argument(std::string("in B, ") + error.what());
    }
  }
  [[nodiscard]] std::int64_t degree() const { return static_cast<std::int64_t>(field.degree()); }
  [[nodiscard]] Element bit(bool is_set) const { return {field, is_set ? 1U : 0U}; }
};

Element solve(const Operands& given) {
  if (const std::optional<Element> root = given.a.solve_quadratic()) return *root;
  throw std::invalid_argument("x^2 + x = A has no root, since A has trace 1");
}

// To the field below.
Element norm(const Operands& given) {
  return given.is_quadratic ? given.a * given.a.frobenius(given.degree() / 2)
                            : given.bit(!given.a.is_zero());
}

struct Operation {
  std::string_view name;
  std::string_view operands;  // a letter for each
  Element (*evaluate)(const Operands&);
};

constexpr std::array operations = {
    Operation{"add", "AB", [](const Operands& given) { return given.a + given.b(); }},
    Operation{"mul", "AB", [](const Operands& given) { return given.a * given.b(); }},
    Operation{"div", "AB", [](const Operands& given) { return given.a / given.b(); }},
    Operation{"inv", "A", [](const Operands& given) { return given.a.inverse(); }},
    Operation{"sqr", "A", [](const Operands& given) { return given.a.square(); }},
    Operation{"sqrt", "A", [](const Operands& given) { return given.a.sqrt(); }},
    Operation{"frob", "AK",
              [](const Operands& given) {
                return given.a.frobenius(decimal_modulo(given.words[1], given.degree()));
              }},
    Operation{"pow", "AE",
              [](const Operands& given) { return decimal_power(given.a, given.words[1]); }},
    Operation{"trace", "A", [](const Operands& given) { return given.bit(given.a.trace() != 0); }},
    Operation{"halftrace", "A", [](const Operands& given) { return given.a.half_trace(); }},
    Operation{"solve", "A", solve},
    Operation{"norm", "A", norm},
};

std::string usage(const Operation& operation) {
  std::string text(operation.name);
  for (const char letter : operation.operands) text += {' ', letter};
  return text;
}

// `words` is a name and its operands.
const Operation& find_operation(Words words) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  for (const Operation& operation : operations) {
    if (!std::ranges::equal(operation.name, words[0], {}, lower, lower)) continue;
    if (words.size() - 1 != operation.operands.size()) {
      throw UsageError("expected '" + usage(operation) + "', but found " +
                       std::to_string(words.size() - 1) +
                       (words.size() == 2 ? " operand" : " operands"));
    }
    return operation;
  }
  throw UsageError("unknown operation " + field::quote_excerpt(words[0]) + "; expected " +
                   eval_operations());
}

// Without leading zeros.
std::string answer_to(Words words, const Field& field, bool is_quadratic) {
  const Operation& operation = find_operation(words);
  const std::string digits = operation.evaluate({field, is_quadratic, words.subspan(1)}).to_hex();
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1));
}

void evaluate_lines(const Field& field, bool is_quadratic) {
  std::size_t failures = 0;
  for (LineReader line; line.next();) {
    std::string answer;
    const auto refuse = [&](const std::exception& error) {
      answer = "error: line " + std::to_string(line.number()) + ": " + error.what();
      ++failures;
    };
    try {
      const std::vector<std::string_view> words = line.words();
      if (words.empty()) continue;
      answer = answer_to(words, field, is_quadratic);
    } catch (const std::invalid_argument& error) {
      refuse(error);
    } catch (const Error& error) {
      refuse(error);
    }
    write_output(answer + "\n");
  }
  flush_output();
  if (failures > 0) {
    throw std::runtime_error(std::to_string(failures) + (failures == 1 ? " line" : " lines") +
                             " failed");
  }
}

}  // namespace

std::string eval_operations() {
  std::string text;
  for (const Operation& operation : operations) {
    text += (text.empty() ? "" : ", ") + usage(operation);
  }
  return text;
}

void run_eval(const EvalRequest& request) {
  const bool is_quadratic = request.field.options.quadratic != 0;
  if (request.operation.empty()) {
    evaluate_lines(make_field(request.field), is_quadratic);
    return;
  }
  const std::vector<std::string_view> words(request.operation.begin(), request.operation.end());
  find_operation(words);  // before init, which takes time
  write_output(answer_to(words, make_field(request.field), is_quadratic) + "\n");
}

}  // namespace gfjit::cli
