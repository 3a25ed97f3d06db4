#include "runtime/oef/oef_dump.hpp"

#include <spdlog/fmt/fmt.h>

#include "profile/stopwatch.hpp"
#include "runtime/oef/oef_formulas.hpp"
#include "runtime/report/dump.hpp"

namespace gfjit::runtime {
namespace {

using profile::Json;

constexpr const char* oef_key =
    "nd = the norm of x in GF(p^d), bk[d] = the product of k conjugates of nd";

struct OefStep {
  std::string equation;
  Json json = {};  // null for a line that only the text has
};

std::string_view inverse_name(const CompiledOef& compiled) {
  return field::inverse_method_names.at(static_cast<std::size_t>(compiled.decision.recipe.inverse));
}

std::vector<OefStep> oef_steps(const CompiledOef& compiled) {
  std::vector<OefStep> steps;
  int degree = compiled.request.field.degree;
  std::string result = "1/x = 1/n1";
  for (const profile::OefDescent& descent : compiled.decision.recipe.descents) {
    const int lower = degree / descent.index;
    const auto b = [&](int count) { return conjugates_name(count, degree); };
    steps.push_back({fmt::format("{} = n{}^(p^{})", b(1), degree, lower)});
    for (const search::Step& step : descent.chain) {
      steps.push_back({fmt::format("{} = {}^(p^{}) * {}", b(step.sum), b(step.sum - step.shift),
                                   lower * step.shift, b(step.shift)),
                       Json::object({{"op", "chain"},
                                     {"sum", step.sum},
                                     {"shift", step.shift},
                                     {"method", "frobenius"}})});
    }
    steps.push_back(
        {fmt::format("n{} = n{} * {}", lower, degree, b(descent.index - 1)),
         Json::object({{"op", "norm"}, {"from", degree}, {"to", lower}, {"method", "frobenius"}})});
    result += " * " + b(descent.index - 1);
    degree = lower;
  }
  steps.push_back({fmt::format("1/n1 in GF(p), by {}", inverse_name(compiled)),
                   Json::object({{"op", "prime_inverse"}, {"method", inverse_name(compiled)}})});
  steps.push_back({result, Json::object({{"op", "multiply"}, {"method", "product"}})});
  return steps;
}

std::string method_of(const CompiledOef& compiled, const jit::OefVariant& variant) {
  return compiled.request.host.target.isa == jit::Isa::portable
             ? "portable"
             : variant.describe(compiled.request.field);
}

std::vector<std::string> oef_notes(const CompiledOef& compiled) {
  std::vector<std::string> notes = compiled.request.host.reasons;
  if (compiled.request.settings.lacks_clock &&
      compiled.decision.effort == profile::Effort::estimate)
    notes.emplace_back(profile::coarse_clock_note);
  std::ranges::copy(compiled.pages.fallbacks(), back_inserter(notes));
  return notes;
}

std::size_t oef_other_code_bytes(const CompiledOef& compiled) {
  const jit::CodeBundle& all = compiled.code.bundle();
  return all.instruction_bytes() + all.constant_bytes() - compiled.inversion_instruction_bytes -
         compiled.inversion_constant_bytes;
}

double predicted_ns_of(const CompiledOef& compiled) {
  return compiled.code.estimated_cycles(compiled.inversion()) * compiled.decision.cycle_ns;
}

std::optional<double> measured_ns_of(const CompiledOef& compiled) {
  return compiled.decision.effort == profile::Effort::estimate
             ? std::nullopt
             : std::optional(compiled.decision.invert_ns);
}

}  // namespace

std::string dump_text(const CompiledOef& compiled) {
  const OefRequest& request = compiled.request;
  const profile::OefRecipe& recipe = compiled.decision.recipe;
  std::string text =
      fmt::format("Inversion in {}\nwhere {}\n\n", request.field.describe(), oef_key);
  for (const OefStep& step : oef_steps(compiled)) text += "  " + step.equation + "\n";
  text += "\n";
  const auto fact = [&](std::string_view name, const auto& value) {
    text += fmt::format("{:<15}{}\n", name, value);
  };
  fact("time", times_of(predicted_ns_of(compiled), measured_ns_of(compiled)));
  fact("search", recipe.optimal ? "each chain proved optimal" : "not proved optimal");
  fact("constant time", compiled.is_constant_time() ? "yes" : "no");
  fact("target", jit::name_of(request.host.target.isa));
  if (request.host.target.isa != jit::Isa::portable) {
    fact("arithmetic", method_of(compiled, recipe.inversion));
    fact("multiply", method_of(compiled, recipe.multiply));
    fact("square", method_of(compiled, recipe.square));
    fact("code",
         fmt::format("{}, and {} of constants", size_of(compiled.inversion_instruction_bytes),
                     size_of(compiled.inversion_constant_bytes)));
    fact("other code", size_of(oef_other_code_bytes(compiled)));
  }
  fact("stack",
       "up to " + size_of(jit::kernel_stack_bytes(compiled.target(), compiled.code.bundle())));
  fact("budget", size_of(request.settings.budget_bytes));
  fact("tables", compiled.pages.bytes().empty()
                     ? "none"
                     : fmt::format("the inverses in GF(p), {}, mapped as {} of {} pages",
                                   size_of(compiled.pages.bytes().size()),
                                   size_of(compiled.pages.mapped_bytes()),
                                   field::name_of(compiled.pages.kind())));
  fact("effort", name_of(compiled.decision.effort));
  fact("init", init_of(compiled.init_ms, compiled.recall));
  if (!compiled.recall.reason.empty()) fact("note", compiled.recall.reason);
  for (const std::string& note : oef_notes(compiled)) fact("note", note);
  return text;
}

std::string dump_json(const CompiledOef& compiled) {
  const OefRequest& request = compiled.request;
  const profile::OefDecision& decision = compiled.decision;
  const std::optional<double> measured = measured_ns_of(compiled);
  const std::size_t table_bytes = compiled.pages.bytes().size();
  std::vector<OefStep> steps = oef_steps(compiled);
  std::erase_if(steps, [](const OefStep& step) { return step.json.is_null(); });
  std::vector<Json> tables;
  if (table_bytes > 0)
    tables.push_back(Json::object({{"method", "table"}, {"bytes", table_bytes}}));
  const auto operation = [&](const char* name, const jit::OefVariant& variant) {
    return Json::object({{"name", name},
                         {"named", request.settings.operations.has(profile::Operation::multiply)},
                         {"method", method_of(compiled, variant)},
                         {"table_bytes", 0}});
  };
  return Json::object(
             {{"modulus", Json::array(std::array{request.field.degree, 0})},
              {"p", std::to_string(request.field.base.p)},
              {"m", request.field.degree},
              {"w", std::to_string(request.field.w)},
              {"cpu", jit::cpu_model()},
              {"isa", jit::name_of(request.host.target.isa)},
              {"constant_time", compiled.is_constant_time()},
              {"algorithm", decision.recipe.descents.size() == 1 ? "chain" : "norm"},
              {"optimal", decision.recipe.optimal},
              {"effort", name_of(decision.effort)},
              {"budget_bytes", request.settings.requested_budget},
              {"price_ns_per_kib", request.settings.price_ns_per_kib},
              {"table_bytes", table_bytes},
              {"mapped_bytes", compiled.pages.mapped_bytes()},
              {"pages", field::name_of(compiled.pages.kind())},
              {"code_bytes", compiled.inversion_instruction_bytes},
              {"constant_bytes", compiled.inversion_constant_bytes},
              {"other_code_bytes", oef_other_code_bytes(compiled)},
              {"stack_bytes", jit::kernel_stack_bytes(compiled.target(), compiled.code.bundle())},
              {"arithmetic", method_of(compiled, decision.recipe.inversion)},
              {"steps", Json::array(steps, [](const OefStep& step) { return step.json; })},
              {"tables", Json::array(tables)},
              {"operations", Json::array(std::array{operation("multiply", decision.recipe.multiply),
                                                    operation("square", decision.recipe.square)})},
              {"predicted_ns", profile::rounded(predicted_ns_of(compiled))},
              {"measured_ns", measured ? profile::rounded(*measured) : Json()},
              {"init_ms", profile::rounded(compiled.init_ms)},
              {"profile", name_of(compiled.recall.state)},
              {"profile_reason", compiled.recall.reason},
              {"notes", Json::array(oef_notes(compiled))}})
      .pretty();
}

std::string dump_dot(const CompiledOef& compiled) {
  return graph_of(
      compiled.inversion().formula,
      fmt::format(
          "Inversion in {} on {}\\n{}\\n{}\\nboxes are products; a dashed factor is ready early",
          compiled.request.field.describe(), jit::name_of(compiled.request.host.target.isa),
          times_of(predicted_ns_of(compiled), measured_ns_of(compiled)), oef_key),
      {});
}

std::string dump_assembly(const CompiledOef& compiled) {
  return commented(dump_text(compiled)) + compiled.code.listing(compiled.inversion()) +
         "\n; multiply\n" + compiled.code.listing(compiled.multiplication());
}

std::string dump_measurements(const CompiledOef& compiled) {
  const profile::OefDecision& decision = compiled.decision;
  std::string text = fmt::format(
      "{} on {}, {}\n\n  {:<10}{:>10}{:>10}  {}\n", compiled.request.field.describe(),
      jit::cpu_model(), decision.effort == profile::Effort::estimate ? "estimated" : "measured",
      "operation", "ns", "cycles", "method");
  for (const profile::OefDecision::Trial& trial : decision.trials)
    text += fmt::format("{} {:<10}{:>10.1f}{:>10.0f}  {}\n", trial.won ? '*' : ' ', trial.operation,
                        trial.ns, trial.ns / decision.cycle_ns, trial.method);
  return text + fmt::format(
                    "\nA star marks the winner of each race. An inversion takes as long as {:.1f} "
                    "multiplications.\n",
                    decision.invert_ns / decision.multiply_ns);
}

}  // namespace gfjit::runtime
