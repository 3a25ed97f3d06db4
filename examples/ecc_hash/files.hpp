// Files and the standard streams. Reads and writes wait, even on a descriptor that another program
// has made non-blocking.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

// After a call that failed.
inline bool may_try_again(int descriptor, short readiness) {
  pollfd wanted{descriptor, readiness, 0};
  return (errno == EAGAIN && poll(&wanted, 1, -1) >= 0) || errno == EINTR;
}

inline bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(descriptor, text.data(), text.size());
    if (count < 0 && !may_try_again(descriptor, POLLOUT)) return false;
    if (count > 0) text.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

// A message shows both ends of a path that is too long to read.
[[noreturn]] inline void fail_on(const std::string& path) {
  const int error = errno;
  constexpr std::size_t end_bytes = 200;
  const std::string name = path.size() <= 3 * end_bytes ? path
                                                        : path.substr(0, end_bytes) + "..." +
                                                              path.substr(path.size() - end_bytes);
  if (error == EISDIR) throw std::runtime_error(name + " is a directory; --tree hashes those");
  throw std::system_error(error, std::generic_category(), name);
}

// The kernel takes a path of under PATH_MAX bytes, so a longer one goes in pieces.
inline int open_path(std::string_view path, int flags) {
  int folder = AT_FDCWD;
  for (;;) {
    const std::size_t slash = path.size() < PATH_MAX ? path.npos : path.rfind('/', PATH_MAX - 2);
    const std::size_t rest = path.find_first_not_of('/', slash);
    const bool is_last = rest == path.npos;
    const std::string piece(path.substr(0, slash == path.npos ? slash : slash + 1));
    const int opened = openat(folder, piece.c_str(), is_last ? flags : O_PATH);
    const int error = errno;
    if (folder != AT_FDCWD) close(folder);
    errno = error;
    if (is_last || opened < 0) return opened;
    folder = opened;
    path.remove_prefix(rest);
  }
}

class File {
 public:
  // It takes over what `open` returned.
  File(int descriptor, std::string name) : name_(std::move(name)), descriptor_(descriptor) {
    if (descriptor_ < 0) fail_on(name_);
  }
  explicit File(const std::string& path)
      : File(path == "-" ? dup(STDIN_FILENO) : open_path(path, O_RDONLY),
             path == "-" ? "standard input" : path) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(descriptor_); }

  [[nodiscard]] const std::string& name() const { return name_; }

  [[nodiscard]] std::uint64_t size() const {
    struct stat facts {};
    if (fstat(descriptor_, &facts) != 0) fail_on(name_);
    return static_cast<std::uint64_t>(facts.st_size);
  }

  // Fewer only at the end.
  std::size_t read(char* bytes, std::size_t size) {
    std::size_t done = 0;
    for (ssize_t count = 1; done < size && count != 0;) {
      count = ::read(descriptor_, bytes + done, size - done);
      if (count < 0 && !may_try_again(descriptor_, POLLIN)) fail_on(name_);
      if (count > 0) done += static_cast<std::size_t>(count);
    }
    return done;
  }

 private:
  std::string name_;
  int descriptor_;
};
