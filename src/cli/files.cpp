#include "cli/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "cli/output.hpp"
#include "profile/stored/descriptor.hpp"
#include "profile/stored/files.hpp"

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
  if (!names_file_of(path, STDERR_FILENO)) return profile::replace_file(path, contents);
  if (!profile::write_all(STDERR_FILENO, contents))
    throw std::system_error(errno, std::generic_category(), "cannot write to standard error");
}

}  // namespace gfjit::cli
