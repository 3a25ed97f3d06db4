#include "runtime/calls/random.hpp"

#include <sys/random.h>

#include <cerrno>

namespace gfjit::runtime {
namespace {

// It keeps no state, so threads and forked children never share a secret.
int system_random(void* bytes, std::size_t size, void* /*context*/) {
  for (std::size_t filled = 0; filled < size;) {
    const ssize_t count = getrandom(static_cast<char*>(bytes) + filled, size - filled, 0);
    if (count > 0) {
      filled += static_cast<std::size_t>(count);
    } else if (count == 0 || errno != EINTR) {
      return -1;
    }
  }
  return 0;
}

}  // namespace

bool fill_randomly(void* bytes, std::size_t size, gfjit_random_fn random, void* context) noexcept {
  try {
    return (random == nullptr ? system_random : random)(bytes, size, context) == 0;
  } catch (...) {  // a callback in C++ must not throw across the C ABI
    return false;
  }
}

}  // namespace gfjit::runtime
