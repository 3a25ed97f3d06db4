#include "runtime/report/report.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <stdexcept>

namespace gfjit::runtime {
namespace {

using field::Formula;
using profile::Json;
using profile::rounded;

std::string memory_of(const Report& report) {
  const field::PageKind kind = report.pages.kind();
  const std::size_t others = report.table_bytes - report.inversion.tables.size();
  const std::string tables = size_of(report.table_bytes) + " of tables" +
                             (others > 0 ? " (" + size_of(others) + " for other operations)" : "");
  if (report.pages.is_in_heap()) return tables + ", on the heap";
  if (report.pages.bytes().empty()) return tables + ", among the code's constants";
  return fmt::format("{}, mapped as {} of {}{} pages", tables, size_of(report.pages.mapped_bytes()),
                     field::name_of(kind), kind == field::PageKind::transparent ? " huge" : "");
}

std::string step_rows(const Report& report) {
  const bool has_times = std::ranges::any_of(report.steps, [](auto& step) { return !!step.ns; });
  std::string text = has_times ? fmt::format("  {:<44}{:<16}{:>8}\n", "step", "method", "ns") : "";
  for (const Report::Step& step : report.steps) {
    text += step.ns ? fmt::format("  {:<44}{:<16}{:>8.1f}\n", step.equation, step.method, *step.ns)
                    : "  " + step.equation + "\n";
  }
  return text;
}

std::string text_of(const Report& report) {
  const Request& request = report.request;
  std::string text =
      fmt::format("Inversion in {}\n\n{}\n{}\n", report.title, report.legend, step_rows(report));
  const auto fact = [&](std::string_view name, const auto& value) {
    text += fmt::format("{:<15}{}\n", name, value);
  };
  fact("time", times_of(report));
  fact("search", report.optimal ? "complete: this is the cheapest chain, or a plan that beat it"
                                : "not complete: a cheaper chain may exist");
  if (!report.best_chain.empty()) fact("best chain", report.best_chain);
  fact("constant time", report.is_constant_time ? "yes"
                        : request.is_for_curve
                            ? "yes for calls on keys; no for operations on elements"
                            : "no: its timing can leak an element");
  fact("target", jit::name_of(request.target.isa));
  if (request.target.isa != jit::Isa::portable) {
    fact("tuning detail", report.arithmetic);
    fact("code", fmt::format("{}, and {} of constants", size_of(report.inversion.size.instructions),
                             size_of(report.inversion.size.constants)));
    fact("other code",
         size_of(report.code_bytes - report.inversion.size.bytes()) + ", for the other operations");
  }
  fact("stack", "up to " + size_of(report.stack_bytes));
  fact("budget", size_of(request.budget_bytes));
  if (request.price_ns_per_kib > 0)
    fact("price", fmt::format("each KiB of tables must save {} ns", request.price_ns_per_kib));
  fact("tables", report.tables.empty() ? "none" : report.tables);
  if (report.table_bytes > 0) fact("memory", memory_of(report));
  for (const Report::Operation& operation : report.operations) {
    if (operation.is_tuned)
      fact("operation",
           operation.name + ": " + operation.method +
               (operation.table_bytes > 0 ? ", " + size_of(operation.table_bytes) : ""));
  }
  fact("effort", std::string(name_of(report.effort)) + " (how much was timed)");
  fact("init",
       fmt::format("{:.1f} ms{}", report.init_ms,
                   report.outcome.state == GFJIT_PROFILE_USED ? ", from a saved profile" : ""));
  if (!report.outcome.reason.empty()) fact("note", report.outcome.reason);
  for (const std::string& note : report.notes) fact("note", note);
  if (!report.notes.empty())
    fact("", "(a note is not an error: it says why something else was used)");
  return text + report.appendix;
}

std::string json_of(const Report& report) {
  const Request& request = report.request;
  std::vector<Json> steps;
  for (const Report::Step& step : report.steps) {
    if (!step.json.is_null()) steps.push_back(step.json);
  }
  const auto operation_json = [](const Report::Operation& operation) {
    return Json::object({{"name", operation.name},
                         {"named", operation.is_named},
                         {"method", operation.method},
                         {"table_bytes", operation.table_bytes}});
  };
  Json json = report.json;
  for (const auto& [key, value] : std::initializer_list<std::pair<const char*, Json>>{
           {"cpu", jit::cpu_model()},
           {"isa", jit::name_of(request.target.isa)},
           {"constant_time", report.is_constant_time},
           {"algorithm", report.algorithm},
           {"optimal", report.optimal},
           {"effort", name_of(report.effort)},
           {"budget_bytes", request.requested_budget},
           {"price_ns_per_kib", request.price_ns_per_kib},
           {"table_bytes", report.table_bytes},
           {"mapped_bytes", report.pages.mapped_bytes()},
           {"pages", field::name_of(report.pages.kind())},
           {"code_bytes", report.inversion.size.instructions},
           {"constant_bytes", report.inversion.size.constants},
           {"other_code_bytes", report.code_bytes - report.inversion.size.bytes()},
           {"stack_bytes", report.stack_bytes},
           {"arithmetic", report.arithmetic},
           {"steps", Json::array(steps)},
           {"operations", Json::array(report.operations, operation_json)},
           {"predicted_ns", rounded(report.predicted_ns)},
           {"measured_ns", report.measured_ns ? rounded(*report.measured_ns) : Json()},
           {"init_ms", rounded(report.init_ms)},
           {"profile", name_of(report.outcome.state)},
           {"profile_reason", report.outcome.reason},
           {"notes", Json::array(report.notes)}})
    json.add(key, value);
  return json.pretty();
}

std::string edge_label(const Formula& formula, const Formula::Operation& operation) {
  switch (operation.kind) {
    case Formula::Kind::square:
      return fmt::format("{} squaring{}", operation.count, operation.count == 1 ? "" : "s");
    case Formula::Kind::map:
      return std::string(field::name_of(formula.tables()[operation.table].layout.method));
    case Formula::Kind::conjugate:
      return fmt::format("^(p^{})", operation.count);
    case Formula::Kind::reverse:
      return "reversed";
    case Formula::Kind::add:
      return "sum";
    case Formula::Kind::multiply_bytes:
      return "product of bytes";
    case Formula::Kind::mix_bytes:
      return "matrix of bytes";
    case Formula::Kind::invert_modulo:
      return "division steps";
    case Formula::Kind::subtract:
      return "difference";
    default:
      return "inverse";
  }
}

// A product shows the time of the step that it is named after.
std::string graph_of(const Report& report) {
  constexpr std::size_t longest_title = 100;
  const Formula& formula = *report.graphed;
  std::string text = fmt::format(
      "digraph inversion {{\n  labelloc=t;\n  label=\"Inversion in {}{} on {}\\n{}\\ntables: "
      "{}\\n{}"
      "Boxes are products. A dashed factor is ready early.\";\n  node [shape=plaintext];\n",
      report.title.substr(0, longest_title), report.title.size() > longest_title ? "..." : "",
      jit::name_of(report.request.target.isa), times_of(report),
      report.tables.empty() ? "none" : report.tables, with_line_ends(report.legend, "\\n"));
  const auto& operations = formula.operations();
  for (Formula::Ref ref = 0; ref < formula.parts(); ++ref)
    text += fmt::format("  t{} [label=\"a{}\"];\n", ref,
                        formula.parts() > 1 ? std::to_string(ref) : "");
  for (Formula::Ref ref = formula.parts(); ref < operations.size(); ++ref) {
    const Formula::Operation& operation = operations[ref];
    if (operation.kind == Formula::Kind::constant) {
      text += fmt::format("  t{} [label=\"a constant\"];\n", ref);
      continue;
    }
    if (operation.kind != Formula::Kind::multiply) {
      text += fmt::format("  t{} [label=\"{}\"];\n", ref, operation.label);
      operation.for_each_operand([&](Formula::Ref operand) {
        text += fmt::format("  t{} -> t{} [label=\" {}\"];\n", operand, ref,
                            edge_label(formula, operation));
      });
      continue;
    }
    const auto step = std::ranges::find_if(report.steps, [&](const Report::Step& made) {
      return made.equation.starts_with(operation.label + " = ");
    });
    text += fmt::format(
        "  t{0} [shape=box, style=rounded, label=\"{1}{2}\"];\n  t{3} -> t{0};\n  t{4} -> t{0} "
        "[style=dashed];\n",
        ref, operation.label,
        step == report.steps.end() || !step->ns ? "" : fmt::format("\\n{:.1f} ns", *step->ns),
        operation.a, operation.b);
  }
  return text + "}\n";
}

std::string assembly_of(const Report& report) {
  std::string text =
      "; " + with_line_ends(text_of(report), "\n; ") + "\n" + report.inversion.listing();
  for (const jit::Kernel* kernel : report.listed)
    text += "\n; " + kernel->name + "\n" + kernel->listing();
  return text;
}

}  // namespace

std::string render(const Report& report, std::uint32_t format) {
  switch (format) {
    case GFJIT_FORMAT_TEXT:
      return text_of(report);
    case GFJIT_FORMAT_JSON:
      return json_of(report);
    case GFJIT_FORMAT_DOT:
      return graph_of(report);
    case GFJIT_FORMAT_ASM:
      return assembly_of(report);
    case GFJIT_FORMAT_MEASUREMENTS:
      return report.measurements;
    default:
      throw std::invalid_argument("there is no format " + std::to_string(format));
  }
}

std::string with_line_ends(const std::string& text, const char* line_end) {
  std::string lines;
  for (const char c : text) lines += c == '\n' ? line_end : std::string(1, c);
  return lines;
}

std::string size_of(std::uint64_t bytes) {
  for (const auto& [unit, name] : {std::pair(1U << 20, "MiB"), {1U << 10, "KiB"}}) {
    if (bytes >= unit && bytes % unit == 0) return fmt::format("{} {}", bytes / unit, name);
  }
  return bytes < 1024 ? fmt::format("{} bytes", bytes)
                      : fmt::format("{:.1f} KiB", static_cast<double>(bytes) / 1024);
}

std::string times_of(const Report& report) {
  return fmt::format(
      "{:.1f} ns predicted, {}", report.predicted_ns,
      report.measured_ns ? fmt::format("{:.1f} ns measured", *report.measured_ns) : "not measured");
}

}  // namespace gfjit::runtime
