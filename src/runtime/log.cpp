#include "runtime/log.hpp"

#include <spdlog/details/null_mutex.h>
#include <spdlog/sinks/base_sink.h>

#include <cstdio>

#include "field/excerpt.hpp"
#include "profile/descriptor.hpp"
#include "runtime/settings.hpp"

namespace gfjit::runtime {
namespace {

// A local time would take the C library's lock on the time zone, which a child inherits locked if
// it is forked at that moment.
constexpr const char* line_pattern = "[%E.%e] [%n] [%l] %v";

// spdlog's own goes through stdio, which drops a line where a non-blocking pipe is full.
class ErrorSink : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
  void sink_it_(const spdlog::details::log_msg& line) override {
    spdlog::memory_buf_t text;
    formatter_->format(line, text);
    profile::write_all(fileno(stderr), {text.data(), text.size()});
  }
  void flush_() override {}
};

// A spdlog::logger would allocate thread-local storage, which ends the process on a full heap, and
// would print its own failures under a lock.
void write_line(spdlog::sinks::sink* sink, spdlog::level::level_enum level,
                const std::string& message) {
  if (sink == nullptr || !sink->should_log(level)) return;
  spdlog::details::log_msg line;
  line.logger_name = "gfjit";
  line.level = level;
  line.time = spdlog::log_clock::now();
  line.payload = message;
  sink->log(line);
}

}  // namespace

Log::Log() {
  const std::string name = environment_word("GFJIT_LOG");
  if (name.empty() || name == "off") return;
  const auto level = spdlog::level::from_str(name);
  const bool is_known = level != spdlog::level::off;  // spdlog's answer to any other name
  sink_ = std::make_shared<ErrorSink>();
  sink_->set_pattern(line_pattern);
  sink_->set_level(is_known ? level : spdlog::level::info);
  if (!is_known) {
    info("GFJIT_LOG is " + field::quote_excerpt(name) +
         ", not trace, debug, info, warn, error, critical or off; logging at info");
  }
}

void Log::debug(const std::string& message) const {
  write_line(sink_.get(), spdlog::level::debug, message);
}

void Log::info(const std::string& message) const {
  write_line(sink_.get(), spdlog::level::info, message);
}

}  // namespace gfjit::runtime
