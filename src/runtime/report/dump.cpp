#include "runtime/report/dump.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

#include "field/names/modulus.hpp"
#include "profile/stored/json.hpp"

namespace gfjit::runtime {
namespace {

using field::Formula;
using profile::Json;
using profile::rounded;

std::string tables_of(const CompiledField& compiled) {
  const field::TablePages& pages = compiled.operations.pages();
  const std::size_t bytes = compiled.operations.table_bytes();
  if (bytes == 0) return "none";
  const Plan& plan = compiled.decision.plan;
  const bool has_others = plan.formula.table_bytes() < bytes;
  const std::string own =
      plan.formula.tables().empty() ? "" : plan.describe_tables() + (has_others ? ", and " : "");
  return fmt::format(
      "{}{}, {} in all, mapped as {} of {} pages", own,
      has_others ? (compiled.request.settings.is_for_curve ? "those of the curve"
                                                           : "those of the named operations")
                 : "",
      size_of(bytes), size_of(pages.mapped_bytes()), field::name_of(pages.kind()));
}

// With its constants.
std::size_t other_code_bytes(const CompiledField& compiled) {
  const jit::CodeBundle& all = compiled.operations.code();
  const jit::Kernel& inverter = compiled.operations.inverter();
  return compiled.guest.code_bytes + all.instruction_bytes() + all.constant_bytes() -
         inverter.instruction_bytes() - inverter.constant_bytes();
}

// What the names in the steps mean.
std::string key_of(const CompiledField& compiled) {
  const Plan& plan = compiled.decision.plan;
  const bool is_mirror = compiled.request.problem.is_mirror;
  std::string key;
  if (compiled.request.settings.is_quadratic)
    key += fmt::format("x = the element's norm in GF(2^{}), ", compiled.request.field.degree());
  if (is_mirror) key += "y = x reversed, modulo the reversed modulus, ";
  const char input = is_mirror ? 'y' : 'x';
  if (plan.algorithm() == "chain") return key + fmt::format("bk = {}^(2^k - 1)", input);
  key += fmt::format("nd = the norm of {0} in GF(2^d), cd = nd / {0}", input);
  return plan.final_squaring_ns > 0 ? key + ", bk = the last norm^(2^k - 1)" : key;
}

std::string extension_of(const CompiledField& compiled) {
  return compiled.request.settings.is_quadratic ? ", extended by u^2 + u + 1" : "";
}

std::string step_rows(const CompiledField& compiled) {
  const Plan& plan = compiled.decision.plan;
  std::string text = fmt::format("  {:<44}{:<12}{:>10}\n", "step", "method", "ns");
  double sum = 0;
  const auto row = [&](std::string_view step, std::string_view method, double ns) {
    text += fmt::format("  {:<44}{:<12}{:>10.1f}\n", step, method, ns);
    sum += ns;
  };
  const auto after_chain = std::ranges::find_if(plan.steps, [](const PlanStep& step) {
    return step.op == "multiply" || step.op == "mirror";
  });
  for (const PlanStep& step : std::span(plan.steps.begin(), after_chain))
    row(step.equation, step.method, step.ns);
  if (plan.final_squaring_ns > 0)
    row("1/b1 = the last b, squared", "squarings", plan.final_squaring_ns);
  for (const PlanStep& step : std::span(after_chain, plan.steps.end()))
    row(step.equation, step.method, step.ns);
  if (const double difference = plan.predicted_ns - sum; std::abs(difference) >= 0.05)
    row(difference < 0 ? "saved where steps overlap" : "waiting for a factor to be prepared", "",
        difference);
  if (compiled.request.settings.is_quadratic) {
    row("the extension's norm, and two products", "product",
        compiled.predicted_ns() - plan.predicted_ns - compiled.decision.profile.overhead);
  }
  row("call, load and store", "", compiled.decision.profile.overhead);
  return text;
}

Json step_json(const PlanStep& step) {
  Json json = Json::object({{"op", step.op}});
  for (const auto& [name, number] : step.numbers) json.add(name, number);
  json.add("method", step.method);
  json.add("predicted_ns", rounded(step.ns));
  return json;
}

Json table_json(const Formula::Table& table) {
  const field::MapLayout& layout = table.layout;
  Json json = Json::object({{"method", field::name_of(layout.method)},
                            {"chunks", layout.chunks()},
                            {"bytes", layout.bytes()}});
  if (table.map.columns.empty()) json.add("shift", table.map.power);
  if (layout.block_bits > 0) json.add("block_bits", layout.block_bits);
  return json;
}

std::string edge_label(const Formula& formula, const Formula::Operation& operation) {
  if (operation.kind == Formula::Kind::square)
    return fmt::format("{} squaring{}", operation.count, operation.count == 1 ? "" : "s");
  if (operation.kind == Formula::Kind::map)
    return std::string(field::name_of(formula.tables()[operation.table].layout.method));
  if (operation.kind == Formula::Kind::conjugate) return fmt::format("^(p^{})", operation.count);
  return operation.kind == Formula::Kind::reverse ? "reversed" : "inverse";
}

}  // namespace

std::string size_of(std::uint64_t bytes) {
  for (const auto& [unit, name] : {std::pair(1U << 20, "MiB"), {1U << 10, "KiB"}}) {
    if (bytes >= unit && bytes % unit == 0) return fmt::format("{} {}", bytes / unit, name);
  }
  return fmt::format("{} bytes", bytes);
}

std::string times_of(double predicted_ns, std::optional<double> measured_ns) {
  return fmt::format(
      "{:.1f} ns predicted, {}", predicted_ns,
      measured_ns ? fmt::format("{:.1f} ns measured", *measured_ns) : "not measured");
}

std::string times_of(const CompiledField& compiled) {
  return times_of(compiled.predicted_ns(), compiled.decision.measured_ns);
}

std::string init_of(double init_ms, const ProfileOutcome& recall) {
  return fmt::format("{:.1f} ms{}", init_ms,
                     recall.state == GFJIT_PROFILE_USED ? ", from a saved profile" : "");
}

std::string commented(const std::string& text) {
  std::string lines = "; ";
  for (const char c : text) lines += c == '\n' ? "\n; " : std::string(1, c);
  return lines + "\n";
}

std::string dump_text(const CompiledField& compiled) {
  const Plan& plan = compiled.decision.plan;
  std::string text = fmt::format("Inversion in GF(2^{}) modulo {}{}\nwhere {}\n\n{}\n",
                                 compiled.request.field.degree(),
                                 field::spelling_of(compiled.request.field.modulus()),
                                 extension_of(compiled), key_of(compiled), step_rows(compiled));
  const auto fact = [&](std::string_view name, const auto& value) {
    text += fmt::format("{:<15}{}\n", name, value);
  };
  fact("time", times_of(compiled));
  fact("search",
       compiled.decision.optimal ? "proved optimal under the cost model" : "not proved optimal");
  const char* const leaks =
      compiled.request.settings.is_for_curve ? "no, for elements of the field" : "no";
  fact("constant time", compiled.operations.is_constant_time() ? "yes" : leaks);
  fact("target", jit::name_of(compiled.request.problem.target.isa));
  if (compiled.request.problem.target.isa != jit::Isa::portable) {
    fact("arithmetic", plan.recipe.variant.describe());
    fact("code", fmt::format("{}, and {} of constants",
                             size_of(compiled.operations.inverter().instruction_bytes()),
                             size_of(compiled.operations.inverter().constant_bytes())));
    fact("other code", size_of(other_code_bytes(compiled)));
  }
  fact("stack",
       "up to " + size_of(jit::kernel_stack_bytes(compiled.target(), compiled.operations.code())));
  fact("budget", size_of(compiled.request.settings.budget_bytes));
  if (const double price = compiled.request.problem.price_ns_per_kib; price > 0)
    fact("price", fmt::format("{} ns for each KiB", price));
  fact("tables", tables_of(compiled));
  for (const std::string& line : operation_lines(compiled)) fact("tuned", line);
  fact("effort", name_of(compiled.decision.profile.effort));
  fact("init", init_of(compiled.init_ms, compiled.recall));
  if (!compiled.recall.reason.empty()) fact("note", compiled.recall.reason);
  for (const std::string& note : compiled.decision.notes) fact("note", note);
  return text + compiled.guest.text;
}

std::string dump_json(const CompiledField& compiled) {
  const Request& request = compiled.request;
  const Decision& decision = compiled.decision;
  const Plan& plan = decision.plan;
  const jit::Isa isa = request.problem.target.isa;
  Json json = Json::object(
      {{"modulus", Json::array(request.field.modulus().exponents())},
       {"quadratic", request.settings.is_quadratic},
       {"cpu", jit::cpu_model()},
       {"isa", jit::name_of(isa)},
       {"constant_time", compiled.operations.is_constant_time()},
       {"algorithm", plan.algorithm()},
       {"optimal", decision.optimal},
       {"effort", name_of(decision.profile.effort)},
       {"budget_bytes", request.settings.requested_budget},
       {"price_ns_per_kib", request.problem.price_ns_per_kib},
       {"table_bytes", compiled.operations.table_bytes()},
       {"mapped_bytes", compiled.operations.pages().mapped_bytes()},
       {"pages", field::name_of(compiled.operations.pages().kind())},
       {"code_bytes", compiled.operations.inverter().instruction_bytes()},
       {"constant_bytes", compiled.operations.inverter().constant_bytes()},
       {"other_code_bytes", other_code_bytes(compiled)},
       {"stack_bytes", jit::kernel_stack_bytes(compiled.target(), compiled.operations.code())},
       {"arithmetic", isa == jit::Isa::portable ? "portable" : plan.recipe.variant.describe()},
       {"steps", Json::array(plan.steps, step_json)},
       {"tables", Json::array(plan.formula.tables(), table_json)},
       {"operations", operation_list(compiled)},
       {"final_squaring_ns", rounded(plan.final_squaring_ns)},
       {"predicted_ns", rounded(compiled.predicted_ns())},
       {"measured_ns", decision.measured_ns ? rounded(*decision.measured_ns) : Json()},
       {"init_ms", rounded(compiled.init_ms)},
       {"profile", name_of(compiled.recall.state)},
       {"profile_reason", compiled.recall.reason},
       {"notes", Json::array(decision.notes)}});
  if (!compiled.guest.json.is_null()) json.add("curve", compiled.guest.json);
  return json.pretty();
}

std::string dump_dot(const CompiledField& compiled) {
  const Plan& plan = compiled.decision.plan;
  const std::string modulus = field::spelling_of(compiled.request.field.modulus());
  return graph_of(
      plan.formula,
      fmt::format("Inversion in GF(2^{}) modulo {}{} on {}\\n{}\\ntables: {}\\n{}\\nboxes are "
                  "products, with their steps' costs; a dashed factor is ready early",
                  compiled.request.field.degree(),
                  modulus.size() <= 60 ? modulus : modulus.substr(0, 57) + "...",
                  extension_of(compiled), jit::name_of(compiled.request.problem.target.isa),
                  times_of(compiled), tables_of(compiled), key_of(compiled)),
      plan.steps);
}

std::string graph_of(const Formula& formula, const std::string& title,
                     std::span<const PlanStep> steps) {
  std::string text = fmt::format(
      "digraph inversion {{\n  labelloc=t;\n  label=\"{}\";\n  node [shape=plaintext];\n  t0 "
      "[label=\"x\"];\n",
      title);
  const auto& operations = formula.operations();
  for (Formula::Ref ref = 1; ref < operations.size(); ++ref) {
    const Formula::Operation& operation = operations[ref];
    if (operation.kind == Formula::Kind::constant) {
      text += fmt::format("  t{} [label=\"a constant\"];\n", ref);
      continue;
    }
    if (operation.kind != Formula::Kind::multiply) {
      text += fmt::format("  t{0} [label=\"{1}\"];\n  t{2} -> t{0} [label=\" {3}\"];\n", ref,
                          operation.label, operation.a, edge_label(formula, operation));
      continue;
    }
    const auto step = std::ranges::find_if(steps, [&](const PlanStep& made) {
      return made.equation.starts_with(operation.label + " = ");
    });
    text += fmt::format(
        "  t{0} [shape=box, style=rounded, label=\"{1}{2}\"];\n  t{3} -> t{0};\n  t{4} -> t{0} "
        "[style=dashed];\n",
        ref, operation.label, step == steps.end() ? "" : fmt::format("\\n{:.1f} ns", step->ns),
        operation.a, operation.b);
  }
  return text + "}\n";
}

std::string dump_assembly(const CompiledField& compiled) {
  return commented(dump_text(compiled)) + operation_listings(compiled) +
         (compiled.guest.listing ? compiled.guest.listing() : "");
}

}  // namespace gfjit::runtime
