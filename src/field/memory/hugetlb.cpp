#include "field/memory/hugetlb.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <utility>

#include "field/memory/kernel_file.hpp"
#include "field/memory/page_facts.hpp"
#include "field/memory/process_lock.hpp"

namespace gfjit::field {
namespace {

// Keeps other threads from draining the pool between a look at it and the call that relies on that.
constinit std::atomic<pid_t> pool_holder = 0;

// A container's limit can let a huge page map and then refuse it at the first touch. When the
// kernel does the touching, that is an error from read() instead of SIGBUS.
bool populate(const Mapping& mapping, std::size_t page_size) {
  const int zeros = open("/dev/zero", O_RDONLY | O_CLOEXEC);
  if (zeros < 0) return false;
  std::size_t offset = 0;
  while (offset < mapping.size() && read(zeros, mapping.start() + offset, 1) == 1) {
    offset += page_size;
  }
  close(zeros);
  return offset == mapping.size();
}

PoolPages refuse(std::string reason) { return {Mapping(), std::move(reason)}; }

PoolPages populated(Mapping mapping, std::size_t page_size) {
  if (mapping.empty()) return refuse("the pool has too few free pages");
  if (!populate(mapping, page_size)) return refuse("the pool's pages map but cannot be populated");
  return {std::move(mapping), {}};
}

PoolPages map_directly(std::size_t size, std::size_t page_size) {
  void* start =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_HUGETLB, -1, 0);
  return populated(Mapping(start, size), page_size);
}

using GetHugePages = void* (*)(std::size_t size, unsigned long flags);

// libhugetlbfs's constructor prints if it cannot read the mounts, or if one has a line of 2 KiB, as
// a container's root does when its image has many layers.
bool library_loads_quietly() {
  constexpr std::size_t too_long = 2048;
  const std::size_t longest = KernelFile("/proc/mounts").longest_line();
  return longest != 0 && longest < too_long;
}

// Null unless libhugetlbfs is there and serves the default pool. It is loaded on demand and
// locally, because it runs a constructor and exports its own shmget. It is never unloaded, so that
// the constructor runs once.
GetHugePages load_allocator(std::size_t page_size) {
  void* library = dlopen("libhugetlbfs.so.0", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) library = dlopen("libhugetlbfs.so", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return nullptr;
  const auto get_page_size = reinterpret_cast<long (*)()>(dlsym(library, "gethugepagesize"));
  if (get_page_size == nullptr || std::cmp_not_equal(get_page_size(), page_size)) return nullptr;
  return reinterpret_cast<GetHugePages>(dlsym(library, "get_huge_pages"));
}

// One thread loads at a time, and the others go without. So does a child that was forked meanwhile,
// whose loader is in no state to be entered.
GetHugePages try_load_allocator(std::size_t page_size) {
  static constinit std::atomic<bool> is_loading = false;
  if (is_loading.exchange(true)) return nullptr;
  const GetHugePages allocator = load_allocator(page_size);
  if (allocator == nullptr) dlerror();  // the host would take the message for its own
  is_loading = false;
  return allocator;
}

// Whether pages that are given back can be had again, though other processes draw on the pool and a
// child that was forked meanwhile keeps them.
bool has_pages_to_spare(std::size_t size, std::size_t page_size) {
  constexpr std::size_t margin = 32;
  return hugetlb_pages_available() >= size / page_size + margin && !has_hugetlb_limit(page_size);
}

PoolPages map_in_turn(std::size_t size, std::size_t page_size) {
  const ProcessLock lock(pool_holder);
  return map_directly(size, page_size);
}

}  // namespace

// libhugetlbfs prints when it fails and has no switch for that. So it is asked only for what a
// trial has just obtained, and the trial's own pages serve wherever they are scarce.
PoolPages map_from_pool(std::size_t size, std::size_t page_size) {
  PoolPages trial = map_in_turn(size, page_size);
  if (trial.mapping.empty() || !has_pages_to_spare(size, page_size) || !library_loads_quietly())
    return trial;
  // Not under the pool's lock: a constructor that makes a field already holds the loader's.
  const GetHugePages get_pages = try_load_allocator(page_size);
  const ProcessLock lock(pool_holder);
  if (get_pages == nullptr || !has_pages_to_spare(size, page_size)) return trial;

  trial = {};
  // The result is a plain mapping. Unlike free_huge_pages, munmap needs no /proc and cannot print.
  constexpr unsigned long default_flags = 0;
  return populated(Mapping(get_pages(size, default_flags), size), page_size);
}

}  // namespace gfjit::field
