// What the planner of a field of odd order says in a report.
#include <spdlog/fmt/fmt.h>

#include "runtime/oef/oef_formulas.hpp"
#include "runtime/oef/oef_planner.hpp"

namespace gfjit::runtime {
namespace {

using profile::Json;

std::vector<Report::Step> oef_steps(const OefPlanner& planner) {
  std::vector<Report::Step> steps;
  const auto method = static_cast<std::size_t>(planner.decision.recipe.inverse);
  const std::string_view inverse = field::inverse_method_names.at(method);
  constexpr std::array ways{"Euclid's algorithm, in constant time", "Euclid's algorithm",
                            "a table"};
  int degree = planner.field.degree;
  std::string result = "1/a = 1/n1";
  if (planner.step) {
    steps.push_back(
        {fmt::format("n{} = a * a', for the conjugate a' that has -u for u", degree),
         "",
         {},
         Json::object(
             {{"op", "norm"}, {"from", 2 * degree}, {"to", degree}, {"method", "frobenius"}})});
    result += " * a'";
  }
  for (const profile::OefDescent& descent : planner.decision.recipe.descents) {
    const int lower = degree / descent.index;
    const auto b = [&](int count) { return conjugates_name(count, degree); };
    steps.push_back({fmt::format("{} = n{}^(p^{})", b(1), degree, lower)});
    for (const search::Step& step : descent.chain) {
      steps.push_back({fmt::format("{} = {}^(p^{}) * {}", b(step.sum), b(step.sum - step.shift),
                                   lower * step.shift, b(step.shift)),
                       "",
                       {},
                       Json::object({{"op", "chain"},
                                     {"sum", step.sum},
                                     {"shift", step.shift},
                                     {"method", "frobenius"}})});
    }
    steps.push_back(
        {fmt::format("n{} = n{} * {}", lower, degree, b(descent.index - 1)),
         "",
         {},
         Json::object({{"op", "norm"}, {"from", degree}, {"to", lower}, {"method", "frobenius"}})});
    result += " * " + b(descent.index - 1);
    degree = lower;
  }
  steps.push_back({fmt::format("1/n1 in GF(p), by {}", ways.at(method)),
                   "",
                   {},
                   Json::object({{"op", "prime_inverse"}, {"method", inverse}})});
  if (planner.whole.words() > 1)
    steps.push_back({result, "", {}, Json::object({{"op", "multiply"}, {"method", "product"}})});
  return steps;
}

std::string oef_measurements(const OefPlanner& planner) {
  const profile::OefDecision& decision = planner.decision;
  std::string text =
      fmt::format("{} on {}, {}\n\n  {:<10}{:>10}{:>10}  {}\n", planner.title(), jit::cpu_model(),
                  decision.effort == profile::Effort::estimate ? "estimated" : "measured",
                  "operation", "ns", "cycles", "method");
  for (const profile::OefDecision::Trial& trial : decision.trials)
    text += fmt::format("{} {:<10}{:>10.1f}{:>10.0f}  {}\n", trial.won ? '*' : ' ', trial.operation,
                        trial.ns, trial.ns / decision.cycle_ns, trial.method);
  return text + fmt::format(
                    "\nA star marks the winner of each race. An inversion takes as long as {:.1f} "
                    "multiplications.\n",
                    decision.invert_ns / decision.multiply_ns);
}

// As strings, since a reader of JSON may round a number of 64 bits.
Json residues_json(const field::Coefficients& residues) {
  return Json::array(residues, [](std::uint64_t residue) { return Json(std::to_string(residue)); });
}

}  // namespace

void OefPlanner::describe(Report& report) const {
  const profile::OefRecipe& recipe = decision.recipe;
  const jit::OefBackend inverting = backend_with(recipe.inversion, recipe.inverse);
  const bool has_w = field.is_binomial() && field.degree > 1;
  report.legend = fmt::format(
      "n{} is the element a to invert, and nd is its norm in the subfield GF(p^d).\n"
      "The value named bk[d] is a product of k conjugates of nd, which are its powers by powers of "
      "p.\n"
      "{}",
      whole.words(), has_w ? "The modulus is x^m - w.\n" : "");
  if (whole.words() == 1) report.legend = "n1 is the element a to invert.\n";
  report.steps = oef_steps(*this);
  report.graphed = report.inversion.formula.get();
  report.algorithm = recipe.descents.size() <= 1 ? "chain" : "norm";
  report.optimal = recipe.optimal;
  report.predicted_ns = inverting.estimated_cycles(*report.graphed) * decision.cycle_ns;
  if (decision.effort != profile::Effort::estimate) report.measured_ns = decision.invert_ns;
  report.arithmetic = inverting.describe();
  std::vector<Json> tables;
  if (report.table_bytes > 0) {
    report.tables = "1 table of the inverses in GF(p)";
    tables.push_back(Json::object({{"method", "table"}, {"bytes", report.table_bytes}}));
  }
  std::vector<int> exponents;
  for (int exponent = field.degree; exponent >= 0; --exponent) {
    if (field.modulus[static_cast<std::size_t>(exponent)] != 0) exponents.push_back(exponent);
  }
  report.json = Json::object({{"modulus", Json::array(exponents)},
                              {"p", std::to_string(field.base.p)},
                              {"m", field.degree}});
  if (has_w) {
    report.json.add("w", std::to_string(field.binomial_w()));
  } else {
    report.json.add("coefficients", residues_json(field.modulus));
  }
  if (step) report.json.add("n", residues_json(whole.n));
  report.json.add("tables", Json::array(tables));
  const std::optional<jit::ResidueVariant> lanes = lanes_variant();
  const bool is_named = request.operations.has(profile::Operation::arrays);
  report.operations.push_back(
      {"arrays", lanes ? lanes->describe() : "one element at a time", 0, is_named, is_named});
  report.measurements = oef_measurements(*this);
}

}  // namespace gfjit::runtime
