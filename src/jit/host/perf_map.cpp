#include "jit/host/perf_map.hpp"

#include <fcntl.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace gfjit::jit {
namespace {

bool is_perf_map_wanted() {
  const char* request = secure_getenv("GFJIT_PERF");
  return request != nullptr && strcasecmp(request, "map") == 0;
}

// perf fixes the path, in a folder where anyone may have laid a link, a pipe or a file of their
// own. One write keeps the lines of several threads apart.
void append_to_perf_map(const std::string& lines) {
  const std::string path = "/tmp/perf-" + std::to_string(getpid()) + ".map";
  const int file =
      open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC,
           S_IRUSR | S_IWUSR);
  if (file < 0) return;
  struct stat facts {};
  rlimit most{};  // a write beyond it would raise SIGXFSZ
  if (fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_uid == geteuid() &&
      facts.st_nlink == 1 && getrlimit(RLIMIT_FSIZE, &most) == 0 &&
      static_cast<rlim_t>(facts.st_size) + lines.size() <= most.rlim_cur) {
    [[maybe_unused]] const ssize_t written = write(file, lines.data(), lines.size());
  }
  close(file);
}

}  // namespace

PerfMap::PerfMap() : is_wanted_(is_perf_map_wanted()) {}

PerfMap::~PerfMap() {
  // The address is only a hint, in case another thread has taken it.
  for (const auto& [address, bytes] : pieces_) {
    void* kept =
        mmap(address, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (kept != address && kept != MAP_FAILED) munmap(kept, bytes);
  }
}

void PerfMap::publish(void* piece, std::size_t bytes, std::span<const CodeSymbol> symbols) {
  if (!is_wanted_) return;
  pieces_.emplace_back(piece, bytes);
  std::string lines;
  for (const CodeSymbol& symbol : symbols) {
    std::array<char, 40> place{};
    std::snprintf(place.data(), place.size(), "%zx %zx ",
                  reinterpret_cast<std::size_t>(piece) + symbol.offset, symbol.bytes);
    lines += place.data() + symbol.name + "\n";
  }
  append_to_perf_map(lines);
}

}  // namespace gfjit::jit
