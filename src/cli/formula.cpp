// gfjit plan and gfjit eval with --formula: its dump, or its outputs for each row of operands.
#include <gfjit/formula.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands.hpp"
#include "cli/elements.hpp"
#include "cli/operations.hpp"
#include "cli/output.hpp"
#include "field/excerpt.hpp"

namespace gfjit::cli {
namespace {

// A bare "line 2" would pass for a line of standard input.
Formula make_formula(const Field& field, const FormulaRequest& request) try {
  return {field, request.text.value(), request.bits};
} catch (const Error& error) {
  if (!std::string_view(error.what()).starts_with("line ")) throw;
  throw std::invalid_argument(std::string("in the formula, ") + error.what());
}

class RowAnswer {
 public:
  // Both outlive it.
  RowAnswer(const Field& field, const Formula& formula, ElementForm form)
      : formula_(formula),
        form_(field, form),
        operands_(formula.inputs()),
        values_(operands_.size(), Element(field)),
        results_(formula.outputs().size(), Element(field)) {}

  void operator()(Reply& reply, Words row) {
    if (row.size() != operands_.size()) refuse_length(row.size());
    for (std::size_t i = 0; i < row.size(); ++i) values_[i] = read(operands_[i], row[i], row);
    formula_({results_.begin(), results_.end()}, {values_.begin(), values_.end()});
    for (const Element& result : results_)
      reply.text.append(reply.text.empty() ? "" : " ").append(form_.print(result));
    for (std::size_t i = 0; i < row.size() && !has_noted_; ++i) {
      reply.note = form_.note_on(row[i], form_.polynomial_in(row[i], row));
      has_noted_ = !reply.note.empty();
    }
  }

 private:
  [[noreturn]] void refuse_length(std::size_t given) const {
    constexpr std::size_t most_shown = 60;
    std::string names;
    for (const gfjit_operand& operand : operands_)
      names.append(names.empty() ? "" : " ").append(operand.name);
    throw UsageError("expected " + std::to_string(operands_.size()) +
                     (operands_.size() == 1 ? " operand" : " operands") +
                     (names.empty() ? "" : ", " + field::quote_excerpt(names, most_shown)) +
                     ", but found " + std::to_string(given));
  }

  [[nodiscard]] Element read(const gfjit_operand& operand, std::string_view text, Words row) const {
    const std::string_view other = form_.polynomial_in(text, row);
    const auto named = [&](const std::exception& error) {
      return std::invalid_argument("in " + field::quote_excerpt(operand.name) + ", " +
                                   error.what());
    };
    try {
      return operand.is_base != 0 ? form_.read_residue(text) : form_.read(text, other);
    } catch (const std::invalid_argument& error) {
      throw named(error);
    } catch (const Error& error) {
      throw named(error);
    }
  }

  const Formula& formula_;
  ElementText form_;
  std::vector<gfjit_operand> operands_;
  std::vector<Element> values_;
  std::vector<Element> results_;
  bool has_noted_ = false;
};

}  // namespace

void run_formula_plan(const PlanRequest& request) {
  const Field field = make_field(request.field);
  const std::string text = make_formula(field, request.formula).dump(request.format);
  write_output(text);
  if (!text.ends_with('\n')) write_output("\n");
}

void run_formula_eval(const EvalRequest& request) {
  const Field field = make_field(request.field);
  const Formula formula = make_formula(field, request.formula);
  const Answer answer = RowAnswer(field, formula, request.form);
  const std::vector<std::string_view> row(request.operation.begin(), request.operation.end());
  // No line could hold a row without operands, since a blank one is skipped.
  if (!row.empty() || formula.inputs().empty()) return write_answer(row, answer);
  answer_lines(answer, LineStart::operand);
}

}  // namespace gfjit::cli
