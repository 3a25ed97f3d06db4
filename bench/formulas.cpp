// Times formulas, matrices and the array calls, beside peers, intrinsics and another build.
#include "bench/formulas.hpp"

#include <array>
#include <string>
#include <vector>

#include "bench/flags.hpp"

namespace gfjit::bench {
namespace {

struct Group {
  const char* name;
  void (*time)(const FormulaSetup&);
};

constexpr std::array groups{
    Group{"erasure", time_erasure_codes}, Group{"arrays", time_array_targets},
    Group{"sweep", time_array_sweep},     Group{"fused", time_fused_formulas},
    Group{"primes", time_odd_primes},     Group{"init", time_field_inits},
    Group{"compile", time_compilation}};

void run(CLI::App& app, int argc, char** argv) {
  FormulaSetup setup;
  std::uint32_t chosen = 0;
  std::vector<std::pair<std::string, std::uint32_t>> choices;
  choices.reserve(groups.size());
  for (const Group& group : groups) choices.emplace_back(group.name, 1U << choices.size());
  std::vector<std::string> plugins;
  std::string baseline;
  cli::add_bits(app, "--only", chosen, "The groups to time, joined by commas", choices);
  app.add_option("--case", setup.cases, "Only the rows whose names contain this; repeatable")
      ->type_name("TEXT")
      ->allow_extra_args(false);
  app.add_option("--seconds", setup.seconds, "Time spent on each row")
      ->check(CLI::Range(0.0, 3600.0))
      ->capture_default_str();
  app.add_option("--isal", setup.isal, "ISA-L's shared library (default: the system's)")
      ->type_name("LIBRARY.so")
      ->check(CLI::Validator(CLI::ExistingFile).description(""));
  add_baseline_flag(app, baseline);
  add_peer_flag(app, plugins);
  cli::add_field_flags(app, setup.options);
  app.parse(argc, argv);
  setup.builds = builds_with(baseline);
  for (const std::string& text : plugins) {
    const auto [name, path] = name_and_library(text);
    setup.peers.emplace_back(name, Plugin(path));
  }

  cli::write_output("On core " + std::to_string(pin_to_current_core()) +
                    ". A ratio above 1 means that gfjit is faster.\n\n");
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (chosen == 0 || (chosen & choices[i].second) != 0) groups[i].time(setup);
  }
}

}  // namespace
}  // namespace gfjit::bench

int main(int argc, char** argv) {
  return gfjit::cli::run_program("formulas", "Times formulas, matrices and the array calls",
                                 [&](CLI::App& app) { gfjit::bench::run(app, argc, argv); });
}
