// The dumps of a caller's formula. Its names are identifiers, so they need no quoting.
#include <spdlog/fmt/fmt.h>

#include <stdexcept>

#include "field/conversions.hpp"
#include "runtime/extend/user_formula.hpp"

namespace gfjit::runtime {
namespace {

using field::ArrayFormula;
using profile::Json;

std::string_view keyword_of(const ArrayFormula::Operand& operand) {
  return field::operand_keywords.at(operand.kind);
}

class FormulaReport {
 public:
  explicit FormulaReport(const UserFormula& user)
      : user_(user),
        compiled_(user.compiled),
        formula_(compiled_.formula),
        schedule_(compiled_.in_lanes ? *compiled_.in_lanes : compiled_.by_rows) {}

  [[nodiscard]] std::string text() const {
    std::string text =
        fmt::format("A {} in {}, on {}-bit integers\n\n", formula_.is_matrix ? "matrix" : "formula",
                    user_.field.planner->title(), 8 * compiled_.digit_bytes);
    for (const auto* operands : {&formula_.inputs, &formula_.outputs}) {
      for (const ArrayFormula::Operand& operand : *operands)
        text += fmt::format("  {} {}{}\n", keyword_of(operand), operand.is_base ? "base " : "",
                            operand.name);
    }
    for (const Part& part : parts()) {
      text += "\n  " + part.method + ":\n";
      for (const std::string& equation : part.equations) text += "    " + equation + "\n";
    }
    text += "\n";
    const auto fact = [&](std::string_view name, const auto& value) {
      text += fmt::format("{:<15}{}\n", name, value);
    };
    fact("target", jit::name_of(user_.target.isa));
    fact("rows at once", compiled_.group);
    if (schedule_.block_rows < most_shown_block)
      fact("block", fmt::format("{} rows", schedule_.block_rows));
    fact("constant time", user_.is_constant_time()
                              ? "yes"
                              : "no: it calls a kernel of the field that can leak an element");
    fact("code", fmt::format("{}, and {} of constants", size_of(user_.code.size().instructions),
                             size_of(constant_bytes())));
    for (const std::string& note : compiled_.notes) fact("note", note);
    return text;
  }

  [[nodiscard]] std::string json() const {
    const auto operand_json = [](const ArrayFormula::Operand& operand) {
      return Json::object(
          {{"name", operand.name}, {"kind", keyword_of(operand)}, {"base", operand.is_base}});
    };
    const auto part_json = [](const Part& part) {
      return Json::object({{"method", part.method}, {"operations", Json::array(part.equations)}});
    };
    return Json::object({{"field", user_.field.planner->name()},
                         {"bits", 8 * compiled_.digit_bytes},
                         {"isa", jit::name_of(user_.target.isa)},
                         {"constant_time", user_.is_constant_time()},
                         {"lanes", compiled_.group},
                         {"inputs", Json::array(formula_.inputs, operand_json)},
                         {"outputs", Json::array(formula_.outputs, operand_json)},
                         {"steps", Json::array(parts(), part_json)},
                         {"code_bytes", user_.code.size().instructions},
                         {"constant_bytes", constant_bytes()},
                         {"notes", Json::array(compiled_.notes)}})
        .pretty();
  }

  [[nodiscard]] std::string graph() const {
    std::string text = "digraph formula {\n  node [shape=box, style=rounded];\n";
    const auto add_edge = [&](ArrayFormula::Ref from, const std::string& to) {
      if (formula_.nodes[from].kind != ArrayFormula::Kind::constant)
        text += fmt::format("  n{} -> {};\n", from, to);
    };
    for (const ArrayFormula::Operand& input : formula_.inputs)
      text += fmt::format("  n{} [shape=plaintext, label=\"{} {}\"];\n", input.value,
                          keyword_of(input), input.name);
    for (const auto* steps : {&schedule_.once, &schedule_.steps}) {
      for (const ArrayStep& step : *steps) {
        for (const ArrayFormula::Ref ref : step.nodes) {
          if (formula_.nodes[ref].is_leaf()) continue;
          text += fmt::format("  n{} [label=\"{}\"];\n", ref, equation_of(ref));
          formula_.nodes[ref].for_each_operand(
              [&](ArrayFormula::Ref operand) { add_edge(operand, fmt::format("n{}", ref)); });
        }
      }
    }
    for (std::size_t i = 0; const ArrayFormula::Operand& output : formula_.outputs) {
      text += fmt::format("  o{} [shape=plaintext, label=\"{}\"];\n", i, equation_of(output));
      add_edge(output.value, fmt::format("o{}", i++));
    }
    return text + "}\n";
  }

  [[nodiscard]] std::string assembly() const {
    std::string listed = "; " + with_line_ends(text(), "\n; ") + "\n";
    for (const jit::Kernel& kernel : user_.code.kernels()) {
      if (!kernel.name.empty() && user_.target.isa != jit::Isa::portable)
        listed += "\n; " + kernel.name + "\n" + kernel.listing();
    }
    return listed;
  }

 private:
  static constexpr std::size_t most_shown_block = 1 << 20;

  // Steps in a row that go the same way.
  struct Part {
    std::string method;
    std::vector<std::string> equations = {};
  };

  [[nodiscard]] std::size_t constant_bytes() const {
    return user_.code.size().constants + formula_.constants.size() * sizeof(std::uint64_t);
  }

  // No name of a user's has a percent sign.
  [[nodiscard]] std::string name_of(ArrayFormula::Ref ref) const {
    const ArrayFormula::Node& node = formula_.nodes[ref];
    if (node.kind == ArrayFormula::Kind::input) return formula_.inputs[node.number].name;
    if (node.kind != ArrayFormula::Kind::constant) return fmt::format("%{}", ref);
    const std::span element = formula_.constant(ref);
    const Arithmetic& field = compiled_.arithmetic;
    const bool is_short = field::mask_unless_zero(element.data() + 1, element.size() - 1) == 0;
    if (is_short && (element[0] < 2 || !field.is_binary())) return std::to_string(element[0]);
    if (!field.is_binary()) return fmt::format("[{}]", fmt::join(element, ", "));
    std::string digits(2 * field.shape.bytes(), '0');
    field::to_hex(digits, element.data(), field.shape);
    return "0x" + digits.substr(digits.find_first_not_of('0'));
  }

  [[nodiscard]] std::string equation_of(ArrayFormula::Ref ref) const {
    using Kind = ArrayFormula::Kind;
    const ArrayFormula::Node& node = formula_.nodes[ref];
    const std::string a = name_of(node.a);
    if (node.kind == Kind::invert) return fmt::format("%{} = 1 / {}", ref, a);
    if (node.kind == Kind::frobenius) return fmt::format("%{} = frob({}, {})", ref, a, node.number);
    const char sign = node.kind == Kind::add ? '+' : node.kind == Kind::subtract ? '-' : '*';
    return fmt::format("%{} = {} {} {}", ref, a, sign, name_of(node.b));
  }
  [[nodiscard]] std::string equation_of(const ArrayFormula::Operand& output) const {
    return output.name + (output.is_array() ? " = " : " += ") + name_of(output.value);
  }

  [[nodiscard]] const char* method_of(const ArrayStep& step) const {
    if (step.kind == ArrayStep::Kind::invert) return "by Montgomery's trick";
    if (step.kind != ArrayStep::Kind::segment) return "by the field's kernels";
    return compiled_.in_lanes ? "one pass, in lanes" : "one pass, a row at a time";
  }

  [[nodiscard]] std::vector<Part> parts() const {
    std::vector<Part> all;
    const auto add = [&](const ArrayStep& step, const char* method) {
      if (all.empty() || all.back().method != method || step.kind == ArrayStep::Kind::segment)
        all.push_back({method});
      for (const ArrayFormula::Ref ref : step.nodes) {
        if (!formula_.nodes[ref].is_leaf()) all.back().equations.push_back(equation_of(ref));
      }
      for (const ArrayPlace& place : step.writes) {
        if (place.entry < formula_.outputs.size())
          all.back().equations.push_back(equation_of(formula_.outputs[place.entry]));
      }
    };
    for (const ArrayStep& step : schedule_.once) add(step, "once for each call");
    for (const ArrayStep& step : schedule_.steps) add(step, method_of(step));
    return all;
  }

  const UserFormula& user_;
  const CompiledFormula& compiled_;
  const ArrayFormula& formula_;
  const Schedule& schedule_;  // that of long arrays
};

}  // namespace

std::string UserFormula::render(std::uint32_t format) const {
  const FormulaReport report(*this);
  switch (format) {
    case GFJIT_FORMAT_TEXT:
      return report.text();
    case GFJIT_FORMAT_JSON:
      return report.json();
    case GFJIT_FORMAT_DOT:
      return report.graph();
    case GFJIT_FORMAT_ASM:
      return report.assembly();
    case GFJIT_FORMAT_MEASUREMENTS:
      throw std::invalid_argument("a formula has no measurements, since nothing is timed for it");
    default:
      throw std::invalid_argument("there is no format " + std::to_string(format));
  }
}

}  // namespace gfjit::runtime
