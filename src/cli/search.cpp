// gfjit search: the cheapest chain under given costs.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "cli/output.hpp"
#include "cli/plot.hpp"
#include "field/binary_field.hpp"
#include "search/draft.hpp"
#include "search/frontier.hpp"

namespace gfjit::cli {
namespace {

using Json = nlohmann::ordered_json;
using FrontierPoints = std::vector<search::FrontierPoint>;

// So that no total overflows.
constexpr std::uint64_t largest_table_bytes = std::uint64_t{1} << 40;

// A whole cost as an integer, and any other to 15 digits, which hides the binary rounding in sums
// such as 0.1 + 0.2.
Json cost_value(double cost) {
  constexpr double exact_integer_limit = 0x1p53;
  if (cost != std::floor(cost)) {
    std::stringstream digits;
    digits << std::setprecision(15) << cost;
    digits >> cost;
  }
  if (cost == std::floor(cost) && cost <= exact_integer_limit) {
    return static_cast<std::int64_t>(cost);
  }
  return cost;
}

const char* method_name(search::Method method) {
  return method == search::Method::table ? "table" : "squarings";
}

Json plan_json(const SearchRequest& request, const search::Plan& plan) {
  const std::vector<int> tables = search::table_shifts(plan.steps);
  Json steps = Json::array();
  for (const search::Step& step : plan.steps) {
    steps.push_back({{"op", "chain"},
                     {"sum", step.sum},
                     {"shift", step.shift},
                     {"method", method_name(step.method)},
                     {"cost", cost_value(search::step_cost(step, request.costs, tables.size()))}});
  }
  Json json = {{"cost", cost_value(plan.cost)},
               {"steps", steps},
               {"tables", tables},
               {"optimal", plan.optimal},
               {"states_expanded", plan.states_expanded}};
  if (request.table_bytes) json["table_bytes"] = tables.size() * *request.table_bytes;
  return json;
}

std::string to_json(const SearchRequest& request, const search::Plan& plan,
                    const FrontierPoints& points) {
  Json json = {{"degree", request.degree}, {"model", name_of(request.model)}};
  json.update(plan_json(request, plan));
  for (const search::FrontierPoint& point : points)
    json["points"].push_back(plan_json(request, point.plan));
  return json.dump(2) + "\n";
}

std::string to_text(const SearchRequest& request, const search::Plan& plan) {
  const std::vector<int> tables = search::table_shifts(plan.steps);
  std::ostringstream text;
  const auto row = [&text](const std::string& formula, const char* method, double cost) {
    text << "  " << std::left << std::setw(36) << formula << std::setw(10) << method << std::right
         << std::setw(8) << cost_value(cost).dump() << '\n';
  };
  const auto power = [](int k) { return "b" + std::to_string(k); };

  text << "Inversion in GF(2^" << request.degree << "), with bk = a^(2^k - 1):\n";
  for (const search::Step& step : plan.steps) {
    row(power(step.sum) + " = " + power(step.sum - step.shift) + "^(2^" +
            std::to_string(step.shift) + ") * " + power(step.shift),
        method_name(step.method), search::step_cost(step, request.costs, tables.size()));
  }
  row("1/a = " + power(request.degree - 1) + "^2", method_name(search::Method::squarings),
      request.costs.square);
  text << "cost: " << cost_value(plan.cost).dump()
       << (plan.optimal ? " (optimal" : " (not proved optimal");
  if (request.model != search::Model::variable_cost)
    text << " under the " << name_of(request.model) << " model";
  text << ")\ntables:";
  for (const int shift : tables) text << ' ' << shift;
  text << (tables.empty() ? " none" : "") << "\nstates expanded: " << plan.states_expanded << '\n';
  return text.str();
}

std::string frontier_text(const FrontierPoints& points) {
  if (points.empty()) return "";
  std::string text = fmt::format(
      "\nThe frontier; a star marks a lookup:\n{:>12}{:>12}  sums, with any unusual shift\n", "KiB",
      "cost");
  for (const auto& [choice, plan] : points) {
    text += fmt::format("{:>12.6g}{:>12} {}\n", static_cast<double>(choice.bytes) / 1024,
                        cost_value(plan.cost).dump(), outline_of(plan.steps));
  }
  return text;
}

std::string frontier_svg(const SearchRequest& request, const FrontierPoints& points) {
  Series series{.name = "best chain", .has_markers = true, .line = Line::steps};
  for (const auto& [choice, plan] : points)
    series.points.push_back({static_cast<double>(choice.bytes) / 1024, plan.cost});
  return to_svg(
      {.title = fmt::format("Inversion in GF(2^{}): cost against memory", request.degree),
       .subtitle = fmt::format("{} model; multiply {:g}, square {:g}", name_of(request.model),
                               request.costs.multiply, request.costs.square),
       .x_label = "Table memory (KiB)",
       .y_label = "Cost of one inversion (the given unit)",
       .series = {series}});
}

FrontierPoints find_frontier(const SearchRequest& request, std::uint64_t table_bytes) {
  if (table_bytes == 0 || table_bytes > largest_table_bytes)
    throw std::invalid_argument("the table size is outside 1 byte to 1024 GiB");
  if (!(request.price_per_kib >= 0) || std::isinf(request.price_per_kib))
    throw std::invalid_argument("the price is negative or not finite");
  search::check_costs(request.degree, request.costs);
  // Each table needs a step of its own, and the frontier's memory grows as the square of their
  // count.
  const auto most_tables =
      std::min(request.budget_bytes / table_bytes, static_cast<std::uint64_t>(request.degree));
  const search::Family family{request.costs.with_at_most(most_tables), table_bytes};
  return search::frontier(request.degree, {&family, 1}, request.model);
}

// Whatever the price, the best plan lies on the frontier.
search::Plan best_at_price(const FrontierPoints& points, double price_per_kib) {
  return std::ranges::min_element(points, {},
                                  [&](const search::FrontierPoint& point) {
                                    return point.plan.cost +
                                           price_per_kib *
                                               (static_cast<double>(point.choice.bytes) / 1024);
                                  })
      ->plan;
}

}  // namespace

void run_search(const SearchRequest& request) {
  if (request.degree < field::min_degree || request.degree > field::max_degree) {
    throw std::invalid_argument("degree " + std::to_string(request.degree) + " is outside " +
                                std::to_string(field::min_degree) + " to " +
                                std::to_string(field::max_degree));
  }
  const FrontierPoints points =
      request.table_bytes ? find_frontier(request, *request.table_bytes) : FrontierPoints();
  const search::Plan plan = points.empty()
                                ? plan_by_model(request.model, request.degree, request.costs)
                                : best_at_price(points, request.price_per_kib);
  if (!std::isfinite(plan.cost)) throw std::invalid_argument("the costs are too large to add up");
  if (request.svg_path) write_file(*request.svg_path, frontier_svg(request, points));
  if (is_standard_output(request.svg_path)) return;
  write_output(request.format == GFJIT_FORMAT_JSON
                   ? to_json(request, plan, points)
                   : to_text(request, plan) + frontier_text(points));
}

}  // namespace gfjit::cli
