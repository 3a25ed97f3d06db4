// gfjit pareto: the frontier of time and memory, as a table, JSON and a plot.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "cli/output.hpp"
#include "cli/plot.hpp"
#include "cli/status_line.hpp"
#include "profile/statistics.hpp"

namespace gfjit::cli {
namespace {

using Json = nlohmann::ordered_json;
using profile::rounded;
using Points = std::vector<gfjit_tradeoff>;

double kib_of(const gfjit_tradeoff& point) { return static_cast<double>(point.table_bytes) / 1024; }
bool is_measured(const gfjit_tradeoff& point) { return point.measured_ns > 0; }
double percent_error(const gfjit_tradeoff& point) {
  return 100 * (point.predicted_ns / point.measured_ns - 1);
}

std::optional<double> median_percent_error(const Points& points) {
  std::vector<double> errors;
  for (const gfjit_tradeoff& point : points) {
    if (is_measured(point)) errors.push_back(std::abs(percent_error(point)));
  }
  return errors.empty() ? std::nullopt : std::optional(profile::median(errors));
}

std::string to_json(const Json& plan, const Points& points) {
  Json json;
  for (const char* key : {"modulus", "cpu", "isa", "budget_bytes"}) json[key] = plan[key];
  const std::optional<double> error = median_percent_error(points);
  json["median_error_percent"] = error ? Json(rounded(*error)) : Json();
  for (const gfjit_tradeoff& point : points) {
    json["points"].push_back(
        {{"table_bytes", point.table_bytes},
         {"budget_bytes", point.budget_bytes},
         {"predicted_ns", rounded(point.predicted_ns)},
         {"measured_ns", is_measured(point) ? Json(rounded(point.measured_ns)) : Json()},
         {"constant_time", point.constant_time != 0},
         {"tables", point.tables},
         {"family", point.family},
         {"layout", point.layout},
         {"outline", point.outline}});
  }
  return json.dump(2) + "\n";
}

// As --budget takes it.
std::string budget_text(std::uint64_t bytes) {
  return bytes > 0 && bytes % 1024 == 0 ? fmt::format("{}K", bytes / 1024) : std::to_string(bytes);
}

std::string to_text(const std::string& title, const Points& points) {
  std::size_t width = 0;
  for (const gfjit_tradeoff& point : points)
    width = std::max(width, std::string_view(point.layout).size());
  const auto row = [&](const auto&... cells) {
    return fmt::format("{1:>9}{2:>9}{3:>11}{4:>10}{5:>8}  {6:<7}{7:<{0}}  {8}\n", width, cells...);
  };
  std::string text =
      title + "\n\n" +
      row("budget", "KiB", "predicted", "measured", "error", "leaks", "tables", "steps");
  for (const gfjit_tradeoff& point : points) {
    text += row(budget_text(point.budget_bytes), fmt::format("{:.1f}", kib_of(point)),
                fmt::format("{:.1f}", point.predicted_ns),
                is_measured(point) ? fmt::format("{:.1f}", point.measured_ns) : "-",
                is_measured(point) ? fmt::format("{:+.1f}%", percent_error(point)) : "-",
                point.constant_time != 0 ? "no" : "yes", point.layout, point.outline);
  }
  text +=
      "\nEach row is the quickest plan with so many KiB of tables, and the least --budget that "
      "holds it.\n"
      "Times are nanoseconds. The error is that of the prediction. A plan that leaks is not "
      "constant time.\n"
      "The steps are as for --chain: 81/41* is b81 = b40^(2^41) * b41, with a star for a table.\n";
  const std::optional<double> error = median_percent_error(points);
  if (!error) return text;
  constexpr double suspect_percent = 15;
  return text + fmt::format("The median error is {:.1f}%.{}\n", *error,
                            *error > suspect_percent ? " The host may have been busy." : "");
}

std::vector<Series> series_of(const Points& points) {
  std::vector<Series> all{{.name = "predicted", .line = Line::steps}};
  for (const gfjit_tradeoff& point : points) {
    all.front().points.push_back({kib_of(point), point.predicted_ns});
    auto series = std::ranges::find(all, point.family, &Series::name);
    if (series == all.end())
      series = all.insert(series, {.name = point.family, .has_markers = true});
    series->points.push_back({kib_of(point),
                              is_measured(point) ? point.measured_ns : point.predicted_ns,
                              point.constant_time == 0});
  }
  return all;
}

}  // namespace

void run_pareto(const ParetoRequest& request) {
  report_coarse_clock(request.field);
  Json plan;
  std::string modulus;
  const Frontier frontier = [&] {
    StatusLine status("planning");
    const Field field = make_field(request.field);
    plan = Json::parse(field.dump(GFJIT_FORMAT_JSON));
    modulus = field.name();
    if (const std::size_t terms = plan["modulus"].size(); terms > 5)
      modulus = fmt::format("a modulus of {} terms", terms);
    return Frontier(field, StatusLine::report, &status);
  }();
  const Points points = frontier.points();
  const std::string title =
      fmt::format("Inversion in GF(2^{}) modulo {}", plan["modulus"][0].get<int>(), modulus);
  const std::string target =
      fmt::format("{}; {} target{}", plan["cpu"].get<std::string>(), plan["isa"].get<std::string>(),
                  request.field.options.constant_time != 0 ? ", constant time" : "");
  // The file comes first, since a reader that leaves early would end the process.
  if (request.svg_path) {
    const char* markers = is_measured(points.front()) ? "measured" : "estimates";
    write_file(*request.svg_path,
               to_svg({.title = title,
                       .subtitle = fmt::format("{}; the markers are {}", target, markers),
                       .x_label = "Table memory (KiB)",
                       .y_label = "Time for one inversion (ns)",
                       .series = series_of(points)}));
  }
  if (is_standard_output(request.svg_path)) return;
  write_output(request.format == GFJIT_FORMAT_JSON ? to_json(plan, points)
                                                   : to_text(title + "\non " + target, points));
}

}  // namespace gfjit::cli
