// What a binary field's planner says in a report.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

#include "runtime/binary/binary_planner.hpp"
#include "runtime/binary/plan_builder.hpp"

namespace gfjit::runtime {
namespace {

using profile::Json;

std::string legend_of(const BinaryPlanner& planner) {
  const Plan& plan = planner.decision.plan;
  const bool is_division = plan.algorithm() == "division_steps";
  const char input = planner.problem.is_mirror ? 'r' : 'a';
  std::string text = planner.request.is_quadratic
                         ? "a is the element's norm in " + planner.field.name() + ".\n"
                         : "a is the element to invert.\n";
  if (is_division)
    return text + "Division steps are Euclid's algorithm in constant time, and need no tables.\n";
  if (planner.problem.is_mirror)
    text += "r is a with its bits reversed, since the reversed modulus is quicker to reduce by.\n";
  if (plan.algorithm() == "chain") {
    text += fmt::format("bk is {0}^(2^k - 1), so b1 is {0}, and its inverse is b{1} squared.\n",
                        input, planner.field.degree() - 1);
  } else if (plan.recipe.descents.empty()) {
    return text +
           fmt::format("n{} is {}. Tables change its basis to one in which GFNI inverts bytes.\n",
                       planner.field.degree(), input);
  } else {
    text += fmt::format(
        "n{1} is {0}, and nd is its norm: a product of its powers that lies in the subfield "
        "GF(2^d).\n"
        "cd is the product of the other factors in that norm, so nd = {0} * cd.\n",
        input, planner.field.degree());
    if (!plan.recipe.chain.empty()) text += "b1 is the last norm, and bk is b1^(2^k - 1).\n";
  }
  return text +
         "A power 2^k takes k squarings, or one multi-squaring table (lookup, masked or GFNI).\n";
}

Report::Step reported(const PlanStep& step) {
  Json json = Json::object({{"op", step.op}});
  for (const auto& [name, number] : step.numbers) json.add(name, number);
  json.add("method", step.method);
  json.add("predicted_ns", profile::rounded(step.ns));
  const std::string& method = step.method;
  return {step.equation,
          method == "table"            ? "lookup table"
          : method == "gfni"           ? "GFNI table"
          : method == "masks"          ? "masked table"
          : method == "division_steps" ? "division steps"
                                       : method,
          step.ns, json};
}

std::vector<Report::Step> reported_steps(const BinaryPlanner& planner) {
  const Plan& plan = planner.decision.plan;
  std::vector<Report::Step> steps(plan.steps.size());
  const bool is_one_step = plan.steps.size() == 1 && plan.final_squaring_ns == 0;
  std::ranges::transform(plan.steps, steps.begin(), [&](PlanStep step) {
    if (is_one_step) step.ns = plan.predicted_ns;  // which is more exact, where it is simulated
    return reported(step);
  });
  const auto after_chain = std::ranges::find_if(plan.steps, [](const PlanStep& step) {
    return step.op == "multiply" || step.op == "mirror";
  });
  const int last_sum = plan.recipe.chain.empty() ? 1 : plan.recipe.chain.back().sum;
  const bool is_whole = plan.algorithm() == "chain" && !planner.problem.is_mirror;
  const std::string final_step = fmt::format("1/{} = b{}^2", is_whole ? "a" : "b1", last_sum);
  if (plan.final_squaring_ns > 0)
    steps.insert(steps.begin() + (after_chain - plan.steps.begin()),
                 {final_step, "squarings", plan.final_squaring_ns});
  double rest = plan.predicted_ns;
  for (const Report::Step& step : steps) rest -= step.ns.value();
  if (std::abs(rest) >= 0.05)
    steps.push_back({rest < 0 ? "saved where steps overlap" : "lost where steps wait", "", rest});
  const double overhead = planner.decision.profile.overhead;
  if (planner.request.is_quadratic)
    steps.push_back({"the extension's norm, and two products", "product",
                     planner.predicted_ns() - plan.predicted_ns - overhead});
  steps.push_back({"call, load and store", "", overhead});
  return steps;
}

Json table_json(const field::Formula::Table& table) {
  const field::MapLayout& layout = table.layout;
  Json json = Json::object({{"method", field::name_of(layout.method)},
                            {"chunks", layout.chunks()},
                            {"bytes", layout.bytes()}});
  if (table.map.columns.empty()) json.add("shift", table.map.power);
  if (layout.block_bits > 0) json.add("block_bits", layout.block_bits);
  return json;
}

}  // namespace

void BinaryPlanner::describe(Report& report) const {
  const Plan& plan = decision.plan;
  report.legend = legend_of(*this);
  report.steps = reported_steps(*this);
  report.graphed = &plan.formula;
  report.algorithm = plan.algorithm();
  Json best_chain;
  if (decision.best_chain) {
    const Plan chain = PlanBuilder(problem, decision.profile).build(*decision.best_chain);
    const double ns = predicted_ns() - plan.predicted_ns + chain.predicted_ns;
    best_chain = Json::object({{"outline", chain.outline()},
                               {"table_bytes", chain.formula.table_bytes()},
                               {"predicted_ns", profile::rounded(ns)}});
    if (plan.algorithm() != "chain")
      report.best_chain =
          fmt::format("{}, at roughly {:.0f} ns; beaten by {}", chain.outline(), ns,
                      plan.algorithm() == "division_steps" ? "division steps" : "the norm");
  }
  report.optimal = decision.optimal;
  report.predicted_ns = predicted_ns();
  report.measured_ns = decision.measured_ns;
  report.arithmetic = jit::BinaryBackend(field, request.target, plan.recipe.variant).describe();
  if (!plan.formula.tables().empty()) report.tables = plan.describe_tables();
  const std::optional<jit::SweepVariant>& arrays = decision.operations.arrays;
  const bool tunes_arrays = request.operations.has(profile::Operation::arrays);
  report.operations.push_back({"arrays", arrays ? arrays->describe() : "one element at a time", 0,
                               tunes_arrays, tunes_arrays});
  report.json = Json::object({{"modulus", Json::array(field.modulus().exponents())},
                              {"quadratic", request.is_quadratic},
                              {"best_chain", best_chain},
                              {"squares_early", plan.recipe.squares_early},
                              {"tables", Json::array(plan.formula.tables(), table_json)},
                              {"final_squaring_ns", profile::rounded(plan.final_squaring_ns)}});
  report.measurements = measurements(report);
}

}  // namespace gfjit::runtime
