#include "cli/output.hpp"

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "profile/stored/descriptor.hpp"

// Where a non-blocking pipe is full, stdio would drop what it holds.

namespace gfjit::cli {
namespace {

constexpr std::size_t usual_buffer_bytes = 4 << 10;
constexpr std::size_t bulk_buffer_bytes = 64 << 10;

std::string unwritten;
std::size_t buffer_bytes = isatty(STDOUT_FILENO) != 0 ? 0 : usual_buffer_bytes;

}  // namespace

void write_output(std::string_view text) {
  if (unwritten.size() + text.size() > buffer_bytes) flush_output();
  unwritten += text;
  if (unwritten.size() >= buffer_bytes) flush_output();
}

void buffer_output_in_bulk() { buffer_bytes = bulk_buffer_bytes; }

void flush_output() {
  const bool is_written = profile::write_all(STDOUT_FILENO, unwritten);
  unwritten.clear();
  if (!is_written)
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

void write_error(std::string_view text) noexcept { profile::write_all(STDERR_FILENO, text); }

}  // namespace gfjit::cli
