#include "profile/quiet_core.hpp"

#include <algorithm>

namespace gfjit::profile {

// Instructions that do nothing run as fast as the core can issue them, which sharing about halves.
QuietCore::Clock::duration QuietCore::time_of_nops() {
  const Clock::time_point start = Clock::now();
  for (int i = 0; i < 80; ++i) asm volatile(".rept 96\nnop\n.endr");
  return Clock::now() - start;
}

bool QuietCore::is_quiet() {
  const Clock::duration taken = probe_();
  best_ = std::min(best_, taken);
  // The margin allows for the clock's drift.
  return taken <= best_ + best_ / 8;
}

}  // namespace gfjit::profile
