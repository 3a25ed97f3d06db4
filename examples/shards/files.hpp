// Files that are read and written by position. Each failure throws, and names the file.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

namespace shards {

class File {
 public:
  File(std::string name, int descriptor) : path(std::move(name)), descriptor_(descriptor) {
    require(descriptor >= 0);
  }
  // Without O_NONBLOCK, a pipe would wait for a writer before size() could refuse it.
  explicit File(const std::string& name) : File(name, open(name.c_str(), O_RDONLY | O_NONBLOCK)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(descriptor_); }

  [[nodiscard]] std::uint64_t size() const {
    struct stat status {};
    require(fstat(descriptor_, &status) == 0);
    if (!S_ISREG(status.st_mode)) throw std::runtime_error(path + " is not a regular file");
    return static_cast<std::uint64_t>(status.st_size);
  }
  [[nodiscard]] bool ends_at(std::uint64_t offset) const {
    char byte = 0;
    return pread(descriptor_, &byte, 1, static_cast<off_t>(offset)) == 0;
  }
  void read(void* bytes, std::size_t size, std::uint64_t offset) const {
    transfer(pread, static_cast<char*>(bytes), size, offset);
  }
  void write(const void* bytes, std::size_t size, std::uint64_t offset) const {
    transfer(pwrite, static_cast<const char*>(bytes), size, offset);
  }
  // EINVAL is from a file system that has nothing to do for it.
  void sync() const { require(fsync(descriptor_) == 0 || errno == EINVAL); }

  const std::string path;

 protected:
  void require(bool has_worked) const {
    if (!has_worked) throw std::system_error(errno, std::generic_category(), path);
  }

 private:
  template <class Call, class Byte>
  void transfer(Call call, Byte* bytes, std::size_t size, std::uint64_t offset) const {
    for (std::size_t done = 0; done < size;) {
      const ssize_t count =
          call(descriptor_, bytes + done, size - done, static_cast<off_t>(offset + done));
      require(count >= 0);
      if (count == 0) throw std::runtime_error(path + " changed while it was in use");
      done += static_cast<std::size_t>(count);
    }
  }

  int descriptor_;
};

// A new file. It gets its name only once it is whole, and is removed again unless it is kept.
class Draft : public File {
 public:
  explicit Draft(const std::string& name) : Draft(name, name + ".draft-XXXXXX") {}
  ~Draft() {
    if (!is_kept_) unlink(place_.c_str());
  }

  void publish() {
    sync();
    if (renameat2(AT_FDCWD, place_.c_str(), AT_FDCWD, path.c_str(), RENAME_NOREPLACE) != 0) {
      // NFS lacks that flag.
      require(errno == EINVAL && link(place_.c_str(), path.c_str()) == 0);
      unlink(place_.c_str());
    }
    place_ = path;
  }
  // So that the names there outlast a crash.
  void sync_folder() const { File(std::filesystem::absolute(path).parent_path()).sync(); }
  void keep() { is_kept_ = true; }

 private:
  Draft(const std::string& name, std::string place)
      : File(name, create(name, place)), place_(std::move(place)) {}
  static int create(const std::string& name, std::string& place) {
    struct stat status {};
    if (lstat(name.c_str(), &status) != 0) return mkstemp(place.data());
    errno = EEXIST;
    return -1;
  }

  std::string place_;
  bool is_kept_ = false;
};

}  // namespace shards
