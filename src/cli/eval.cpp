// gfjit eval: field operations, from the command line or one a line from stdin.
#include <algorithm>
#include <array>
#include <cstdint>
#include <gfjit/element.hpp>
#include <string_view>

#include "cli/commands.hpp"
#include "cli/decimal.hpp"
#include "cli/elements.hpp"
#include "cli/operations.hpp"

namespace gfjit::cli {
namespace {

// An operation's operands, which it reads in order.
struct Operands {
  const Field& field;
  const ElementText& form;
  Words words;
  bool has_b;
  Element a = element(0);

  [[nodiscard]] std::string_view other(std::size_t i) const { return has_b ? words[1 - i] : ""; }
  [[nodiscard]] Element element(std::size_t i) const { return form.read(words[i], other(i)); }

  [[nodiscard]] Element b() const {
    try {
      return element(1);
    } catch (const Error& error) {
      throw std::invalid_argument(std::string("in B, ") + error.what());
    }
  }
  [[nodiscard]] std::int64_t degree() const { return static_cast<std::int64_t>(field.degree()); }
};

Element square_root(const Operands& given) {
  if (const std::optional<Element> root = given.a.checked_sqrt()) return *root;
  throw std::invalid_argument("A has no square root");
}

Element solve(const Operands& given) {
  if (const std::optional<Element> root = given.a.solve_quadratic()) return *root;
  throw std::invalid_argument("x^2 + x = A has no root, since A has trace 1");
}

// To the field below.
Element norm(const Operands& given) {
  return given.form.is_quadratic() ? given.a * given.a.frobenius(given.degree() / 2)
                                   : Element(given.field, given.a.norm());
}

Element trace(const Operands& given) { return {given.field, given.a.trace_residue()}; }

struct Operation {
  std::string_view usage;
  Element (*evaluate)(const Operands&);
};

constexpr std::array operations = {
    Operation{"add A B", [](const Operands& given) { return given.a + given.b(); }},
    Operation{"sub A B", [](const Operands& given) { return given.a - given.b(); }},
    Operation{"neg A", [](const Operands& given) { return -given.a; }},
    Operation{"mul A B", [](const Operands& given) { return given.a * given.b(); }},
    Operation{"div A B", [](const Operands& given) { return given.a / given.b(); }},
    Operation{"inv A", [](const Operands& given) { return given.a.inverse(); }},
    Operation{"sqr A", [](const Operands& given) { return given.a.square(); }},
    Operation{"sqrt A", square_root},
    Operation{"frob A K",
              [](const Operands& given) {
                return given.a.frobenius(decimal_modulo(given.words[1], given.degree()));
              }},
    Operation{"pow A E",
              [](const Operands& given) { return decimal_power(given.a, given.words[1]); }},
    Operation{"trace A", trace},
    Operation{"halftrace A", [](const Operands& given) { return given.a.half_trace(); }},
    Operation{"solve A", solve},
    Operation{"norm A", norm},
};

}  // namespace

std::string eval_operations() { return usages_of(operations); }

Answer field_answer(const Field& field, ElementForm element_form) {
  return [&field, form = ElementText(field, element_form), has_noted = false](Reply& reply,
                                                                              Words words) mutable {
    const Operation& operation = find_operation(operations, words);
    const Operands given{field, form, words.subspan(1), operation.usage.ends_with('B')};
    const Element result = operation.evaluate(given);
    // These lie in the prime field.
    const bool is_number =
        operation.evaluate == trace || (operation.evaluate == norm && !form.is_quadratic());
    reply.text = is_number ? std::to_string(*result.data()) : form.print(result);
    for (std::size_t i = 0; i < given.words.size() && !has_noted; ++i) {
      reply.note = form.note_on(given.words[i], given.other(i));
      has_noted = !reply.note.empty();
    }
  };
}

void run_eval(const EvalRequest& request) {
  const std::vector<std::string_view> given(request.operation.begin(), request.operation.end());
  if (!given.empty()) find_operation(operations, given);  // before init, which takes time
  const Field field = make_field(request.field);
  write_answers(given, field_answer(field, request.form));
}

}  // namespace gfjit::cli
