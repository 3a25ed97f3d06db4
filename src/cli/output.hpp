// Buffered standard output, for one thread. A write that fails throws std::system_error.
#pragma once

#include <string_view>

namespace gfjit::cli {

void write_output(std::string_view text);
void flush_output();
// Before any output. A write then fills a pipe, which spares its reader many wake-ups.
void buffer_output_in_bulk();

}  // namespace gfjit::cli
