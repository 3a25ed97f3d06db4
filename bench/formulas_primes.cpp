// Arrays in the fields of proof systems, against peers that keep them in a layout of their own.
#include <algorithm>
#include <initializer_list>
#include <optional>
#include <random>
#include <stdexcept>

#include "bench/formulas_arrays.hpp"
#include "cli/output.hpp"

namespace gfjit::bench {
namespace {

constexpr std::size_t array_count = 512;

// On the quarters of two tables. The sums are the next round's polynomial at 0 and at infinity; a
// prover has its value at 1 from the claim.
constexpr const char* sumcheck_round =
    "in a0, a1, a2, a3, b0, b1, b2, b3; uniform r; out x0, x1, y0, y1; sum constant, leading\n"
    "x0 = a0 + r*(a2 - a0); x1 = a1 + r*(a3 - a1)\n"
    "y0 = b0 + r*(b2 - b0); y1 = b1 + r*(b3 - b1)\n"
    "constant = x0*y0; leading = (x1 - x0)*(y1 - y0)";

// No residue is zero, since a peer's batch of inversions need not allow for that.
JobOperands random_operands(const BuiltField& field, std::size_t count) {
  std::mt19937_64 random(1);
  const std::uint64_t p = gfjit_characteristic(field.get());
  const auto elements = [&](std::size_t length) {
    Element words(length * field.words());
    std::ranges::generate(words, [&] { return 1 + random() % (p - 1); });
    return words;
  };
  return {count, elements(count), elements(count), elements(1)};
}

// In the order that array_work takes.
template <class Digit>
Arrays arrays_of(const JobOperands& operands) {
  Arrays arrays(4, operands.a.size() * sizeof(Digit));
  std::size_t index = 0;
  for (const Element* words : {&operands.a, &operands.b, &operands.c}) {
    std::ranges::transform(*words, arrays.at<Digit>(++index),
                           [](std::uint64_t word) { return static_cast<Digit>(word); });
  }
  return arrays;
}

class PrimeTable {
 public:
  PrimeTable(const FormulaSetup& setup, const std::string& title)
      : setup_(setup), table_(title + ": cycles for each element") {}

  template <class Digit>
  void add_calls(const std::string& field_name, std::initializer_list<Call> calls) {
    std::optional<BuiltField> field;
    for (const Call call : calls) {
      const std::string name =
          field_name + " u" + std::to_string(8 * sizeof(Digit)) + " " + name_of(call);
      if (!setup_.wants(name)) continue;
      if (!field) field = open(field_name);
      if (!field) return;
      add_call<Digit>({name, field_name, name_of(call), random_operands(*field, array_count)},
                      *field, call);
    }
  }

  // It folds in place, as a prover does. The next step then has other tables, and the same work.
  void add_sumcheck(const std::string& field_name, int variables) {
    using Digit = std::uint32_t;
    const std::string name = field_name + " sumcheck 2^" + std::to_string(variables);
    if (!setup_.wants(name)) return;
    const BuiltField field(setup_.builds.front(), field_name, setup_.options);
    const BuiltFormula formula(field, sumcheck_round, 32);
    const Row row{name, field_name, "sumcheck",
                  random_operands(field, std::size_t{1} << variables)};
    Arrays arrays = arrays_of<Digit>(row.operands);
    Digit* const sums = arrays.at<Digit>(0);
    Digit* const a = arrays.at<Digit>(1);
    Digit* const b = arrays.at<Digit>(2);
    const std::size_t quarter = row.operands.a.size() / 4;
    std::vector<const void*> inputs;
    for (const Digit* table : {a, b}) {
      for (std::size_t i = 0; i < 4; ++i) inputs.push_back(table + i * quarter);
    }
    inputs.push_back(arrays.at<Digit>(3));
    const std::array<void*, 6> outputs{a, a + quarter, b, b + quarter, sums, sums + field.words()};
    hold<Digit>(row,
                repeat_kernel(gfjit_formula_fn(formula.get()), outputs.data(), inputs.data(),
                              row.operands.count / 4),
                {{a, 2 * quarter}, {b, 2 * quarter}, {sums, 2 * field.words()}});
  }

  void finish() const {
    table_.finish();
    if (!skipped_.empty()) cli::write_output(skipped_ + "\n");
  }

 private:
  struct Row {
    std::string name;
    std::string field;
    std::string work;
    JobOperands operands;
  };

  std::optional<BuiltField> open(const std::string& name) {
    try {
      return BuiltField(setup_.builds.front(), name, setup_.options);
    } catch (const std::runtime_error& error) {
      skipped_ += "Skipped " + name + ": " + error.what() + "\n";
      return std::nullopt;
    }
  }

  template <class Digit>
  void add_call(Row row, const BuiltField& field, Call call) {
    const bool by_residue = call == Call::base_scale_add;
    if (by_residue) std::fill(row.operands.c.begin() + 1, row.operands.c.end(), 0);
    Arrays arrays = arrays_of<Digit>(row.operands);
    const std::span<const Digit> result(arrays.at<Digit>(0),
                                        call == Call::dot ? field.words() : row.operands.a.size());
    if (!by_residue || sizeof(Digit) < sizeof(std::uint64_t)) {
      hold<Digit>(row, array_work<Digit>(field, call, arrays, array_count), {result});
      return;
    }
    // No array call on words takes a residue.
    const BuiltFormula formula(field, "in a, b; uniform base c; out y; y = a*c + b", 64);
    const std::array<void*, 1> outputs{arrays.at(0)};
    const std::array<const void*, 3> inputs{arrays.at(1), arrays.at(2), arrays.at(3)};
    hold<Digit>(
        row,
        repeat_kernel(gfjit_formula_fn(formula.get()), outputs.data(), inputs.data(), array_count),
        {result});
  }

  // `results` are where gfjit's workload leaves the parts of its result.
  template <class Digit>
  void hold(const Row& row, const Workload& own,
            std::initializer_list<std::span<const Digit>> results) {
    own(1);
    Element expected;
    for (const auto part : results) expected.insert(expected.end(), part.begin(), part.end());
    race_peers(row, own, expected);
  }

  void race_peers(const Row& row, const Workload& own, const Element& expected) {
    std::vector<Entrant> columns{{"gfjit", {}}};
    std::vector<Workload> workloads{own};
    std::vector<std::size_t> column_of{0};
    for (const auto& [name, plugin] : setup_.peers) {
      if (!plugin.has_jobs()) continue;
      for (const PeerJob& job : plugin.open_jobs(row.field, row.work, row.operands)) {
        Element result(expected.size());
        job.run(job.handle.get(), 1);
        job.write_result(job.handle.get(), result.data());
        if (result != expected)
          throw std::runtime_error(name + " and gfjit disagree on " + row.name);
        workloads.emplace_back([job](std::uint64_t steps) { job.run(job.handle.get(), steps); });
        column_of.push_back(columns.size());
      }
      columns.push_back({name, {}});
    }
    const std::vector<Timing> timings =
        race(workloads, setup_.seconds * static_cast<double>(workloads.size()) / 2);
    std::vector<Timing> quickest(columns.size());
    for (std::size_t i = 0; i < timings.size(); ++i) {
      Timing& best = quickest[column_of[i]];
      if (best.cycles == 0 || timings[i].cycles < best.cycles) best = timings[i];
    }
    table_.add_cycles(row.name, columns, quickest, row.operands.count);
  }

  const FormulaSetup& setup_;
  RatioTable table_;
  std::string skipped_;
};

}  // namespace

void time_odd_primes(const FormulaSetup& setup) {
  using enum Call;
  PrimeTable extensions(setup, "Extensions, 512 elements");
  const auto in_extensions = {multiply, scale_add, base_scale_add, dot, invert};
  extensions.add_calls<std::uint32_t>("babybear^4", in_extensions);
  extensions.add_calls<std::uint32_t>("koalabear^4", in_extensions);
  extensions.add_calls<std::uint64_t>("goldilocks^2", in_extensions);
  extensions.add_calls<std::uint32_t>("qm31", in_extensions);
  extensions.finish();

  PrimeTable primes(setup, "Prime fields, 512 elements");
  const auto in_primes = {multiply, scale_add, dot, invert};
  primes.add_calls<std::uint32_t>("babybear", in_primes);
  primes.add_calls<std::uint32_t>("koalabear", in_primes);
  primes.add_calls<std::uint64_t>("goldilocks", in_primes);
  primes.finish();

  // The short tables stay in the caches, and so show how much of the long round waits for memory.
  for (const int variables : {10, 20}) {
    PrimeTable round(setup, "A sumcheck round on two tables");
    round.add_sumcheck("babybear^4", variables);
    round.finish();
  }

  time_oef_products(setup);
}

}  // namespace gfjit::bench
