// Times kernels as dependent chains, after section 5.1 of Maitin-Shepard, "Optimal
// software-implemented Itoh-Tsujii inversion for GF(2^m)".
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "jit/host/functions.hpp"
#include "profile/quiet_core.hpp"

namespace gfjit::profile {

// How much time a measurement may take.
struct Care {
  std::size_t rounds = 0;
  double shortest_sample_ns = 0;
  // Or else only the first round waits in full for tables to settle in the caches.
  bool settles_every_round = false;
  // Of a kernel's samples. Noise only adds time, so a low one ranks kernels more steadily.
  double quantile = 0.5;

  [[nodiscard]] bool simulates() const { return rounds == 0; }
};

// No time at all: the simulator stands in for the clock.
inline constexpr Care by_model{};
inline constexpr Care quick_care{7, 4000};
inline constexpr Care racing_care{15, 4000, false, 0.25};
inline constexpr Care thorough_care{31, 12000, true};

// For a quiet core, over all the measurements of a thorough profile and its heats. No lower effort
// waits.
inline constexpr std::chrono::milliseconds thorough_patience{2500};

// Whether the clock moves during a microsecond or two of work. One that ticks every few
// milliseconds would make each sample take as long.
bool is_clock_fine();
inline constexpr const char* coarse_clock_note =
    "nothing was timed, since this host's clock is too coarse";

class Stopwatch {
 public:
  struct Runner {
    jit::UnaryFunction kernel = nullptr;
    std::span<const std::byte> random_tables = {};  // those that it reads at random
    std::function<void()> work = {};                // if given, it is timed in place of a kernel
  };

  // Its elements may have two parts of this degree. Times are scaled to a clock with this cycle, or
  // for 0 to the present one.
  explicit Stopwatch(int degree, double cycle_ns = 0);

  [[nodiscard]] double cycle_ns() const { return cycle_ns_; }

  // The nanoseconds of one call of each kernel. The kernels take turns, so that noise meets
  // them alike, and a loop of known length runs beside them to show the clock's speed.
  std::vector<double> time(std::span<const Runner> runners, const Care& care,
                           const std::function<void()>& after_round = {});

  QuietCore quiet_core;

 private:
  double run(const Runner& runner, std::size_t calls);
  double run_for(const Runner& runner, std::size_t calls, double least_ns);
  void settle(const Runner& runner, std::size_t calls);
  [[nodiscard]] double present_cycle_ns() const;

  std::vector<std::uint64_t> element_;
  std::uint64_t low_word_mask_;
  std::uint64_t noise_ = 0;
  double clock_overhead_ns_ = 0;
  double cycle_ns_ = 0;
};

}  // namespace gfjit::profile
