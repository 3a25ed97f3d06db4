#include "curve/group/group_report.hpp"

#include <spdlog/fmt/fmt.h>

#include <string>

namespace gfjit::curve {
namespace {

using profile::Json;

struct ReportedProduct {
  const char* key;
  const char* label;
  const Multipliers::Choice& choice;
};

Json method_json(const std::optional<Method>& method) {
  if (!method) return {};
  const bool is_comb = method->kind == Method::Kind::comb;
  return Json::object({{"method", is_comb ? "comb" : "tnaf"},
                       {is_comb ? "teeth" : "w", method->width},
                       {is_comb ? "lanes" : "s", method->streams},
                       {"table_bytes", method->table_bytes},
                       {"predicted_ns", profile::rounded(method->ns)}});
}

std::string method_row(const char* label, const Method& method) {
  return fmt::format("  {:<20}{:<32}{:>14}{:>10.0f}\n", label, method.describe(),
                     method.table_bytes > 0 ? runtime::size_of(method.table_bytes) : "", method.ns);
}

// Beside the choice stands the best of the other kind.
void add_product(std::string& text, Json& json, const ReportedProduct& product) {
  const auto& [finalists, method] = product.choice;
  const std::optional<Method>& rival =
      method && method->kind == Method::Kind::tau_naf ? finalists.comb : finalists.tau_naf;
  json.add(product.key,
           Json::object({{"chosen", method_json(method)}, {"rival", method_json(rival)}}));
  text +=
      method ? method_row(product.label, *method) : fmt::format("  {:<20}as kP\n", product.label);
  if (rival) text += method_row("  runner-up", *rival);
}

}  // namespace

void add_to_report(runtime::Report& report, const Parameters& parameters, const Group& group) {
  Json json = Json::object({{"name", parameters.name}});
  std::string text = fmt::format(
      "\nMultiples of points on {}\n\nk is a scalar, G is the generator, and P is any point.\nA "
      "comb adds as many digits of k at once as it has teeth. A tau-NAF takes windows of w "
      "digits\nfrom s pieces of k. Tau is the Frobenius map, which squares the coordinates.\n\n  "
      "{:<20}{:<32}{:>14}{:>10}\n",
      parameters.name, "product", "method", "table", "ns");
  for (const ReportedProduct& product :
       {ReportedProduct{"point", "kP, constant time", group.constant.choice_for_any_point()},
        {"generator", "kG, constant time", group.constant.choice_for_generator()},
        {"point_var", "kP, variable time", group.variable.choice_for_any_point()},
        {"generator_var", "kG, variable time", group.variable.choice_for_generator()}})
    add_product(text, json, product);

  std::vector<Json> maps;
  for (const Multipliers* multipliers : {&group.constant, &group.variable}) {
    const bool is_constant = multipliers == &group.constant;
    std::string shifts;
    for (const auto& [shift, map] : multipliers->powers().multi_squarings()) {
      maps.push_back(Json::object(
          {{"shift", shift}, {"constant_time", is_constant}, {"shared", map.is_inversions}}));
      shifts += fmt::format("{}{}{}", shifts.empty() ? "" : ", ", shift,
                            map.is_inversions ? " (the inversion's)" : "");
    }
    if (!shifts.empty()) {
      text += fmt::format("{}tables for powers of tau in {} time: {}\n",
                          text.find("tables for") == std::string::npos ? "\n" : "",
                          is_constant ? "constant" : "variable", shifts);
    }
  }
  json.add("multi_squarings", Json::array(maps));
  report.json.add("curve", json);
  report.appendix = text;
  report.table_bytes -= group.extras.tables.left();
  report.code_bytes += group.extras.code.size().bytes();
  for (const jit::Kernel& kernel : group.extras.code.kernels()) {
    if (kernel.size.instructions > 0) report.listed.push_back(&kernel);
  }
}

}  // namespace gfjit::curve
