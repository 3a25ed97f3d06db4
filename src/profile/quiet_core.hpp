// Tells when this thread has its core to itself. A core's other hardware thread, often another
// tenant's, comes and goes in bursts and slows some kernels by half and others not at all.
#pragma once

#include <chrono>

namespace gfjit::profile {

class QuietCore {
 public:
  using Clock = std::chrono::steady_clock;

  // Times a fixed piece of work that sharing the core slows down.
  using Probe = Clock::duration (*)();
  static Clock::duration time_of_nops();

  explicit QuietCore(Probe probe = time_of_nops) : probe_(probe) {}

  // Calls `work`, and again until the core was quiet before and after it, or patience runs out.
  template <class Work>
  auto undisturbed(Work work) {
    while (patience > Clock::duration::zero()) {
      const Clock::time_point start = Clock::now();
      if (is_quiet()) {
        const auto result = work();
        if (is_quiet()) return result;
      }
      patience -= Clock::now() - start;
    }
    return work();
  }

  // How much more time may be lost to waiting.
  Clock::duration patience{};

 private:
  // Against the best moment so far, so a core that is always shared counts as quiet.
  bool is_quiet();

  Probe probe_;
  Clock::duration best_ = Clock::duration::max();
};

}  // namespace gfjit::profile
