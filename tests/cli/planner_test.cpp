// The commands profile and pareto, and the flags that steer the planner.
#include <cmath>
#include <regex>
#include <set>

#include "cli/command.hpp"
#include "cli/plot_axis.hpp"
#include "support/folder.hpp"
#include "support/inverts.hpp"

namespace gfjit::testing {
namespace {

using nlohmann::json;
using test::contains;

json json_of(Arguments arguments) {
  arguments.insert(arguments.end(), {"--format", "json"});
  const Outcome outcome = run_gfjit(arguments);
  INFO(outcome.errors);
  REQUIRE(outcome.status == 0);
  REQUIRE(outcome.errors.empty());
  return json::parse(outcome.output);
}

void check_refused(const Arguments& arguments, int status, const char* cause) {
  const Outcome outcome = run_gfjit(arguments);
  CHECK(contains(outcome.errors, cause));
  CHECK(outcome.status == status);
  CHECK(outcome.output.empty());
}

// Each has a white edge.
long markers_in(const std::string& svg) {
  const std::regex marker(R"(fill="#\w+" stroke="white"|fill="white" stroke="#)");
  return std::distance(std::sregex_iterator(svg.begin(), svg.end(), marker), {});
}

Arguments search(const Arguments& flags) {
  Arguments all{"search",   "--degree", "12",       "--mul",   "18.5",
                "--square", "36",       "--lookup", "49,44.25"};
  all.insert(all.end(), flags.begin(), flags.end());
  return all;
}

TEST_CASE("profile shows its measurements, and saves them for the other commands") {
  const test::Folder folder;
  const std::string path = folder.path("profile.json");
  const Outcome shown = run_gfjit({"profile", "GF(2^61)", "--budget", "64K", "--output", path});
  CHECK(shown.status == 0);
  for (const char* part : {"multiply", "square", "fitted jointly", "8-bit lookups", "n=2"})
    CHECK(contains(shown.output, part));
  const std::string saved = test::contents_of(path);

  CHECK(json_of({"profile", "GF(2^61)", "--budget", "64K", "--profile", path}) ==
        json::parse(saved));
  CHECK(json_of({"plan", "GF(2^61)", "--budget", "64K", "--profile", path})["profile"] == "used");
  CHECK(json_of({"pareto", "GF(2^61)", "--budget", "64K", "--profile",
                 path})["points"][0]["measured_ns"] > 0);

  const Outcome foreign = run_gfjit({"eval", "aes", "--profile", path, "inv", "53"});
  CHECK(foreign.output == "ca\n");
  CHECK(contains(foreign.errors, "foreign"));
  check_refused({"plan", "aes", "--profile", path, "--require-profile"}, 1, "modulus");
  check_refused({"plan", "aes", "--require-profile"}, 2, "--profile");
  check_refused({"profile", "aes", "--effort", "estimate", "--output", folder.path("no/file")}, 1,
                "no/file");
  CHECK(test::contents_of(path) == saved);
}

TEST_CASE("pareto gives the same points as a table, JSON and a plot") {
  const test::Folder folder;
  const Arguments arguments{"pareto",   "B-163", "--effort",
                            "estimate", "--svg", folder.path("plot.svg")};
  const json points = json_of(arguments)["points"];
  REQUIRE(points.size() > 3);
  const std::string table = run_gfjit(arguments).output;
  std::set<std::string> families;
  for (const json& point : points) {
    CHECK(point["measured_ns"].is_null());
    CHECK(contains(table, point["outline"]));
    families.insert(point["family"].get<std::string>());
  }
  const std::string svg = test::contents_of(folder.path("plot.svg"));
  CHECK(markers_in(svg) == std::ssize(points) + std::ssize(families));
  for (const char* part : {"(KiB)", "(ns)", "no tables", "predicted", "</svg>"})
    CHECK(contains(svg, part));

  CHECK(json_of({"pareto", "2", "--budget", "0", "--svg", folder.path("plot.svg")})["points"]
            .size() == 1);
  CHECK(!std::regex_search(test::contents_of(folder.path("plot.svg")), std::regex("nan|inf")));
}

TEST_CASE("the budget in a row of pareto's table is that of its point, to the byte") {
  const Arguments arguments{"pareto", "B-163", "--effort", "estimate", "--budget", "16K"};
  const std::string table = run_gfjit(arguments).output;
  std::vector<std::uint64_t> printed;
  const std::regex row(R"(\n +(\d+)(K?) +\d+\.\d )");
  for (std::sregex_iterator match(table.begin(), table.end(), row), end; match != end; ++match)
    printed.push_back(std::stoull((*match)[1]) * ((*match)[2] == "K" ? 1024 : 1));
  const json frontier = json_of(arguments);
  std::vector<std::uint64_t> budgets;
  for (const json& point : frontier["points"]) budgets.push_back(point["budget_bytes"]);
  CHECK(printed == budgets);
}

TEST_CASE("an axis holds its values, and its ticks keep apart") {
  const std::vector<std::vector<double>> samples{
      {0}, {5}, {0, 1e-3}, {99, 100}, {370, 1465}, {1, 3}, {0, 0.3, 9e5}, {1e-200, 1e200}};
  for (const std::vector<double>& values : samples) {
    for (const cli::Axis& axis : {cli::Axis::for_memory(values), cli::Axis::for_cost(values)}) {
      CAPTURE(values, axis.ticks());
      for (const double value : values) CHECK(std::abs(axis.place(value) - 0.5) <= 0.5);
      REQUIRE(!axis.ticks().empty());
      for (std::size_t i = 1; i < axis.ticks().size(); ++i)
        CHECK(axis.place(axis.ticks()[i]) - axis.place(axis.ticks()[i - 1]) > 0.05);
    }
  }
}

TEST_CASE("search takes a model, and with a table size gives the frontier") {
  // Five products and eleven squarings.
  CHECK(json_of(search({"--model", "table-free"}))["cost"] == 488.5);
  const test::Folder folder;
  const json result = json_of(search({"--table-size", "2K", "--svg", folder.path("plot.svg")}));
  const json& points = result["points"];
  REQUIRE(points.size() == 3);
  CHECK(points[0]["cost"] == 488.5);
  CHECK(points[2]["table_bytes"] == 4096);
  CHECK(result["cost"] == json_of(search({}))["cost"]);
  CHECK(markers_in(test::contents_of(folder.path("plot.svg"))) == 4);
  CHECK(json_of(search({"--table-size", "2K", "--budget", "4095"}))["cost"] == points[1]["cost"]);

  const double break_even = (points[1]["cost"].get<double>() - points[2]["cost"].get<double>()) / 2;
  for (const auto& [price, bytes] : {std::pair(break_even - 0.1, 4096), {break_even + 0.1, 2048}})
    CHECK(json_of(search(
              {"--table-size", "2K", "--price", std::to_string(price)}))["table_bytes"] == bytes);

  for (const char* path : {"-", "/dev/stdout"})
    CHECK(run_gfjit(search({"--table-size", "2K", "--svg", path})).output ==
          test::contents_of(folder.path("plot.svg")));

  check_refused(search({"--model", "best"}), 2, "minimum-length");
  check_refused(search({"--price", "1"}), 2, "--table-size");
  check_refused(search({"--table-size", "0"}), 1, "table size");
  check_refused(search({"--table-size", "1K", "--price", "nan"}), 1, "price");
}

TEST_CASE("the flag --chain compiles the caller's chain") {
  const json steps = json_of({"plan", "aes", "--chain", "1, 2s,3/2* 6,7/6s"})["steps"];
  REQUIRE(steps.size() == 4);
  CHECK(steps[1]["shift"] == 2);
  CHECK(steps[1]["method"] != "squarings");
  CHECK(steps[3]["shift"] == 6);
  CHECK(steps[3]["method"] == "squarings");
  CHECK(run_gfjit({"eval", "aes", "--chain", "2,4,6,7", "inv", "53"}).output == "ca\n");
  check_refused({"plan", "aes", "--chain", "2,4,7"}, 1, "step 3");
  for (const char* step : {"x", "3/", "3/0", "-3", "3**", "99999999999"})
    check_refused({"plan", "aes", "--chain", std::string("2,") + step}, 2, step);
  check_refused({"plan", "aes", "--chain", "2", "--profile", "file"}, 2, "excludes");
}

TEST_CASE("the flags --price and --time-limit reach the planner") {
  CHECK(json_of({"plan", "B-233", "--effort", "estimate", "--price", "1e6"})["table_bytes"] == 0);
  CHECK(json_of({"plan", "B-571", "--time-limit", "1"})["effort"] == "estimate");
  check_refused({"plan", "aes", "--price", "-1"}, 1, "price");
  check_refused({"plan", "aes", "--time-limit", "1s"}, 2, "whole number");
}

}  // namespace
}  // namespace gfjit::testing
