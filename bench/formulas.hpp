// What the groups of bench/formulas share.
#pragma once

#include <gfjit/formula.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "bench/build.hpp"
#include "bench/harness.hpp"
#include "bench/plugin.hpp"

namespace gfjit::bench {

// The field that rows call "oef".
inline constexpr const char* oef_name = "p=2^31-1,m=6,w=7";

struct FormulaSetup {
  gfjit_options options = GFJIT_OPTIONS_INIT;
  std::vector<Build> builds;
  std::vector<std::pair<std::string, Plugin>> peers;
  std::string isal;  // the path of a library, or empty for the system's
  std::vector<std::string> cases;
  double seconds = 0.2;

  // Whether the name contains one of `cases`, or there are none.
  [[nodiscard]] bool wants(const std::string& name) const;
};

void time_erasure_codes(const FormulaSetup& setup);
void time_array_targets(const FormulaSetup& setup);
void time_array_sweep(const FormulaSetup& setup);
void time_oef_products(const FormulaSetup& setup);
void time_odd_primes(const FormulaSetup& setup);
void time_fused_formulas(const FormulaSetup& setup);
void time_field_inits(const FormulaSetup& setup);
void time_compilation(const FormulaSetup& setup);

// Of the linked build.
struct BuiltFormula : Built<gfjit_formula> {
  BuiltFormula(const BuiltField& field, const std::string& text, std::uint32_t bits);
  BuiltFormula(const BuiltField& field, const Element& entries, std::size_t rows,
               std::size_t columns, std::uint32_t bits);
};

// Whether gfjit may use GFNI, or VPCLMULQDQ, in that field. Its rivals are held to the same.
bool may_use(std::uint32_t feature, const BuiltField& field, const gfjit_options& options);

// Arrays of random bytes, each aligned to a cache line. Their starts are spread over a page, so
// that they do not compete for the same cache sets.
class Arrays {
 public:
  Arrays(std::size_t count, std::size_t bytes);

  template <class Digit = std::uint8_t>
  [[nodiscard]] Digit* at(std::size_t index) {
    return reinterpret_cast<Digit*>(storage_.data() + first_ + index * stride_);
  }
  // Those arrays, and the gap after each, where a stray store would land.
  [[nodiscard]] std::span<std::uint8_t> range(std::size_t index, std::size_t count) {
    return {at(index), count * stride_};
  }

 private:
  std::size_t stride_;
  std::vector<std::uint8_t> storage_;
  std::size_t first_;
};

struct Entrant {
  std::string name;
  Workload work;
};

template <class Call>
Workload repeat(Call call) {
  return [call = std::move(call)](std::uint64_t steps) {
    for (; steps > 0; --steps) call();
  };
}

// The addresses outlive the workload.
Workload repeat_kernel(gfjit_array_fn kernel, void* const* outputs, const void* const* inputs,
                       std::size_t count);

// Throws unless all entrants leave the same bytes in `outputs`, from the same start.
std::vector<Timing> check_and_race(const std::string& name, const std::vector<Entrant>& entrants,
                                   std::span<std::uint8_t> outputs, double seconds);

// To three digits, or to the unit.
std::string figure(double value);

// Prints each row as it comes: a figure for each entrant, then each rival's ratio to the first.
class RatioTable {
 public:
  explicit RatioTable(std::string title) : title_(std::move(title)) {}

  // All rows have the same entrants. A rival that sits a row out has the figure 0.
  void add(const std::string& name, const std::vector<Entrant>& entrants,
           const std::vector<double>& figures);
  void add_cycles(const std::string& name, const std::vector<Entrant>& entrants,
                  const std::vector<Timing>& timings, std::size_t units);
  // Prints each rival's mean and least ratio.
  void finish() const;

 private:
  std::string title_;
  std::size_t rows_ = 0;
  std::vector<std::vector<double>> ratios_;
};

}  // namespace gfjit::bench
