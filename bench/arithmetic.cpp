// Times multiplication, the array calls and the quadratic extension, in gfjit and its peers.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "bench/flags.hpp"
#include "bench/operations.hpp"
#include "bench/peer_plugin.h"
#include "bench/plugin.hpp"
#include "bench/report.hpp"
#include "field/binary_field.hpp"
#include "field/names/modulus.hpp"

namespace gfjit::bench {
namespace {

struct Contest {
  const char* title;
  Steps (*ours)(const BuiltField&);
  const char* theirs;
  std::size_t elements = 1;
  bool is_quadratic = false;
};

constexpr std::array contests{
    Contest{"A batch of 256 inversions, each", batch_inversion, "gfjit_peer_invert_many",
            GFJIT_PEER_ARRAY_LENGTH},
    Contest{"An array of 256 products, each", array_multiplication, "gfjit_peer_multiply_many",
            GFJIT_PEER_ARRAY_LENGTH},
    Contest{"One multiplication, in a chain", multiplication_chain, "gfjit_peer_multiply"},
    Contest{"One inversion in the quadratic extension, in constant time", inversion_chain,
            "gfjit_peer_invert_quadratic", 1, true}};

struct Setup {
  gfjit_options options = GFJIT_OPTIONS_INIT;
  std::vector<Build> builds;
  std::vector<field::Polynomial> moduli;
  std::vector<std::pair<std::string, Plugin>> peers;
  double seconds = 1;
};

std::string degree_of(const field::Polynomial& modulus) {
  return "m = " + std::to_string(modulus.degree());
}

// Cycles for each element, gfjit's first. Nothing for an extension that has no rival.
std::vector<std::pair<std::string, double>> hold(const Contest& contest, const Setup& setup,
                                                 const field::Polynomial& modulus) {
  std::vector<std::pair<std::string, Steps>> entrants;
  entrants.reserve(setup.builds.size());
  for (const Build& build : setup.builds) entrants.emplace_back(build.name(), Steps());
  for (const auto& [name, plugin] : setup.peers) {
    const std::optional<PeerField> peer = plugin.open(modulus);
    if (const Steps steps = peer ? peer->steps_of(contest.theirs) : Steps())
      entrants.emplace_back(name, steps);
  }
  gfjit_options options = setup.options;
  if (contest.is_quadratic) {
    if (entrants.size() == 1 || modulus.degree() % 2 == 0 ||
        2 * modulus.degree() > field::max_degree)
      return {};
    options.quadratic = options.constant_time = 1;
  }
  std::vector<BuiltField> fields;
  for (const Build& build : setup.builds) {
    fields.emplace_back(build, modulus.to_string(), options);
    entrants[fields.size() - 1].second = contest.ours(fields.back());
  }
  const BuiltField& field = fields.front();

  std::mt19937_64 random(1);
  const Element start = random_elements(field, contest.elements, random);
  const Element c = random_elements(field, contest.elements, random);
  Element expected;
  std::vector<Workload> workloads;
  for (const auto& [name, steps] : entrants) {
    Element x = start;
    steps(x, c, 11);
    if (workloads.empty()) expected = x;
    if (x != expected)
      throw std::runtime_error(name + " and gfjit disagree modulo " + modulus.to_string());
    workloads.emplace_back([run = steps, x, c](std::uint64_t count) mutable { run(x, c, count); });
  }
  std::vector<std::pair<std::string, double>> cycles;
  for (const Timing& timing : race(workloads, setup.seconds))
    cycles.emplace_back(entrants[cycles.size()].first,
                        timing.cycles / static_cast<double>(contest.elements));
  return cycles;
}

void report(const Contest& contest, const Setup& setup) {
  std::string text;
  std::map<std::string, std::vector<double>> ratios;
  for (const field::Polynomial& modulus : setup.moduli) {
    const auto cycles = hold(contest, setup, modulus);
    if (cycles.size() == 1) text += row(degree_of(modulus), {fixed(cycles[0].second, 1)});
    for (std::size_t i = 1; i < cycles.size(); ++i) {
      const auto& [name, theirs] = cycles[i];
      const double ours = cycles[0].second;
      ratios[name].push_back(theirs / ours);
      text +=
          row(degree_of(modulus),
              {fixed(ours, 1), fixed(theirs, 1), fixed(theirs / ours, 2), fixed(ours - theirs, 1)},
              name);
    }
  }
  for (const auto& [name, all] : ratios) {
    double logarithm = 0;
    for (const double ratio : all) logarithm += std::log(ratio) / static_cast<double>(all.size());
    if (all.size() > 1)
      text += row("geometric mean", {"", "", fixed(std::exp(logarithm), 2), ""}, name);
  }
  if (!text.empty())
    cli::write_output(std::string(contest.title) + "\n" +
                      row("", {"gfjit", "peer", "ratio", "behind"}) + text + "\n");
  cli::flush_output();
}

void report_others(const Setup& setup, const field::Polynomial& modulus) {
  gfjit_options named = setup.options;
  named.operations = GFJIT_OPERATION_SQRT | GFJIT_OPERATION_SOLVE | GFJIT_OPERATION_FROBENIUS |
                     GFJIT_OPERATION_MULTIPLY | GFJIT_OPERATION_ARRAYS;
  std::vector<BuiltField> fields;
  std::vector<std::vector<NamedWork>> columns;
  for (const Build& build : setup.builds) {
    for (const gfjit_options& options : {setup.options, named})
      columns.push_back(other_operations(fields.emplace_back(build, modulus.to_string(), options)));
  }
  std::vector<std::string> heads{"as given", "all named", "baseline", "all named"};
  heads.resize(columns.size());
  std::string text = "One call at " + degree_of(modulus) +
                     "; 'add' multiplies by a constant first\n" + row("", heads);
  for (std::size_t i = 0; i < columns[0].size(); ++i) {
    std::vector<Workload> workloads(columns.size());
    std::ranges::transform(columns, workloads.begin(),
                           [&](const auto& all) { return all.at(i).work; });
    std::vector<std::string> cells;
    for (const Timing& timing : race(workloads, setup.seconds / 10))
      cells.push_back(fixed(timing.cycles, 0));
    text += row(columns[0][i].name, cells);
  }
  cli::write_output(text + "\n");
  cli::flush_output();
}

// Into another array, so that both stream through memory.
void report_long_arrays(const Setup& setup, const field::Polynomial& modulus, std::size_t length) {
  std::vector<BuiltField> fields;
  fields.reserve(setup.builds.size());
  for (const Build& build : setup.builds)
    fields.emplace_back(build, modulus.to_string(), setup.options);
  std::mt19937_64 random(1);
  const Element in = random_elements(fields.front(), length, random);
  Element out = in;
  const std::array lengths{length / 10, length};
  std::vector<Workload> workloads;
  for (const BuiltField& field : fields) {
    for (const std::size_t count : lengths) {
      workloads.emplace_back(
          [&, count, invert = GFJIT_IN(field.build, gfjit_invert_many)](std::uint64_t steps) {
            for (; steps > 0; --steps) invert(field.get(), out.data(), in.data(), count);
          });
    }
  }
  const std::vector<Timing> timings = race(workloads, 5 * setup.seconds);
  const auto each = [&](std::size_t i) {
    return timings[i].cycles / static_cast<double>(lengths[i % 2]);
  };
  std::string text =
      "Inverting a long array at " + degree_of(modulus) + "\n" + row("", {"each", "ratio"});
  for (std::size_t i = 0; i < timings.size(); ++i)
    text += row(std::to_string(lengths[i % 2]) + " elements",
                {fixed(each(i), 1), fixed(each(i) / each(0), 2)}, fields[i / 2].build.name());
  cli::write_output(text + "\n");
}

void run(CLI::App& app, int argc, char** argv) {
  Setup setup;
  setup.options.budget_bytes = 128 << 10;
  std::vector<std::string> fields;
  std::vector<std::string> plugins;
  std::string baseline;
  bool shows_others = false;
  std::size_t long_length = 0;
  add_contest_flags(app, fields, plugins);
  add_baseline_flag(app, baseline);
  app.add_option("--seconds", setup.seconds, "Time spent on each contest in each field")
      ->check(CLI::Range(0.0, 3600.0))
      ->capture_default_str();
  app.add_flag("--others", shows_others, "Time every other operation too, as given and named");
  app.add_option("--long", long_length, "Invert so many elements, and a tenth as many")
      ->check(CLI::Range(10, 1'000'000'000));
  cli::add_field_flags(app, setup.options);
  app.get_option("--budget")->default_str("128KiB");
  app.parse(argc, argv);
  setup.builds = builds_with(baseline);
  for (const std::string& name : fields.empty() ? eight_fields() : fields)
    setup.moduli.push_back(field::parse_modulus(name));
  for (const std::string& text : plugins) {
    const auto [name, path] = name_and_library(text);
    setup.peers.emplace_back(name, Plugin(path));
  }

  cli::write_output("Cycles on core " + std::to_string(pin_to_current_core()) +
                    ", with a budget of " + std::to_string(setup.options.budget_bytes) +
                    " bytes. A ratio above 1 means that gfjit is faster.\n\n");
  for (const Contest& contest : contests) report(contest, setup);
  for (const field::Polynomial& modulus : setup.moduli) {
    if (shows_others) report_others(setup, modulus);
    if (long_length > 0) report_long_arrays(setup, modulus, long_length);
  }
}

}  // namespace
}  // namespace gfjit::bench

int main(int argc, char** argv) {
  return gfjit::cli::run_program("arithmetic", "Times field arithmetic in gfjit and its peers",
                                 [&](CLI::App& app) { gfjit::bench::run(app, argc, argv); });
}
