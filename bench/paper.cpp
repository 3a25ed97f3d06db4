// Tables 2 and 3 and Figures 1, 4 and 5 of Maitin-Shepard, "Optimal software-implemented
// Itoh-Tsujii inversion for GF(2^m)", on this host.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "bench/flags.hpp"
#include "bench/harness.hpp"
#include "bench/paper_experiment.hpp"
#include "bench/report.hpp"
#include "cli/plot.hpp"
#include "profile/statistics.hpp"
#include "profile/stored/files.hpp"
#include "runtime/binary/binary_planner.hpp"
#include "search/models.hpp"

namespace gfjit::bench {
namespace {

using cli::Point;
using Experiments = std::vector<Experiment>;

constexpr std::size_t charted_tables = 6;

std::string label_of(const Experiment& experiment) {
  return "m = " + std::to_string(experiment.degree);
}
double kib(std::size_t bytes) { return static_cast<double>(bytes) / 1024; }

std::string table_2(const Experiments& experiments) {
  std::string text =
      "Table 2. Each model's chain with 8-bit blocks, as its shifts; a star marks a lookup.\n" +
      row("", {"cycles", "predicted"});
  for (const Experiment& experiment : experiments) {
    text += label_of(experiment) + "\n";
    for (std::size_t i = 0; const TimedChain& chain : experiment.by_model) {
      std::string shifts;
      for (const search::Step& step : chain.steps)
        shifts +=
            " " + std::to_string(step.shift) + (step.method == search::Method::table ? "*" : "");
      text += row(std::string(name_of(search::models[i++])),
                  {fixed(chain.measured, 0), fixed(chain.predicted, 0)}, shifts);
    }
  }
  return text;
}

std::string figure_1(const Experiments& experiments) {
  std::vector<std::string> heads;
  while (heads.size() < charted_tables) heads.push_back("n = " + std::to_string(heads.size() + 1));
  std::string text =
      "Figure 1. Cycles of a lookup with n tables of 8-bit blocks, in huge / small pages.\n" +
      row("", heads);
  for (const Experiment& experiment : experiments) {
    std::vector<std::string> cells(charted_tables, "-");
    for (std::size_t i = 0; i < std::min({charted_tables, experiment.lookup_huge_pages.size(),
                                          experiment.lookup_small_pages.size()});
         ++i)
      cells[i] = fixed(experiment.lookup_huge_pages[i], 0) + "/" +
                 fixed(experiment.lookup_small_pages[i], 0);
    text += row(label_of(experiment), cells, "huge: " + experiment.huge_pages);
  }
  return text;
}

std::string quartile_row(const std::string& label, const std::vector<double>& values) {
  std::vector<std::string> cells{std::to_string(values.size())};
  for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0})
    cells.push_back(fixed(profile::quantile(values, share), 2));
  return row(label, cells);
}

std::string figure_4(const Experiments& experiments) {
  std::string text =
      "Figure 4. The model's error in %, over the optimal chains of every block size.\n" +
      row("", {"chains", "least", "quartile", "median", "quartile", "most"});
  std::vector<double> all;
  for (const Experiment& experiment : experiments) {
    std::vector<double> errors;
    errors.reserve(experiment.optimal.size());
    for (const TimedChain& chain : experiment.optimal)
      errors.push_back(100 * std::abs(chain.predicted / chain.measured - 1));
    text += quartile_row(label_of(experiment), errors);
    all.insert(all.end(), errors.begin(), errors.end());
  }
  return text + quartile_row("all", all);
}

// KiB and cycles of the chains that no smaller one was measured to match.
std::vector<Point> measured_frontier(std::vector<TimedChain> chains) {
  std::ranges::sort(chains, {}, [](const TimedChain& chain) {
    return std::pair(chain.table_bytes, chain.measured);
  });
  std::vector<Point> points;
  for (const TimedChain& chain : chains) {
    if (points.empty() || chain.measured < points.back().y)
      points.push_back({kib(chain.table_bytes), chain.measured});
  }
  return points;
}

// Where the straight lines between the points have this value of one coordinate, the other.
std::optional<double> crossing(const std::vector<Point>& points, double Point::*known, double value,
                               double Point::*wanted) {
  for (std::size_t i = 1; i < points.size(); ++i) {
    const double share = (value - points[i - 1].*known) / (points[i].*known - points[i - 1].*known);
    if (share >= 0 && share <= 1) return std::lerp(points[i - 1].*wanted, points[i].*wanted, share);
  }
  return std::nullopt;
}

// At one point of the shortest chain's frontier, in %. Straight lines lie above a convex frontier,
// so they understate both.
struct Savings {
  std::vector<double> memory;
  std::vector<double> time;

  void add(const std::vector<Point>& searched, const Point& shortest) {
    if (shortest.x == 0) return;
    if (const auto bytes = crossing(searched, &Point::y, shortest.y, &Point::x))
      memory.push_back(100 * (1 - *bytes / shortest.x));
    time.push_back(
        100 *
        (1 - crossing(searched, &Point::x, shortest.x, &Point::y).value_or(searched.back().y) /
                 shortest.y));
  }

  [[nodiscard]] std::vector<std::string> cells() const {
    const auto mean = [](const std::vector<double>& values) {
      return values.empty() ? "-"
                            : fixed(std::reduce(values.begin(), values.end()) /
                                        static_cast<double>(values.size()),
                                    1);
    };
    return {std::to_string(time.size()), mean(memory), mean(time),
            std::to_string(time.size() - memory.size())};
  }
};

std::string figure_5(const Experiments& experiments) {
  std::string text =
      "Figure 5. What the search saves on a shortest chain, in %: memory at equal time, or time "
      "at\n"
      "equal memory. Points whose time it does not reach are left out of the first.\n" +
      row("", {"points", "memory", "time", "unreached"});
  Savings all;
  for (const Experiment& experiment : experiments) {
    Savings own;
    const std::vector<Point> searched = measured_frontier(experiment.frontier);
    for (const Point& point : measured_frontier(experiment.shortest)) {
      own.add(searched, point);
      all.add(searched, point);
    }
    text += row(label_of(experiment), own.cells());
  }
  return text + row("all", all.cells());
}

std::string table_3(const Experiments& experiments) {
  std::string text =
      "Table 3. The searches for the frontier of every block size.\n" + row("", {"seconds"});
  for (const Experiment& experiment : experiments)
    text += row(label_of(experiment), {fixed(experiment.search_seconds, 3)});
  return text;
}

std::string figure_5_svg(const Experiment& experiment) {
  return cli::to_svg(
      {.title = "Inversion in GF(2^" + std::to_string(experiment.degree) +
                "): the search against a shortest chain",
       .subtitle = "whole lookup tables of every block size, as measured",
       .x_label = "Table memory (KiB)",
       .y_label = "Time for one inversion (cycles)",
       .series = {{"shortest chain", true, cli::Line::dashed_steps,
                   measured_frontier(experiment.shortest)},
                  {"full model", true, cli::Line::steps, measured_frontier(experiment.frontier)}}});
}

void run(CLI::App& app, int argc, char** argv) {
  gfjit_options options = GFJIT_OPTIONS_INIT;
  options.budget_bytes = 16 << 20;
  std::vector<std::string> fields = eight_fields();
  std::string folder;
  app.add_option("--field", fields, "A field, in any spelling; repeatable (default: eight fields)")
      ->type_name("FIELD")
      ->allow_extra_args(false);
  app.add_option("--svg", folder, "Draw Figure 5 for each field, in this folder")
      ->check(CLI::ExistingDirectory);
  cli::add_field_flags(app, options);
  app.parse(argc, argv);
  pin_to_current_core();

  Experiments experiments;
  for (const std::string& name : fields) {
    const Experiment& experiment = experiments.emplace_back(
        run_experiment(runtime::BinaryPlanner(name, runtime::read_options(&options)).problem));
    if (!folder.empty())
      profile::replace_file(folder + "/figure-5-" + std::to_string(experiment.degree) + ".svg",
                            figure_5_svg(experiment));
  }
  for (const auto part : {table_2, figure_1, figure_4, figure_5, table_3})
    cli::write_output(part(experiments) + "\n");
}

}  // namespace
}  // namespace gfjit::bench

int main(int argc, char** argv) {
  return gfjit::cli::run_program("paper", "Repeats the experiments of the Itoh-Tsujii paper",
                                 [&](CLI::App& app) { gfjit::bench::run(app, argc, argv); });
}
