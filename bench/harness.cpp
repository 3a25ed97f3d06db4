#include "bench/harness.hpp"

#include <sched.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <limits>
#include <system_error>

namespace gfjit::bench {
namespace {

// Short enough to fall between two timer interrupts.
constexpr double run_seconds = 0.5e-3;
// One operation that takes longer than this warms the caches by itself.
constexpr double longest_repeated_seconds = 20e-3;
// A disturbed calibration makes its round look quick, so the very best rounds are not believed.
constexpr double reported_quantile = 0.05;
constexpr double infinity = std::numeric_limits<double>::infinity();

// The time-stamp counter does not follow the core's clock, and virtual machines hide the cycle
// counter, so this times dependent instructions of known latency.
double seconds_per_cycle() {
  constexpr int iterations = 100;
  constexpr int links = 100;
#if defined(__x86_64__)
  constexpr int latency = 3;
#define GFJIT_LINK "imul %0, %0"
#elif defined(__aarch64__)
  constexpr int latency = 1;
#define GFJIT_LINK "eor %0, %0, #1"
#else
#error "No calibration for this architecture; configure with -DGFJIT_BUILD_BENCHMARKS=OFF"
#endif
  // An interrupted chain would flatter the contender, so take the fastest of several.
  double best = infinity;
  for (int attempt = 0; attempt < 3; ++attempt) {
    best = std::min(best, seconds_taken([] {
                      std::uint64_t x = 3;
                      for (int i = 0; i < iterations; ++i) {
                        asm volatile(".rept %c1\n" GFJIT_LINK "\n.endr" : "+r"(x) : "i"(links));
                      }
                    }));
  }
  return best / (iterations * links * latency);
}

// The repeat count that takes run_seconds or up to twice that. Cold tables and interruptions would
// stop the doubling early, so a count has to be slow enough three times.
std::uint64_t repeat_count(const Workload& workload) {
  std::uint64_t count = 1;
  for (int slow_runs = 0; slow_runs < 3;) {
    ++slow_runs;
    if (seconds_taken([&] { workload(count); }) < run_seconds) {
      count *= 2;
      slow_runs = 0;
    }
  }
  return count;
}

// Megabytes of tables take many runs to come back into the caches, and a contender that has them
// must not be timed before they have. So this goes on until the runs stop gaining.
void warm_up(const Workload& workload, std::uint64_t count) {
  constexpr int most_runs = 100;
  constexpr int runs_without_gain = 3;
  double best = infinity;
  for (int run = 0, last_gain = 0; run < most_runs && run <= last_gain + runs_without_gain; ++run) {
    const double seconds = seconds_taken([&] { workload(count); });
    if (seconds > longest_repeated_seconds) return;
    if (seconds < 0.99 * best) last_gain = run;
    best = std::min(best, seconds);
  }
}

Timing time_once(const Workload& workload, std::uint64_t count) {
  warm_up(workload, count);
  const double cycle_before = seconds_per_cycle();
  const double seconds = seconds_taken([&] { workload(count); }) / static_cast<double>(count);
  // If the clock changed meanwhile, the faster reading errs towards more cycles.
  return {seconds / std::min(cycle_before, seconds_per_cycle()), seconds * 1e9};
}

Timing quiet_round(std::vector<Timing> rounds) {
  std::ranges::sort(rounds, {}, &Timing::cycles);
  return rounds[static_cast<std::size_t>(reported_quantile * static_cast<double>(rounds.size()))];
}

}  // namespace

int pin_to_current_core() {
  const int core = sched_getcpu();
  cpu_set_t cores;
  CPU_ZERO(&cores);
  if (core >= 0) CPU_SET(static_cast<std::size_t>(core), &cores);
  if (core < 0 || sched_setaffinity(0, sizeof cores, &cores) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot pin a core");
  }
  return core;
}

double seconds_taken(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<Timing> race(const std::vector<Workload>& workloads, double seconds) {
  std::vector<std::uint64_t> counts(workloads.size());
  std::ranges::transform(workloads, counts.begin(), repeat_count);
  std::vector<std::vector<Timing>> rounds(workloads.size());
  do {
    seconds -= seconds_taken([&] {
      for (std::size_t i = 0; i < workloads.size(); ++i) {
        rounds[i].push_back(time_once(workloads[i], counts[i]));
      }
    });
  } while (seconds > 0);
  std::vector<Timing> timings(workloads.size());
  std::ranges::transform(rounds, timings.begin(), quiet_round);
  return timings;
}

}  // namespace gfjit::bench
