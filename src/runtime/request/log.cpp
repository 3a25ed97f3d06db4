#include "runtime/request/log.hpp"

#include <spdlog/common.h>
#include <spdlog/fmt/fmt.h>

#include <chrono>
#include <cstdio>

#include "field/excerpt.hpp"
#include "profile/stored/descriptor.hpp"
#include "runtime/request/options.hpp"

namespace gfjit::runtime {
namespace {

// spdlog's logger would allocate thread-local storage, which ends the process on a full heap. Its
// formatter may take the C library's lock on the time zone, which a forked child inherits locked.
// Its sinks go through stdio, which drops a line where a non-blocking pipe is full.
void write_line(const char* level, const std::string& message) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const auto ms = std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
  profile::write_all(fileno(stderr), fmt::format("[{}.{:03}] [gfjit] [{}] {}\n", ms / 1000,
                                                 ms % 1000, level, message));
}

}  // namespace

Log::Log() {
  const std::string name = environment_word("GFJIT_LOG");
  if (name.empty() || name == "off") return;
  const auto level = spdlog::level::from_str(name);
  const bool is_known = level != spdlog::level::off;  // spdlog's answer to any other name
  has_debug_ = level <= spdlog::level::debug;
  has_info_ = level <= spdlog::level::info || !is_known;
  if (!is_known) {
    info("GFJIT_LOG is " + field::quote_excerpt(name) +
         ", not trace, debug, info, warn, error, critical or off; logging at info");
  }
}

void Log::debug(const std::string& message) const {
  if (has_debug_) write_line("debug", message);
}

void Log::info(const std::string& message) const {
  if (has_info_) write_line("info", message);
}

}  // namespace gfjit::runtime
