// Init where the monotonic clock ticks only every few milliseconds.
#include <dlfcn.h>

#include <ctime>
#include <gfjit/gfjit.hpp>

#include "runtime/handle.hpp"

namespace {

long tick_ns = 1;
long readings = 0;

}  // namespace

// The C++ runtime reads the clock through this.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] int clock_gettime(clockid_t clock,
                                                            timespec* time) noexcept {
  static const auto real =
      reinterpret_cast<int (*)(clockid_t, timespec*)>(dlsym(RTLD_NEXT, "clock_gettime"));
  const int status = real(clock, time);
  if (status == 0 && clock == CLOCK_MONOTONIC) time->tv_nsec -= time->tv_nsec % tick_ns;
  ++readings;
  return status;
}

namespace gfjit::test {
namespace {

struct CoarseClock {
  CoarseClock() { tick_ns = 4'000'000; }
  CoarseClock(const CoarseClock&) = delete;
  CoarseClock& operator=(const CoarseClock&) = delete;
  ~CoarseClock() { tick_ns = 1; }
};

bool blames_clock(const Handle& handle) {
  return handle.dump(GFJIT_FORMAT_TEXT).find("clock is too coarse") != std::string::npos;
}

TEST_CASE("a coarse clock gives the estimate's plan at once, with a note") {
  gfjit_options options = estimating();
  options.operations = GFJIT_OPERATION_MULTIPLY;
  for (const char* name : {"B-163", "p=257,m=4,w=3"}) {
    options.effort = GFJIT_EFFORT_ESTIMATE;
    const nlohmann::json estimate = Handle(name, options).plan();
    options.effort = GFJIT_EFFORT_MEASURE;
    CHECK_FALSE(blames_clock(Handle(name, options)));

    const CoarseClock clock;
    readings = 0;
    const Handle handle(name, options);
    CHECK(readings < 200);  // one timed batch takes thousands
    CHECK(blames_clock(handle));
    for (const char* key : {"effort", "steps", "tables", "arithmetic", "operations", "measured_ns"})
      CHECK(handle.plan()[key] == estimate[key]);
  }
}

TEST_CASE("under a coarse clock saved profiles are used, and maps and points are not timed") {
  gfjit_options options = estimating(16 << 10);
  options.effort = GFJIT_EFFORT_MEASURE;
  options.require_profile = 1;
  const std::string measured = Field("aes", options).save_profile();
  const CoarseClock clock;
  CHECK_NOTHROW(Field::from_profile("aes", Field("aes", options).save_profile(), options));
  const Field field = Field::from_profile("aes", measured, options);
  CHECK(field.dump().find("too coarse") == std::string::npos);
  readings = 0;
  detail::own(gfjit_map_init_frobenius, field.get(), 3, std::size_t{16} << 10);
  const Frontier points(field);
  CHECK(gfjit_frontier_point(points.get(), 0)->measured_ns == 0);
  CHECK(readings < 200);
}

}  // namespace
}  // namespace gfjit::test
