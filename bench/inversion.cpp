// Times inversion as the dependent chain x = 1/x + c, in gfjit and its peers.
#include <algorithm>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "bench/flags.hpp"
#include "bench/harness.hpp"
#include "bench/inverter.hpp"
#include "bench/plugin.hpp"
#include "bench/report.hpp"
#include "field/names/modulus.hpp"

namespace gfjit::bench {
namespace {

struct Contender {
  std::string name;
  OpenInverter open;
};

// gfjit comes first, as the base of the ratios.
std::vector<Contender> make_contenders(const std::string& baseline, const gfjit_options& options,
                                       bool shows_defences,
                                       const std::vector<std::string>& plugins) {
  std::vector<Contender> contenders;
  for (const Build& build : builds_with(baseline))
    contenders.push_back({build.name(), gfjit_inverter(build, options)});
  if (shows_defences) {
    gfjit_options constant_time = options;
    constant_time.constant_time = 1;
    contenders.push_back({"constant time", gfjit_inverter({}, constant_time)});
    contenders.push_back({"blinded, cheap source", blinded_inverter(options, false)});
    contenders.push_back({"blinded, getrandom", blinded_inverter(options, true)});
  }
#ifdef GFJIT_HAVE_NTL
  contenders.push_back({"NTL", open_ntl});
#endif
#ifdef GFJIT_HAVE_OPENSSL
  contenders.push_back({"OpenSSL", open_openssl});
#endif
  for (const std::string& text : plugins) {
    const auto [name, path] = name_and_library(text);
    if (std::ranges::count(contenders, name, &Contender::name) != 0) {
      throw CLI::ValidationError("--peer", "the name '" + name + "' is taken");
    }
    contenders.push_back({name, plugin_inverter(Plugin(path))});
  }
  return contenders;
}

Results measure(const field::Polynomial& modulus, const std::vector<Contender>& contenders,
                double seconds) {
  constexpr std::uint64_t checked_steps = 101;
  std::mt19937_64 random(1);
  const Element start = random_element(modulus.degree(), random);
  Element c = random_element(modulus.degree(), random);
  c[0] |= 1;  // with c = 0 the chain would only swing between two elements

  Results results;
  std::vector<Workload> workloads;
  Element expected;
  for (const Contender& contender : contenders) {
    std::optional<Inverter> inverter;
    const double init_seconds = seconds_taken([&] { inverter = contender.open(modulus); });
    if (!inverter) continue;

    Element x = start;
    inverter->run(x, c, checked_steps);
    if (results.empty()) expected = x;
    if (x != expected) {
      throw std::runtime_error(contender.name + " and " + results.front().contender +
                               " disagree modulo " + modulus.to_string());
    }
    results.push_back({contender.name, 0, 0, inverter->table_bytes, init_seconds * 1e3,
                       inverter->note, inverter->code_bytes});
    // Each run goes on from the last: a repeated stretch would train the caches and predictors.
    workloads.emplace_back(
        [run = inverter->run, x, c](std::uint64_t steps) mutable { run(x, c, steps); });
  }

  const std::vector<Timing> timings = race(workloads, seconds);
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i].cycles = timings[i].cycles;
    results[i].ns = timings[i].ns;
  }
  return results;
}

// Powers of two have norm plans, so a prime degree stands beside each.
std::vector<std::string> scaling_fields() {
  return {"61",  "64",   "127",  "128",  "251",  "256",  "509",
          "512", "1021", "1024", "2039", "2048", "4093", "4096"};
}

void run(CLI::App& app, int argc, char** argv) {
  gfjit_options options = GFJIT_OPTIONS_INIT;
  options.budget_bytes = 16 << 20;
  std::vector<std::string> fields;
  std::vector<std::string> plugins;
  std::string baseline;
  double seconds = 2;
  bool shows_scaling = false;
  bool shows_defences = false;
  add_contest_flags(app, fields, plugins);
  add_baseline_flag(app, baseline);
  app.add_option("--seconds", seconds, "Time spent on each field")
      ->check(CLI::Range(0.0, 3600.0))
      ->capture_default_str();
  app.add_flag("--scaling", shows_scaling,
               "End with one line for each field (default fields: degrees 61 to 4096)");
  app.add_flag("--defences", shows_defences, "Time constant-time and blinded inversion too");
  cli::add_field_flags(app, options);
  app.parse(argc, argv);
  if (fields.empty()) fields = shows_scaling ? scaling_fields() : eight_fields();

  std::vector<field::Polynomial> moduli(fields.size());
  std::ranges::transform(fields, moduli.begin(), field::parse_modulus);
  const std::vector<Contender> contenders =
      make_contenders(baseline, options, shows_defences, plugins);

  cli::write_output("One step of x = 1/x + c on core " + std::to_string(pin_to_current_core()) +
                    ", with a budget of " + std::to_string(options.budget_bytes) +
                    " bytes. A ratio above 1 means that gfjit is faster.\n\n");
  std::vector<Results> cases;
  for (const field::Polynomial& modulus : moduli) {
    cases.push_back(measure(modulus, contenders, seconds));
    cli::write_output(format_results(modulus.to_string(), cases.back()) + "\n");
    cli::flush_output();
  }
  cli::write_output(format_means(cases));
  if (shows_scaling) {
    std::vector<int> degrees(moduli.size());
    std::ranges::transform(moduli, degrees.begin(), &field::Polynomial::degree);
    cli::write_output("\n" + format_scaling(degrees, cases));
  }
}

}  // namespace
}  // namespace gfjit::bench

int main(int argc, char** argv) {
  return gfjit::cli::run_program("inversion", "Times inversion in gfjit and its peers",
                                 [&](CLI::App& app) { gfjit::bench::run(app, argc, argv); });
}
