#include "profile/stored/descriptor.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>

namespace gfjit::profile {
namespace {

// After a call that failed. Clearing O_NONBLOCK instead would change it for that other program too.
bool may_try_again(int descriptor, short readiness) {
  pollfd wanted{descriptor, readiness, 0};
  return (errno == EAGAIN && poll(&wanted, 1, -1) >= 0) || errno == EINTR;
}

}  // namespace

ssize_t read_some(int descriptor, std::span<char> bytes) noexcept {
  for (;;) {
    const ssize_t count = read(descriptor, bytes.data(), bytes.size());
    if (count >= 0 || !may_try_again(descriptor, POLLIN)) return count;
  }
}

bool write_all(int descriptor, std::string_view bytes) noexcept {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && !may_try_again(descriptor, POLLOUT)) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

}  // namespace gfjit::profile
