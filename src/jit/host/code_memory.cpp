#include "jit/host/code_memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace gfjit::jit {
namespace {

// Empty on failure.
field::Mapping map_then_protect(std::span<const std::uint8_t> code) {
  field::Mapping pages(mmap(nullptr, code.size(), PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0),
                       code.size());
  if (pages.empty()) return {};
  std::memcpy(pages.start(), code.data(), code.size());
  if (mprotect(pages.start(), code.size(), PROT_READ | PROT_EXEC) != 0) return {};
  return pages;
}

// Some hosts allow only files that cannot be run as programs, and kernels before 6.3 lack the flag.
int create_memory_file() {
  constexpr unsigned no_exec_seal = 8;  // MFD_NOEXEC_SEAL, which older headers lack
  const int file = memfd_create("gfjit", MFD_CLOEXEC | no_exec_seal);
  return file < 0 && errno == EINVAL ? memfd_create("gfjit", MFD_CLOEXEC) : file;
}

// For hosts where memory that was writable may never become executable (PR_SET_MDWE).
field::Mapping map_from_memory_file(std::span<const std::uint8_t> code) {
  // Writing past the limit on file sizes would raise SIGXFSZ.
  rlimit file_size{};
  if (getrlimit(RLIMIT_FSIZE, &file_size) == 0 && file_size.rlim_cur < code.size())
    throw CodeRefused(EFBIG);
  const int file = create_memory_file();
  if (file < 0) throw CodeRefused(errno);
  void* address = MAP_FAILED;
  errno = ENOSPC;  // a short write sets none
  if (write(file, code.data(), code.size()) == static_cast<ssize_t>(code.size())) {
    address = mmap(nullptr, code.size(), PROT_READ | PROT_EXEC, MAP_PRIVATE, file, 0);
  }
  const int error = errno;
  close(file);
  if (address == MAP_FAILED) throw CodeRefused(error);
  return {address, code.size()};
}

}  // namespace

CodeMemory::CodeMemory(std::span<const std::uint8_t> code) : mapping_(map_then_protect(code)) {
  if (mapping_.empty()) mapping_ = map_from_memory_file(code);
  // Arm's instruction caches do not follow stores.
  char* const start = static_cast<char*>(address());
  __builtin___clear_cache(start, start + code.size());
}

}  // namespace gfjit::jit
