// Times an export beside the library: its tuned code beside the JIT's, and its plain C beside the
// portable path and NTL.
#include <dlfcn.h>
#include <gfjit/export.h>

#include <cstdlib>
#include <gfjit/formula.hpp>
#include <random>
#include <string>
#include <vector>

#include "bench/flags.hpp"
#include "bench/harness.hpp"
#include "bench/inverter.hpp"
#include "bench/report.hpp"
#include "field/names/modulus.hpp"
#include "tests/support/folder.hpp"

namespace gfjit::bench {
namespace {

constexpr const char* fold_text = "in a, b; uniform r; out y; sum s; y = a + r*(b - a); s = y*y";
constexpr std::size_t fold_rows = 512;

struct Kernels {
  gfjit_unary_fn invert;
  gfjit_binary_fn multiply;
  gfjit_array_fn fold;
};

// The library stays until exit.
Kernels built(const test::Folder& folder, const std::string& compiler, const std::string& name,
              const std::string& flags) {
  const std::string command = "cd '" + folder.path("") + "' && " + compiler +
                              " -shared -fPIC gf.c " + flags + " -o " + name;
  // NOLINTNEXTLINE(bugprone-command-processor): the compiler is a command line, by the user's wish
  if (std::system(command.c_str()) != 0) throw std::runtime_error("this failed: " + command);
  void* const library = dlopen(folder.path(name).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error(dlerror());
  return {reinterpret_cast<gfjit_unary_fn>(dlsym(library, "gf_invert")),
          reinterpret_cast<gfjit_binary_fn>(dlsym(library, "gf_multiply")),
          reinterpret_cast<gfjit_array_fn>(dlsym(library, "gf_fold"))};
}

// A dependent chain of each kernel, and the formula on arrays in cache.
std::array<Steps, 3> jobs_of(const Kernels& kernels, const Field& field) {
  const std::size_t words = field.words();
  const std::uint64_t p = gfjit_characteristic(field.get());
  return {[=](Element& x, const Element& c, std::uint64_t steps) {
            for (; steps > 0; --steps) {
              kernels.invert(x.data(), x.data());
              if (p != 2) x[0] = x[0] + 1 == p ? 0 : x[0] + 1;
              for (std::size_t i = 0; p == 2 && i < words; ++i) x[i] ^= c[i];
            }
          },
          [=](Element& x, const Element& c, std::uint64_t steps) {
            for (; steps > 0; --steps) kernels.multiply(x.data(), x.data(), c.data());
          },
          [=](Element& x, const Element& c, std::uint64_t steps) {
            const std::array<void*, 2> outputs{x.data(), x.data()};
            const std::array<const void*, 3> inputs{x.data(), c.data(), c.data()};
            for (; steps > 0; --steps) kernels.fold(outputs.data(), inputs.data(), fold_rows);
          }};
}

Element random_array(const Field& field, std::size_t count, std::mt19937_64& random) {
  const std::uint64_t p = gfjit_characteristic(field.get());
  Element all;
  while (all.size() < count * field.words()) {
    for (const std::uint64_t word :
         p == 2 ? random_element(static_cast<int>(field.degree()), random) : Element{random() % p})
      all.push_back(word);
  }
  return all;
}

// For each job, the cycles of the JIT, the tuned code, the portable path, the plain C and perhaps
// NTL.
std::array<std::vector<double>, 3> measure(const std::string& name, gfjit_options options,
                                           const std::string& compiler, double seconds) {
  const Field field(name, options);
  options.max_isa = GFJIT_ISA_PORTABLE;
  const Field portable(name, options);
  const Formula folds[] = {{field, fold_text, 64}, {portable, fold_text, 64}};
  const test::Folder folder;
  const gfjit_named_formula fold{"fold", fold_text, 64};
  detail::check(gfjit_export(folder.path("").c_str(), "gf", field.get(), &fold, 1, nullptr));
  const auto in_library = [](const Field& of, const Formula& formula) {
    return Kernels{gfjit_invert_fn(of.get()), gfjit_multiply_fn(of.get()),
                   gfjit_formula_fn(formula.get())};
  };
  const std::array contenders{
      in_library(field, folds[0]), built(folder, compiler, "tuned.so", "gf_tuned.S"),
      in_library(portable, folds[1]), built(folder, compiler, "plain.so", "-DGF_NO_TUNED")};

  std::array<std::vector<double>, 3> cycles;
  for (std::size_t job = 0; job < cycles.size(); ++job) {
    std::vector<Steps> all;
    all.reserve(contenders.size() + 1);
    for (const Kernels& kernels : contenders) all.push_back(jobs_of(kernels, field)[job]);
#ifdef GFJIT_HAVE_NTL
    if (job == 0 && gfjit_characteristic(field.get()) == 2)
      all.push_back(open_ntl(field::parse_modulus(name)).value().run);
#endif
    std::mt19937_64 random(1);
    const std::size_t rows = job == 2 ? fold_rows : 1;
    const Element start = random_array(field, rows, random);
    const Element c = random_array(field, rows, random);
    std::vector<Workload> workloads;
    Element expected;
    // They share their arrays, since an array's alignment matters.
    Element x;
    for (const Steps& run : all) {
      run(x = start, c, 11);
      if (expected.empty()) expected = x;
      if (x != expected) throw std::runtime_error("the contenders disagree in " + name);
      workloads.emplace_back([&](std::uint64_t steps) { run(x, c, steps); });
    }
    for (const Timing& timing : race(workloads, seconds))
      cycles[job].push_back(timing.cycles / static_cast<double>(rows));
  }
  return cycles;
}

void run(CLI::App& app, int argc, char** argv) {
  gfjit_options options = GFJIT_OPTIONS_INIT;
  std::vector<std::string> fields;
  std::string compiler = "cc -O2";
  double seconds = 1;
  app.add_option("--field", fields, "A field; repeatable (default: eight fields)")
      ->allow_extra_args(false);
  app.add_option("--compiler", compiler, "The command that builds an export")
      ->capture_default_str();
  app.add_option("--seconds", seconds, "Time spent on each row")
      ->check(CLI::Range(0.0, 3600.0))
      ->capture_default_str();
  cli::add_field_flags(app, options);
  app.parse(argc, argv);
  if (fields.empty()) fields = eight_fields();

  cli::write_output("Cycles on core " + std::to_string(pin_to_current_core()) +
                    ". A ratio above 1 means that the export is faster.\n");
  std::vector<std::array<std::vector<double>, 3>> all;
  all.reserve(fields.size());
  for (const std::string& name : fields) all.push_back(measure(name, options, compiler, seconds));
  constexpr std::array titles{"One inversion", "One product", "One row of a fold with its sum"};
  for (std::size_t job = 0; job < titles.size(); ++job) {
    std::string text =
        std::string("\n") + titles[job] + "\n" +
        row("", {"JIT", "tuned", "ratio", "portable", "plain C", "ratio", "NTL", "ratio"});
    std::array<std::vector<double>, 3> ratios;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const std::vector<double>& cycles = all[i][job];
      std::vector<std::string> cells;
      for (std::size_t peer = 0; peer < cycles.size(); peer += 2) {
        const double own = cycles[peer == 0 ? 1 : 3];
        cells.push_back(fixed(cycles[peer], 1));
        if (peer < 4) cells.push_back(fixed(own, 1));
        cells.push_back(fixed(ratios[peer / 2].emplace_back(cycles[peer] / own), 2));
      }
      text += row(fields[i], cells);
    }
    const auto mean = [&](std::size_t i) {
      return ratios[i].empty() ? "" : fixed(geometric_mean(ratios[i]), 2);
    };
    cli::write_output(text +
                      row("geometric mean", {"", "", mean(0), "", "", mean(1), "", mean(2)}));
  }
}

}  // namespace
}  // namespace gfjit::bench

int main(int argc, char** argv) {
  return gfjit::cli::run_program("exports", "Times exported code beside the library",
                                 [&](CLI::App& app) { gfjit::bench::run(app, argc, argv); });
}
