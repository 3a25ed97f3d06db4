#include "cli/status_line.hpp"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <utility>

#include "cli/output.hpp"

namespace gfjit::cli {
namespace {

// Padding, unlike an escape sequence, works on every terminal.
constexpr int width = 24;
constexpr std::chrono::seconds line_interval{3};

template <class... Values>
void show(const char* format, Values... values) noexcept {
  std::array<char, 80> text{};
  std::snprintf(text.data(), text.size(), format, values...);
  write_error(text.data());
}

}  // namespace

StatusLine::StatusLine(const char* stage, Reach reach)
    : is_terminal_(isatty(STDERR_FILENO) != 0),
      is_shown_(is_terminal_),
      next_line_(reach == Reach::logs_too ? std::chrono::steady_clock::now() + line_interval
                                          : std::chrono::steady_clock::time_point::max()) {
  // Whatever is printed next writes over it.
  if (is_terminal_) show("%s...\r", stage);
}

void StatusLine::erase() {
  if (std::exchange(is_shown_, false)) show("%*s\r", width, "");
}

int StatusLine::report(const char* stage, std::size_t done, std::size_t total,
                       void* line) noexcept {
  StatusLine& status = *static_cast<StatusLine*>(line);
  const auto now = std::chrono::steady_clock::now();
  if (!status.is_terminal_ && now < status.next_line_) return 0;
  status.is_shown_ = status.is_terminal_;
  status.next_line_ = now + line_interval;
  show("%-*s%3zu%%%c", width - 4, stage, 100 * done / total, status.is_terminal_ ? '\r' : '\n');
  return 0;
}

}  // namespace gfjit::cli
