// Reads and writes that wait, even on a descriptor that another program has made non-blocking.
#pragma once

#include <sys/types.h>

#include <span>
#include <string_view>

namespace gfjit::profile {

// As read(2): the number of bytes, 0 at the end, or -1 with the cause in errno.
ssize_t read_some(int descriptor, std::span<char> bytes) noexcept;
// False on failure, with the cause in errno.
bool write_all(int descriptor, std::string_view bytes) noexcept;

}  // namespace gfjit::profile
