// Each thread's last error. It works on a full heap, before any constructor has run, after every
// destructor, and in a forked child. A thread that exits runs none of the library's code.
#pragma once

namespace gfjit::runtime {

// Empty if the thread has had none.
const char* last_error() noexcept;

// A long text is cut short.
void set_last_error(const char* prefix, const char* cause) noexcept;

}  // namespace gfjit::runtime
