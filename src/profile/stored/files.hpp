// Whole files, read and written.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

namespace gfjit::profile {

// It names the file and the cause.
class FileError : public std::system_error {
 public:
  using std::system_error::system_error;
};

// Stops soon after `limit` bytes, so a longer result means a longer file.
std::string read_file(const std::string& path, std::size_t limit);

// A reader sees the old file or the new one, and a failure keeps the old. A symbolic link is
// followed, and the owner and permissions are kept. A device or a pipe is simply written to, and a
// name for a descriptor, such as /dev/stderr, is written through that descriptor.
void replace_file(const std::string& path, std::string_view contents);

struct FileContents {
  std::string path;
  std::string_view contents;
};
// As above, and none is replaced until all have been written.
void replace_files(std::span<const FileContents> files);

}  // namespace gfjit::profile
