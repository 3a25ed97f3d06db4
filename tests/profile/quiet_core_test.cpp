#include "profile/quiet_core.hpp"

#include <vector>

#include "support/catch.hpp"

namespace gfjit::profile {
namespace {

using namespace std::chrono_literals;

constexpr QuietCore::Clock::duration quiet = 800ns;
constexpr QuietCore::Clock::duration drifted = 880ns;
constexpr QuietCore::Clock::duration shared = 1600ns;

// What the probe finds, in turn. The last stays.
std::vector<QuietCore::Clock::duration> readings;

QuietCore::Clock::duration next_reading() {
  const QuietCore::Clock::duration reading = readings.front();
  if (readings.size() > 1) readings.erase(readings.begin());
  return reading;
}

// How many samples it takes to get one, on a core that has been quiet once.
int samples_taken(QuietCore::Clock::duration patience,
                  std::vector<QuietCore::Clock::duration> then) {
  QuietCore quiet_core(next_reading);
  quiet_core.patience = 1h;
  readings = {quiet};
  quiet_core.undisturbed([] { return 0; });
  readings = std::move(then);
  quiet_core.patience = patience;
  int samples = 0;
  const int last = quiet_core.undisturbed([&] { return ++samples; });
  CHECK(last == samples);
  return samples;
}

TEST_CASE("a sample is taken again if the core was shared when it ended") {
  CHECK(samples_taken(1h, {quiet, drifted}) == 1);
  CHECK(samples_taken(1h, {quiet, shared, quiet, shared, quiet}) == 3);
}

TEST_CASE("no sample is taken while the core is shared") {
  CHECK(samples_taken(1h, {shared, shared, shared, quiet, quiet, shared}) == 1);
  CHECK(readings.size() == 1);
}

TEST_CASE("without patience, or once it runs out, a sample is taken on a shared core") {
  CHECK(samples_taken(0ms, {quiet, shared, quiet}) == 1);
  CHECK(readings.size() == 3);
  CHECK(samples_taken(1ms, {shared}) == 1);
}

}  // namespace
}  // namespace gfjit::profile
