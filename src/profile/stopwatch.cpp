#include "profile/stopwatch.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <utility>

#include "profile/statistics.hpp"

namespace gfjit::profile {
namespace {

constexpr std::size_t most_calls = 1 << 16;  // ends the doubling under a coarse clock

template <class Work>
double elapsed_ns(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

template <class Sample>
double median_of_rounds(Sample sample) {
  std::vector<double> samples(quick_care.rounds);
  std::ranges::generate(samples, sample);
  return median(samples);
}

// A 64-bit product takes three cycles on the cores of the last decade.
constexpr int calibration_products = 2000;
constexpr int calibration_cycles = 3 * calibration_products;

double calibration_ns() {
  return elapsed_ns([] {
    std::uint64_t value = 3;
    for (int i = 0; i < calibration_products; ++i) {
      value *= value;
      asm volatile("" : "+r"(value));
    }
  });
}

// Random reads would take hundreds of calls to bring the tables back into the caches.
void sweep(std::span<const std::byte> tables) {
  constexpr std::size_t line_bytes = 64;
  for (std::size_t offset = 0; offset < tables.size(); offset += line_bytes)
    static_cast<void>(*static_cast<const volatile std::byte*>(&tables[offset]));
}

// They then need a while to find their levels. Beyond the size of the inner caches there is nothing
// more to wait for.
double settling_ns(std::size_t table_bytes) {
  return static_cast<double>(std::min<std::size_t>(table_bytes, 4 << 20)) / 8;
}

}  // namespace

// clock_getres is not asked: it tells of the kernel's timers, not of a sandbox that rounds
// readings.
bool is_clock_fine() { return median_of_rounds(calibration_ns) > 0; }

Stopwatch::Stopwatch(int degree, double cycle_ns)
    : element_(static_cast<std::size_t>(degree + 63) / 64 * 2, 0),
      low_word_mask_(~std::uint64_t{0} >> std::max(64 - degree, 0)),
      clock_overhead_ns_(median_of_rounds([] { return elapsed_ns([] {}); })),
      cycle_ns_(cycle_ns > 0 ? cycle_ns : median_of_rounds([this] { return present_cycle_ns(); })) {
}

// Where a product takes another time, the ratio of two readings still holds.
double Stopwatch::present_cycle_ns() const {
  constexpr double least_ns = 0.01;  // keeps a ratio finite
  return std::max((calibration_ns() - clock_overhead_ns_) / calibration_cycles, least_ns);
}

double Stopwatch::run(const Runner& runner, std::size_t calls) {
  const jit::UnaryFunction kernel = runner.kernel;
  std::uint64_t* const x = element_.data();
  std::uint64_t noise = noise_;
  const std::uint64_t mask = low_word_mask_;
  const double ns = elapsed_ns([&] {
    if (kernel == nullptr) {
      for (std::size_t i = 0; i < calls; ++i) runner.work();
      return;
    }
    for (std::size_t i = 0; i < calls; ++i) {
      // Without this the chain would fall into a short cycle, and read few table entries.
      x[0] ^= (noise += 0x9e3779b97f4a7c15) & mask;
      kernel(x, x);
    }
  });
  noise_ = noise;
  return std::max(ns - clock_overhead_ns_, 0.0);
}

// At least one batch. Gives the time of each.
double Stopwatch::run_for(const Runner& runner, std::size_t calls, double least_ns) {
  double ns = 0;
  std::size_t batches = 0;
  for (; batches == 0 || (ns < least_ns && batches < most_calls); ++batches)
    ns += run(runner, calls);
  return ns / static_cast<double>(batches);
}

// An outer cache may take in a line only after several visits, so this waits until gains stop.
void Stopwatch::settle(const Runner& runner, std::size_t calls) {
  constexpr int most_spells = 16;
  if (runner.random_tables.empty()) return;
  sweep(runner.random_tables);
  double last = HUGE_VAL;
  for (int spell = 0; spell < most_spells; ++spell) {
    const double before =
        std::exchange(last, run_for(runner, calls, settling_ns(runner.random_tables.size())));
    if (last > 0.98 * before) return;
  }
}

std::vector<double> Stopwatch::time(std::span<const Runner> runners, const Care& care,
                                    const std::function<void()>& after_round) {
  std::vector<std::size_t> calls;
  for (const Runner& runner : runners) {
    run(runner, 1);  // the first call faults the code in
    std::size_t count = 1;
    // One interrupted sample must not end the doubling.
    while (count < most_calls && (run(runner, count) < care.shortest_sample_ns ||
                                  run(runner, count) < care.shortest_sample_ns))
      count *= 2;
    calls.push_back(count);
  }

  std::vector<std::vector<double>> samples(runners.size());
  // Trials share their tables' memory, so in this order each finds its own in the outer caches.
  std::vector<std::size_t> order(runners.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t i) { return runners[i].random_tables.size(); });
  std::vector<double> cycles;
  for (std::size_t round = 0; round < care.rounds; ++round) {
    cycles.push_back(quiet_core.undisturbed([this] { return present_cycle_ns(); }));
    for (const std::size_t i : order) {
      // The others have pushed its code, and some of its tables, out of the caches.
      const Runner& runner = runners[i];
      if (round == 0 || care.settles_every_round) settle(runner, calls[i]);
      const auto sample = [&] {
        run_for(runner, calls[i] / 2 + 1, settling_ns(runner.random_tables.size()) / 16);
        return run(runner, calls[i]) / static_cast<double>(calls[i]);
      };
      samples[i].push_back(quiet_core.undisturbed(sample));
    }
    if (after_round) after_round();
  }
  // A clock drifts by a fraction. A larger change is a disturbance that the kernels may not share.
  const double scale = std::clamp(cycle_ns_ / median(cycles), 0.8, 1.25);
  std::vector<double> times;
  times.reserve(samples.size());
  for (const std::vector<double>& kernel_samples : samples)
    times.push_back(scale * quantile(kernel_samples, care.quantile));
  return times;
}

}  // namespace gfjit::profile
