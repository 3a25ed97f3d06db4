#include "cli/output.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

namespace gfjit::cli {
namespace {

// The stream's error flag is sticky, whichever call did the write that failed.
void check_output() {
  if (ferror_unlocked(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

}  // namespace

void write_output(std::string_view text) {
  fwrite_unlocked(text.data(), 1, text.size(), stdout);
  check_output();
}

void buffer_output_in_bulk() {
  static std::array<char, std::size_t{1} << 16> buffer;
  std::setvbuf(stdout, buffer.data(), _IOFBF, buffer.size());
}

void flush_output() {
  std::fflush(stdout);
  check_output();
}

}  // namespace gfjit::cli
