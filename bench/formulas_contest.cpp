#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>
#include <stdexcept>

#include "bench/formulas.hpp"
#include "bench/report.hpp"
#include "cli/output.hpp"

namespace gfjit::bench {
namespace {

constexpr std::size_t line_bytes = 64;
constexpr std::size_t page_bytes = 4096;

std::size_t to_next_page(std::size_t bytes) {
  return (page_bytes - bytes % page_bytes) % page_bytes;
}

}  // namespace

bool FormulaSetup::wants(const std::string& name) const {
  return cases.empty() || std::ranges::any_of(cases, [&](const std::string& part) {
           return name.find(part) != std::string::npos;
         });
}

BuiltFormula::BuiltFormula(const BuiltField& field, const std::string& text, std::uint32_t bits)
    : Built(field.build, gfjit_formula_init, gfjit_formula_free, field.get(), text.c_str(), bits) {}

BuiltFormula::BuiltFormula(const BuiltField& field, const Element& entries, std::size_t rows,
                           std::size_t columns, std::uint32_t bits)
    : Built(field.build, gfjit_formula_init_matrix, gfjit_formula_free, field.get(), entries.data(),
            rows, columns, bits) {}

bool may_use(std::uint32_t feature, const BuiltField& field, const gfjit_options& options) {
  const gfjit_isa isa = gfjit_isa_in_use(field.get());
  if ((options.disabled_features & feature) != 0) return false;
  if (isa != GFJIT_ISA_AVX2 && isa != GFJIT_ISA_AVX512) return false;
#ifdef __x86_64__
  if (feature == GFJIT_FEATURE_GFNI) return __builtin_cpu_supports("gfni");
  return __builtin_cpu_supports("vpclmulqdq");
#else
  return false;
#endif
}

Arrays::Arrays(std::size_t count, std::size_t bytes)
    : stride_(bytes + to_next_page(bytes) +
              line_bytes * std::max<std::size_t>(1, page_bytes / line_bytes / count)),
      storage_(count * stride_ + page_bytes),
      first_(to_next_page(reinterpret_cast<std::uintptr_t>(storage_.data()))) {
  std::mt19937_64 random(1);
  for (std::size_t i = 0; i < count * stride_; i += sizeof(std::uint64_t)) {
    const std::uint64_t word = random();
    std::memcpy(at(0) + i, &word, sizeof word);
  }
}

Workload repeat_kernel(gfjit_array_fn kernel, void* const* outputs, const void* const* inputs,
                       std::size_t count) {
  return repeat([=] { kernel(outputs, inputs, count); });
}

std::vector<Timing> check_and_race(const std::string& name, const std::vector<Entrant>& entrants,
                                   std::span<std::uint8_t> outputs, double seconds) {
  const std::vector<std::uint8_t> start(outputs.begin(), outputs.end());
  std::vector<std::uint8_t> expected;
  std::vector<Workload> workloads;
  for (const Entrant& entrant : entrants) {
    entrant.work(1);
    if (workloads.empty()) expected.assign(outputs.begin(), outputs.end());
    if (!std::ranges::equal(outputs, expected))
      throw std::runtime_error(entrant.name + " and gfjit disagree on " + name);
    std::ranges::copy(start, outputs.begin());
    workloads.push_back(entrant.work);
  }
  std::vector<Timing> timings = race(workloads, seconds);
  // Results left behind would hide an entrant of the next contest that stores nothing.
  std::ranges::copy(start, outputs.begin());
  return timings;
}

std::string figure(double value) {
  return fixed(value, std::clamp(2 - static_cast<int>(std::floor(std::log10(value))), 0, 4));
}

void RatioTable::add(const std::string& name, const std::vector<Entrant>& entrants,
                     const std::vector<double>& figures) {
  if (rows_++ == 0) {
    ratios_.resize(entrants.size() - 1);
    std::vector<std::string> heads(entrants.size());
    std::ranges::transform(entrants, heads.begin(), &Entrant::name);
    heads.resize(heads.size() + ratios_.size(), "ratio");
    cli::write_output(title_ + "\n" + row("", heads));
  }
  std::vector<std::string> cells(figures.size());
  std::ranges::transform(figures, cells.begin(),
                         [](double value) { return value == 0 ? "-" : figure(value); });
  for (std::size_t i = 0; i < ratios_.size(); ++i) {
    const double ratio = figures[i + 1] / figures[0];
    cells.push_back(ratio == 0 ? "-" : fixed(ratios_[i].emplace_back(ratio), 2));
  }
  cli::write_output(row(name, cells));
  cli::flush_output();
}

void RatioTable::add_cycles(const std::string& name, const std::vector<Entrant>& entrants,
                            const std::vector<Timing>& timings, std::size_t units) {
  std::vector<double> cycles(timings.size());
  std::ranges::transform(timings, cycles.begin(), [&](const Timing& timing) {
    return timing.cycles / static_cast<double>(units);
  });
  add(name, entrants, cycles);
}

void RatioTable::finish() const {
  if (rows_ > 1 && !ratios_.empty()) {
    std::vector<std::string> means(ratios_.size() + 1);
    std::vector<std::string> least = means;
    for (const std::vector<double>& ratios : ratios_) {
      means.push_back(ratios.empty() ? "-" : fixed(geometric_mean(ratios), 2));
      least.push_back(ratios.empty() ? "-" : fixed(std::ranges::min(ratios), 2));
    }
    cli::write_output(row("geometric mean", means) + row("least", least));
  }
  if (rows_ > 0) cli::write_output("\n");
}

}  // namespace gfjit::bench
