// A formula as a C function, with a statement for each operation.
#include <algorithm>
#include <cctype>
#include <set>
#include <vector>

#include "export/c/arithmetic.hpp"
#include "export/c/locals.hpp"
#include "field/source_text.hpp"

namespace gfjit::exporting {
namespace {

using field::Formula;

// A planner calls the values of a chain b6, n64 or b2[6]. Other labels are expressions.
std::string variable_for(std::string label) {
  if (label.ends_with(']')) label.pop_back();
  std::ranges::replace(label, '[', '_');
  const bool is_name = label.size() > 1 &&
                       std::isalpha(static_cast<unsigned char>(label[0])) != 0 &&
                       label.find_first_not_of("0123456789_", 1) == std::string::npos;
  return is_name ? label : "";
}

class FunctionPrinter {
 public:
  FunctionPrinter(CArithmetic& arithmetic, const Formula& formula)
      : arithmetic_(arithmetic),
        formula_(formula),
        operations_(formula.operations()),
        results_(formula.results()),
        names_(operations_.size()),
        last_uses_(operations_.size()) {
    for (const Formula::Ref result : results_) last_uses_[result] = operations_.size();
    for (Formula::Ref ref = operations_.size(); ref-- > 0;) {
      if (last_uses_[ref] == 0) continue;
      operations_[ref].for_each_operand(
          [&](Formula::Ref operand) { last_uses_[operand] = std::max(last_uses_[operand], ref); });
    }
  }

  std::string body() {
    for (Formula::Ref ref = 0; ref < operations_.size(); ++ref) {
      if (last_uses_[ref] != 0) print(ref);
    }
    // No part of the result is stored until the operands have been read.
    for (std::size_t i = 0; i < results_.size() && names_[results_[i]] != "out"; ++i)
      statements_ += "  memmove(" + part("out", i) + ", " + names_[results_[i]] + ", " +
                     std::to_string(arithmetic_.words) + " * sizeof *out);\n";
    return constants_ + locals_.declarations(std::to_string(arithmetic_.words), 2) + statements_;
  }

 private:
  [[nodiscard]] std::string part(const std::string& element, std::size_t index) const {
    return index == 0 ? element : element + " + " + std::to_string(index * arithmetic_.words);
  }

  [[nodiscard]] const std::string& meaning(Formula::Ref ref) const {
    return operations_[ref].label.empty() ? names_[ref] : operations_[ref].label;
  }

  void print(Formula::Ref ref) {
    const Formula::Operation& operation = operations_[ref];
    std::string& name = names_[ref];
    if (operation.kind == Formula::Kind::input) {
      name = part(ref < formula_.parts() ? "a" : "b", ref % formula_.parts());
      return;
    }
    if (operation.kind == Formula::Kind::constant) {
      name = "constant" + std::to_string(ref);
      constants_ +=
          "  static const uint64_t " + name + "[" + std::to_string(arithmetic_.words) +
          "] = " + in_braces(operation.constant.to_words(static_cast<int>(arithmetic_.words))) +
          ";\n";
      return;
    }
    std::string operands;
    operation.for_each_operand([&](Formula::Ref operand) {
      operands += ", " + names_[operand];
      if (last_uses_[operand] == ref) locals_.release(names_[operand]);
    });
    const std::string own = variable_for(operation.label);
    name = results_ == std::vector{ref} ? "out" : locals_.take(own);
    const CArithmetic::Call call = arithmetic_.call_for(formula_, operation);
    std::string line = "  " + call.function + "(" + name + operands +
                       (call.count == 0 ? "" : ", " + std::to_string(call.count)) + ");";
    if (std::string comment = operation.label; !comment.empty()) {
      if (operation.kind == Formula::Kind::multiply && comment.find('*') == std::string::npos)
        comment += " = " + meaning(operation.a) + " * " + meaning(operation.b);
      constexpr std::size_t comment_column = 48;
      line.resize(std::max(line.size(), comment_column), ' ');
      line += " /* " + field::comment_text(comment) + " */";
    }
    statements_ += line + "\n";
  }

  CArithmetic& arithmetic_;
  const Formula& formula_;
  const std::vector<Formula::Operation>& operations_;
  std::vector<Formula::Ref> results_;
  std::vector<std::string> names_;
  std::vector<Formula::Ref> last_uses_;  // 0 if there is none
  Locals locals_;
  std::string constants_;
  std::string statements_;
};

}  // namespace

std::string define_formula(CArithmetic& arithmetic, const std::string& key, const Formula& formula,
                           const std::string& comment) {
  const std::vector<Formula::Operation>& operations = formula.operations();
  if (formula.parts() == 1 && operations.size() == formula.operands() + 1 &&
      operations.back().label.empty()) {
    const CArithmetic::Call call = arithmetic.call_for(formula, operations.back());
    if (call.count == 0) return call.function;
  }
  return arithmetic.source.define(key, [&](const std::string& self) {
    return "\n" + comment + "static void " + self + "(uint64_t *out, const uint64_t *a" +
           (formula.operands() == 2 ? ", const uint64_t *b" : "") + ") {\n" +
           FunctionPrinter(arithmetic, formula).body() + "}\n";
  });
}

}  // namespace gfjit::exporting
