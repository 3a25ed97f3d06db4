// One line of progress on standard error, if that is a terminal. It is erased at the end.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace gfjit::cli {

class StatusLine {
 public:
  // Where standard error is no terminal, a long run may write a line now and then.
  enum class Reach : std::uint8_t { terminal, logs_too };

  explicit StatusLine(const char* stage, Reach reach = Reach::terminal);
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { erase(); }

  // Until the next report.
  void erase();

  // A gfjit_progress_fn, whose context is a StatusLine.
  static int report(const char* stage, std::size_t done, std::size_t total, void* line) noexcept;

 private:
  bool is_terminal_;
  bool is_shown_;
  std::chrono::steady_clock::time_point next_line_;
};

}  // namespace gfjit::cli
