// What an init costs, how well it predicts, and how steadily it chooses.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "bench/child.hpp"
#include "bench/flags.hpp"
#include "bench/harness.hpp"
#include "bench/inverter.hpp"
#include "bench/report.hpp"
#include "field/names/modulus.hpp"
#include "profile/statistics.hpp"

namespace gfjit::bench {
namespace {

using nlohmann::json;

struct Request {
  std::vector<Build> builds;
  gfjit_options options = GFJIT_OPTIONS_INIT;
  int repeats = 9;
  int inits = 20;
  int core = 0;
  bool lists_plans = false;
};

double status_mib(const std::string& key) {
  std::ifstream status("/proc/self/status");
  double kib = 0;
  for (std::string word; status >> word;) {
    if (word == key) status >> kib;
  }
  return kib / 1024;
}

// The first init of a new process.
json first_init(const std::function<BuiltField()>& init) {
  return json::parse(in_child([&] {
    const double before = status_mib("VmRSS:");
    const double heap_before = status_mib("RssAnon:");
    std::optional<BuiltField> field;
    const double seconds = seconds_taken([&] { field = init(); });
    const double peak = status_mib("VmHWM:") - before;
    const double kept = status_mib("RssAnon:") - heap_before;
    const json plan = json::parse(field.value().plan_as_json());
    const double tables =
        plan["pages"] == "hugetlb" ? 0 : plan["mapped_bytes"].get<double>() / (1 << 20);
    return json{{"ms", seconds * 1e3},
                {"peak", peak},
                {"kept", kept - tables},
                {"saved", field.value().saved_profile()}}
        .dump();
  }));
}

std::vector<std::string> startup_cells(const std::string& name, const Request& request) {
  gfjit_options strict = request.options;
  strict.require_profile = 1;
  struct Starts {
    std::vector<double> cold;
    std::vector<double> warm;
    double peak = 0;
    double kept = 0;
  };
  std::vector<Starts> all(request.builds.size());
  for (int i = 0; i < request.repeats; ++i) {
    for (auto starts = all.begin(); const Build& build : request.builds) {
      const json first = first_init([&] { return BuiltField(build, name, request.options); });
      const std::string saved = first["saved"];
      starts->cold.push_back(first["ms"]);
      starts->warm.push_back(
          first_init([&] { return BuiltField(build, name, strict, saved); })["ms"]);
      starts->peak = std::max(starts->peak, first["peak"].get<double>());
      starts->kept = std::max(starts->kept, first["kept"].get<double>());
      ++starts;
    }
  }
  std::vector<std::string> cells;
  for (const auto& [cold, warm, peak, kept] : all) {
    cells.insert(cells.end(), {fixed(profile::median(cold), 1), fixed(profile::median(warm), 2),
                               fixed(peak, 1), fixed(kept, 1)});
  }
  return cells;
}

// Of the frontier whose error is the middle one.
std::vector<std::string> prediction_cells(const std::string& name, const Request& request) {
  std::multimap<double, std::vector<std::string>> by_median;
  for (int i = 0; i < (request.repeats + 1) / 2; ++i) {
    std::optional<Frontier> frontier;
    const double seconds = seconds_taken([&] { frontier.emplace(Field(name, request.options)); });
    std::vector<double> errors;
    for (const gfjit_tradeoff& point : frontier.value().points()) {
      if (point.measured_ns > 0)
        errors.push_back(100 * std::abs(point.predicted_ns / point.measured_ns - 1));
    }
    if (errors.empty()) return {"-"};
    const double median = profile::median(errors);
    by_median.insert({median,
                      {std::to_string(errors.size()), fixed(median, 1),
                       fixed(std::ranges::max(errors), 1), fixed(seconds, 1)}});
  }
  return std::next(by_median.begin(), std::ssize(by_median) / 2)->second;
}

std::string count_close(const std::vector<double>& cycles) {
  const double limit = 1.05 * std::ranges::min(cycles);
  return std::to_string(std::ranges::count_if(cycles, [&](double of) { return of <= limit; })) +
         " of " + std::to_string(cycles.size());
}

// Of a saved plan.
std::string summary_of(const json& plan) {
  std::string text;
  for (const json& choice : plan["arithmetic"]) text += choice.dump() + " ";
  for (const json& step : plan["chain"]) {
    text += " " + step["sum"].dump();
    if (step.contains("chunks"))
      text += "*" + step["block_bits"].dump() + "/" + step["chunks"].dump() +
              (step["premultiplies"] ? "p" : "");
  }
  return plan["descents"].empty() ? text : text + ", after a norm";
}

// Cycles of the saved plans, timed side by side.
std::vector<double> cycles_of(const std::vector<std::string>& profiles, const std::string& name,
                              const gfjit_options& options) {
  std::mt19937_64 random(1);
  std::vector<Workload> workloads;
  for (const std::string& saved : profiles) {
    const BuiltField field({}, name, options, saved);
    const int degree = static_cast<int>(gfjit_degree(field.get()));
    workloads.emplace_back(
        [run = inverter_of(field).run, x = random_element(degree, random),
         c = random_element(degree, random)](std::uint64_t steps) mutable { run(x, c, steps); });
  }
  std::vector<double> cycles;
  for (const Timing& timing : race(workloads, 0.15 * static_cast<double>(profiles.size())))
    cycles.push_back(timing.cycles);
  return cycles;
}

std::vector<std::string> effort_cells(const std::string& name, const Request& request) {
  std::vector<std::uint32_t> efforts{GFJIT_EFFORT_ESTIMATE, GFJIT_EFFORT_THOROUGH};
  efforts.insert(efforts.end(), static_cast<std::size_t>(request.repeats), GFJIT_EFFORT_MEASURE);
  gfjit_options options = request.options;
  std::vector<std::string> profiles;
  for (const std::uint32_t effort : efforts) {
    options.effort = effort;
    profiles.push_back(first_init([&] { return BuiltField({}, name, options); })["saved"]);
  }
  // A profile serves any request for as much effort or less.
  options.effort = GFJIT_EFFORT_ESTIMATE;
  options.require_profile = 1;
  const std::vector<double> cycles = cycles_of(profiles, name, options);
  const double best = std::ranges::min(cycles);
  const std::vector<double> measured(cycles.begin() + 2, cycles.end());
  return {fixed(best, 0), fixed(cycles[0] / best, 2), fixed(profile::median(measured) / best, 2),
          fixed(cycles[1] / best, 2)};
}

std::vector<std::string> steadiness_cells(const std::string& name, const Request& request) {
  std::vector<std::string> profiles;
  {
    const BusyNeighbour neighbour(request.core);
    while (std::ssize(profiles) < request.inits)
      profiles.push_back(
          first_init([&] { return BuiltField({}, name, request.options); })["saved"]);
  }
  // Copies of one plan differ too, by where their tables lie and the noise that they meet.
  const auto inits = std::ssize(profiles);
  profiles.resize(2 * profiles.size(), profiles.front());
  std::vector<double> cycles = cycles_of(profiles, name, request.options);
  const std::vector<double> copies(cycles.begin() + inits, cycles.end());
  cycles.resize(copies.size());
  for (std::size_t i = 0; request.lists_plans && i < cycles.size(); ++i)
    cli::write_output(row("", {fixed(cycles[i], 0)}, summary_of(json::parse(profiles[i])["plan"])));
  return {count_close(cycles), fixed(std::ranges::min(cycles), 0),
          fixed(profile::median(cycles), 0), fixed(std::ranges::max(cycles), 0),
          count_close(copies)};
}

void run(CLI::App& app, int argc, char** argv) {
  Request request;
  std::vector<std::string> fields;
  std::string baseline;
  std::vector<std::uint32_t> parts{0, 1, 2, 3};
  app.add_option("--field", fields,
                 "A field; repeatable (default: eight fields, and for start-up two more)")
      ->type_name("FIELD")
      ->allow_extra_args(false);
  app.add_option("--only", parts, "The tables to make, joined by commas")
      ->delimiter(',')
      ->transform(
          cli::one_of({{"startup", 0}, {"prediction", 1}, {"steadiness", 2}, {"efforts", 3}}));
  app.add_option("--repeats", request.repeats, "Inits behind each median")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  app.add_option("--inits", request.inits, "Inits beside a busy core")
      ->check(CLI::Range(1, 200))
      ->capture_default_str();
  app.add_flag("--list", request.lists_plans, "Show each of those plans");
  add_baseline_flag(app, baseline);
  cli::add_field_flags(app, request.options);
  app.parse(argc, argv);
  request.builds = builds_with(baseline);
  std::vector<std::string> startup_fields = fields;
  if (fields.empty()) {
    startup_fields = fields = eight_fields();
    startup_fields.insert(startup_fields.end(), {"4093", "4096"});
  }
  request.core = pin_to_current_core();

  const auto table = [&](std::uint32_t part, const char* title,
                         const std::vector<std::string>& heads, auto cells) {
    if (std::ranges::count(parts, part) == 0) return;
    cli::write_output(title + ("\n" + row("", heads)));
    for (const std::string& name : part == 0 ? startup_fields : fields) {
      cli::write_output(
          row("m = " + std::to_string(field::parse_modulus(name).degree()), cells(name, request)));
      cli::flush_output();
    }
    cli::write_output("\n");
  };
  std::vector<std::string> startup_heads{"cold, ms", "saved, ms", "peak, MiB", "kept, MiB"};
  if (!baseline.empty())
    startup_heads.insert(startup_heads.end(),
                         {"base cold", "base saved", "base peak", "base kept"});
  table(0, "The first init of a process. Its peak includes the tables, and what it keeps does not.",
        startup_heads, startup_cells);
  table(1, "The error of the prediction along the frontier.",
        {"points", "median, %", "worst, %", "seconds"}, prediction_cells);
  table(2,
        "Plans chosen while another core is busy, then timed in cycles. The control is copies of "
        "one.",
        {"within 5%", "best", "median", "worst", "control"}, steadiness_cells);
  table(3, "Each effort's plan over the best of them all. For `measure` it is the median plan.",
        {"best, cycles", "estimate", "measure", "thorough"}, effort_cells);
}

}  // namespace
}  // namespace gfjit::bench

int main(int argc, char** argv) {
  return gfjit::cli::run_program("planner", "Times init, and checks its predictions and choices",
                                 [&](CLI::App& app) { gfjit::bench::run(app, argc, argv); });
}
