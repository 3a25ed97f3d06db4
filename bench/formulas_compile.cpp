// The time that it takes to make a field, a formula or a matrix, and to free it.
#include <optional>
#include <random>

#include "bench/formulas.hpp"
#include "bench/report.hpp"
#include "cli/output.hpp"

namespace gfjit::bench {
namespace {

// Each statement needs the one before it, so none is dead or shared, and few values live at once.
std::string chain_formula(std::size_t operations, bool divides) {
  std::mt19937_64 random(1);
  std::vector<std::string> values{"r", "d", "c", "b", "a"};
  const std::size_t operands = values.size();
  std::string text = "in a, b, c, d; uniform r; out y\n";
  for (std::size_t i = 0, statements = operations / 2; i < statements; ++i) {
    const std::string name = i + 1 == statements ? "y" : "t" + std::to_string(i);
    text.append(name).append(" = ").append(values.back());
    text.append(divides && i == statements / 2 ? " / " : " * ");
    text.append(values[values.size() - 2 - random() % 4]);
    text.append(" + ").append(values[i % operands]).append("\n");
    values.push_back(name);
  }
  return text;
}

// Timing is repeated, so the first call, which meets cold caches, is shown apart.
void time_compiling(const std::string& name, const Workload& work, double seconds) {
  const double first_ms = 1e3 * seconds_taken([&] { work(1); });
  cli::write_output(row(name, {figure(race({work}, seconds).front().ns / 1e6), figure(first_ms)}));
  cli::flush_output();
}

struct CompiledField {
  const char* label;
  const char* name;
  std::uint32_t bits;
  std::size_t most_operations;
};

void add_formulas(const FormulaSetup& setup, const CompiledField& spec) {
  std::optional<BuiltField> made;
  const auto add = [&](std::size_t operations, bool divides) {
    const std::string name = std::string(spec.label) + " " + std::to_string(operations) +
                             (divides ? " with a division" : " operations");
    if (!setup.wants(name)) return;
    const BuiltField& field =
        made ? *made : made.emplace(setup.builds.front(), spec.name, setup.options);
    const std::string text = chain_formula(operations, divides);
    time_compiling(name, repeat([&] { const BuiltFormula formula(field, text, spec.bits); }),
                   setup.seconds);
  };
  add(20, false);
  add(20, true);
  for (std::size_t operations = 200; operations <= spec.most_operations; operations *= 10)
    add(operations, false);
}

void add_matrix(const FormulaSetup& setup, const std::string& name, std::size_t rows,
                std::size_t columns) {
  if (!setup.wants(name)) return;
  const BuiltField field(setup.builds.front(), "0x11d", setup.options);
  Element entries(rows * columns);
  std::mt19937_64 random(1);
  for (std::uint64_t& entry : entries) entry = 2 + random() % 254;
  time_compiling(name, repeat([&] { const BuiltFormula matrix(field, entries, rows, columns, 8); }),
                 setup.seconds);
}

}  // namespace

void time_field_inits(const FormulaSetup& setup) {
  RatioTable table("Repeated init and free of a field, at the effort 'estimate': milliseconds");
  gfjit_options options = setup.options;
  options.effort = GFJIT_EFFORT_ESTIMATE;
  for (const char* name : {"aes", "16", "ghash", "B-233", oef_name}) {
    const std::string label = std::string("init ") + name;
    if (!setup.wants(label)) continue;
    std::vector<Entrant> entrants;
    entrants.reserve(setup.builds.size());
    for (const Build& build : setup.builds)
      entrants.push_back(
          {build.name(), repeat([&] { const BuiltField field(build, name, options); })});
    std::vector<double> milliseconds;
    for (const Timing& timing : check_and_race(label, entrants, {}, setup.seconds))
      milliseconds.push_back(timing.ns / 1e6);
    table.add(label, entrants, milliseconds);
  }
  table.finish();
}

void time_compilation(const FormulaSetup& setup) {
  cli::write_output("Init and free of a formula or a matrix: milliseconds\n" +
                    row("", {"repeated", "first"}));
  for (const CompiledField& field : {CompiledField{"ghash", "ghash", 64, 20'000},
                                     {"aes", "aes", 8, 20'000},
                                     {"B-233", "B-233", 64, 20},
                                     {"oef", oef_name, 64, 20}})
    add_formulas(setup, field);
  add_matrix(setup, "matrix 10+4", 4, 10);
  add_matrix(setup, "matrix 64 by 64", 64, 64);
  add_matrix(setup, "matrix 256 by 256", 256, 256);
  cli::write_output("\n");
}

}  // namespace gfjit::bench
