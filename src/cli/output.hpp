// Standard output and standard error, for one thread. Both wait for a reader that is slow.
#pragma once

#include <string_view>

namespace gfjit::cli {

// It is buffered, unless it is a terminal. A write that fails throws std::system_error.
void write_output(std::string_view text);
void flush_output();
// A write then fills a pipe, which spares its reader many wake-ups.
void buffer_output_in_bulk();

// A failure is ignored, since there is nowhere to report it.
void write_error(std::string_view text) noexcept;

}  // namespace gfjit::cli
