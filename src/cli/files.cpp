#include "cli/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "cli/output.hpp"
#include "profile/files.hpp"

namespace gfjit::cli {
namespace {

bool names_file_of(const std::string& path, int descriptor) {
  struct stat named {};
  struct stat open {};
  return stat(path.c_str(), &named) == 0 && fstat(descriptor, &open) == 0 &&
         named.st_dev == open.st_dev && named.st_ino == open.st_ino;
}

}  // namespace

bool is_standard_output(const std::optional<std::string>& path) {
  return path && (*path == "-" || names_file_of(*path, STDOUT_FILENO));
}

void write_file(const std::string& path, std::string_view contents) {
  if (is_standard_output(path)) return write_output(contents);
  // To replace the file that takes our messages would lose the log so far.
  profile::replace_file(names_file_of(path, STDERR_FILENO) ? "/proc/self/fd/2" : path, contents);
}

}  // namespace gfjit::cli
