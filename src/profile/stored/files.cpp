#include "profile/stored/files.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <deque>
#include <filesystem>
#include <tuple>
#include <utility>

#include "profile/stored/descriptor.hpp"

namespace gfjit::profile {
namespace {

class Descriptor {
 public:
  Descriptor(const std::string& path, int flags)
      : number_(open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, 0666)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (is_open()) close(number_);
  }

  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

[[noreturn]] void fail(int error, const char* action, const std::string& path) {
  throw FileError(error, std::generic_category(), "cannot " + (action + (" '" + path + "'")));
}

// Writing past the limit on file sizes would raise SIGXFSZ.
void check_size(std::size_t bytes, const std::string& path) {
  rlimit most{};
  if (getrlimit(RLIMIT_FSIZE, &most) == 0 && most.rlim_cur < bytes) fail(EFBIG, "write", path);
}

// A link in /proc stands for an open file. Its text is only the name that the file once had.
bool is_in_proc(const std::filesystem::path& path) {
  struct statfs folder {};
  return statfs((path.parent_path() / ".").c_str(), &folder) == 0 &&
         folder.f_type == PROC_SUPER_MAGIC;
}

// The link's target need not exist yet.
std::filesystem::path through_links(std::filesystem::path path) {
  constexpr int most_links = 40;
  std::error_code not_a_link;
  for (int i = 0; i < most_links && !is_in_proc(path); ++i) {
    const std::filesystem::path target = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

// Our descriptor that a link in /proc stands for, or -1 if it is another process's.
int own_descriptor(const std::filesystem::path& link, const struct stat& file) {
  const std::string name = link.filename();
  int number = -1;
  std::from_chars(name.data(), name.data() + name.size(), number);
  struct stat ours {};
  return fstat(number, &ours) == 0 && ours.st_dev == file.st_dev && ours.st_ino == file.st_ino
             ? number
             : -1;
}

void write_through(int descriptor, const struct stat& file, std::string_view contents,
                   const std::string& path) {
  if (S_ISREG(file.st_mode)) {
    const off_t start = std::max(file.st_size, lseek(descriptor, 0, SEEK_CUR));
    check_size(static_cast<std::size_t>(start) + contents.size(), path);
  }
  if (!write_all(descriptor, contents)) fail(errno, "write", path);
}

// A file's new contents, which wait beside it under another name.
class Replacement {
 public:
  Replacement(std::string path, std::size_t number) : path_(std::move(path)), number_(number) {}
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() {
    if (!temporary_.empty()) unlink(temporary_.c_str());
  }

  void write(std::string_view contents) {
    struct stat old {};
    const bool exists = stat(path_.c_str(), &old) == 0;
    if (path_.empty() || (!exists && errno != ENOENT)) fail(errno, "write", path_);
    target_ = through_links(path_);
    const bool is_open_file = exists && is_in_proc(target_);
    if (const int ours = is_open_file ? own_descriptor(target_, old) : -1; ours >= 0)
      return write_through(ours, old, contents, path_);
    if (is_open_file || (exists && !S_ISREG(old.st_mode))) {
      const Descriptor file(path_, O_WRONLY | (S_ISREG(old.st_mode) ? O_APPEND : 0));
      if (!file.is_open()) fail(errno, "write", path_);
      return write_through(file.number(), old, contents, path_);
    }

    check_size(contents.size(), path_);
    std::string temporary =
        target_.parent_path() /
        (".gfjit-" + std::to_string(syscall(SYS_gettid)) + "-" +
         std::to_string(std::chrono::steady_clock::now().time_since_epoch().count()) + "-" +
         std::to_string(number_));
    const Descriptor file(temporary, O_WRONLY | O_CREAT | O_EXCL);
    if (!file.is_open()) fail(errno, "write", path_);
    temporary_ = std::move(temporary);
    // Not every user or file system can set these.
    if (exists) {
      std::ignore = fchown(file.number(), old.st_uid, old.st_gid);
      std::ignore = fchmod(file.number(), old.st_mode & 0777);
    }
    if (!write_all(file.number(), contents) || fsync(file.number()) != 0)
      fail(errno, "write", path_);
  }

  void finish() {
    if (!temporary_.empty() && rename(temporary_.c_str(), target_.c_str()) != 0)
      fail(errno, "write", path_);
    temporary_.clear();
  }

 private:
  std::string path_;
  std::size_t number_;  // among the files of one call, which a coarse clock would not tell apart
  std::filesystem::path target_;
  std::string temporary_;
};

}  // namespace

std::string read_file(const std::string& path, std::size_t limit) {
  // Opened so, a pipe that nobody writes to is empty, and does not hang.
  const Descriptor file(path, O_RDONLY | O_NONBLOCK);
  if (!file.is_open()) fail(errno, "read", path);
  std::string contents;
  std::array<char, 4096> block{};
  while (contents.size() <= limit) {
    const ssize_t count = read_some(file.number(), block);
    if (count < 0) fail(errno, "read", path);
    if (count == 0) break;
    contents.append(block.data(), static_cast<std::size_t>(count));
  }
  return contents;
}

void replace_files(std::span<const FileContents> files) {
  std::deque<Replacement> all;
  for (const auto& [path, contents] : files) all.emplace_back(path, all.size()).write(contents);
  for (Replacement& replacement : all) replacement.finish();
}

void replace_file(const std::string& path, std::string_view contents) {
  replace_files(std::array{FileContents{path, contents}});
}

}  // namespace gfjit::profile
