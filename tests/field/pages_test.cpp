// Judges TablePages by what the kernel shows as mapped.
#include "field/memory/pages.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <future>
#include <map>

#include "field/memory/page_facts.hpp"
#include "support/catch.hpp"

using namespace gfjit::field;

namespace {

enum class Pool { real, empty, full, faulting };

// What the linker's wrappers below pretend, for as long as this object lives.
struct FakeHost {
  static inline Pool pool = Pool::real;
  static inline const char* library = nullptr;
  static inline int library_loads = 0;
  // By path. With any, they are the only files of control groups.
  static inline std::map<std::string, std::string> files;

  FakeHost(Pool fake_pool, const char* fake_library) {
    pool = fake_pool;
    library = fake_library;
  }
  ~FakeHost() {
    pool = Pool::real;
    library = nullptr;
    library_loads = 0;
    files.clear();
  }
};

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): set by --wrap
extern "C" void* __real_mmap(void*, std::size_t, int, int, int, off_t);
extern "C" void* __real_dlopen(const char*, int);
extern "C" std::FILE* __real_fopen(const char*, const char*);

extern "C" void* __wrap_mmap(void* at, std::size_t size, int access, int flags, int fd,
                             off_t from) {
  if ((flags & MAP_HUGETLB) == 0 || FakeHost::pool == Pool::real) {
    return __real_mmap(at, size, access, flags, fd, from);
  }
  if (FakeHost::pool == Pool::empty) return MAP_FAILED;
  if (FakeHost::pool == Pool::full)
    return __real_mmap(at, size, access, flags ^ MAP_HUGETLB, -1, 0);
  // Like a huge page over a container's limit, a page of an empty file raises SIGBUS when touched.
  const int empty_file = memfd_create("faulting-pool", MFD_CLOEXEC);
  void* start = __real_mmap(at, size, access, MAP_PRIVATE, empty_file, 0);
  close(empty_file);
  return start;
}

extern "C" void* __wrap_dlopen(const char* name, int flags) {
  if (FakeHost::library == nullptr) return __real_dlopen(name, flags);
  ++FakeHost::library_loads;
  return __real_dlopen(FakeHost::library, flags);
}

extern "C" std::FILE* __wrap_fopen(const char* path, const char* mode) {
  if (const auto file = FakeHost::files.find(path); file != FakeHost::files.end())
    return fmemopen(file->second.data(), file->second.size(), "r");
  const bool is_hidden = !FakeHost::files.empty() && std::strstr(path, "cgroup") != nullptr;
  return is_hidden ? nullptr : __real_fopen(path, mode);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace {

constexpr std::size_t kib = 1024;
constexpr std::size_t mib = kib * kib;

struct Area {
  std::uintptr_t start = 0;
  std::size_t size = 0;
  std::string access;
  std::size_t resident = 0;
  std::size_t transparent = 0;
  std::string flags;
};

std::vector<Area> mapped_areas() {
  std::vector<Area> areas;
  std::ifstream smaps("/proc/self/smaps");
  for (std::string key, rest; smaps >> key && std::getline(smaps, rest);) {
    if (!key.ends_with(':')) {
      Area& area = areas.emplace_back();
      area.start = std::stoull(key, nullptr, 16);
      area.size = std::stoull(key.substr(key.find('-') + 1), nullptr, 16) - area.start;
      area.access = rest.substr(1, 4);
    }
    if (key == "Rss:") areas.back().resident = std::stoull(rest) * kib;
    if (key == "AnonHugePages:") areas.back().transparent = std::stoull(rest) * kib;
    if (key == "VmFlags:") areas.back().flags = rest;
  }
  return areas;
}

// Empty if no area begins there.
Area area_at(const void* start) {
  const std::vector<Area> areas = mapped_areas();
  const auto area = std::ranges::find(areas, reinterpret_cast<std::uintptr_t>(start), &Area::start);
  return area == areas.end() ? Area() : *area;
}

std::size_t total_mapped() {
  std::size_t total = 0;
  for (const Area& area : mapped_areas()) total += area.size;
  return total;
}

// Asks the kernel directly, so that a fault in TablePages cannot turn into a skip.
bool host_gives_transparent_pages() {
  const std::size_t size = 2 * transparent_page_size();
  const Mapping trial(
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), size);
  if (trial.empty() || madvise(trial.start(), size, MADV_HUGEPAGE) != 0) return false;
  std::fill_n(trial.start(), size, std::byte{1});
  return area_at(trial.start()).transparent != 0;
}

bool mentions(const TablePages& pages, std::string_view reason) {
  return std::ranges::any_of(pages.fallbacks(), [&](const std::string& fallback) {
    return fallback.find(reason) != std::string::npos;
  });
}

void pretend_pool(std::size_t page_size, int free_pages, int promised_pages = 0) {
  FakeHost::files["/proc/meminfo"] = "HugePages_Free:  " + std::to_string(free_pages) +
                                     "\nHugePages_Rsvd:  " + std::to_string(promised_pages) +
                                     "\nHugepagesize:  " + std::to_string(page_size / kib) +
                                     " kB\n";
}

template <typename Check>
bool holds_in_child(Check check) {
  const pid_t child = fork();
  if (child == 0) _exit(check() ? 0 : 1);
  int status = -1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

TEST_CASE("capacity is the budget in whole pages, or all of it below a page") {
  const auto page = static_cast<std::size_t>(getpagesize());
  CHECK(table_capacity(0) == 0);
  CHECK(table_capacity(page - 1) == page - 1);
  CHECK(least_budget(128) == 128);
  CHECK(least_budget(page + 1) == 2 * page);
  CHECK(table_capacity(3 * page + 1) == 3 * page);
  CHECK(table_capacity(SIZE_MAX) == SIZE_MAX - page + 1);
  CHECK_THROWS_AS(TablePages(page, page - 1, PagePolicy::any), std::invalid_argument);
}

TEST_CASE("tables that fit one small page map none, whatever the budget") {
  for (const std::size_t bytes : {std::size_t{1}, std::size_t{128}, small_page_size()}) {
    TablePages pages(bytes, SIZE_MAX, PagePolicy::any);
    CHECK(pages.is_in_heap());
    CHECK(reinterpret_cast<std::uintptr_t>(pages.bytes().data()) % 64 == 0);
    CHECK(std::ranges::count(pages.bytes(), std::byte{0}) == std::ssize(pages.bytes()));
    CHECK(pages.fallbacks().empty());
    pages.release();
    CHECK(pages.bytes().empty());
    CHECK(pages.mapped_bytes() == bytes);
  }
}

TEST_CASE("no tables map nothing") {
  TablePages pages(0, SIZE_MAX, PagePolicy::any);
  pages.seal();
  CHECK(pages.bytes().empty());
  CHECK(pages.mapped_bytes() == 0);
  CHECK(name_of(pages.kind()) == "none");
}

TEST_CASE("what is mapped is within the budget, as reported, sealed and then released") {
  const FakeHost host(Pool::empty, nullptr);
  const PagePolicy policy =
      GENERATE(PagePolicy::any, PagePolicy::transparent_only, PagePolicy::small_only);
  for (const std::size_t budget : {64 * kib + 1, 2 * mib - 1, 2 * mib, 3 * mib, SIZE_MAX}) {
    for (const std::size_t bytes :
         {small_page_size() + 1, 16 * kib, std::min(table_capacity(budget), 5 * mib) - 7}) {
      CAPTURE(policy, budget, bytes);
      TablePages pages(bytes, budget, policy);
      const std::byte* start = pages.bytes().data();
      REQUIRE(pages.bytes().size() == bytes);
      CHECK(area_at(start).resident == pages.mapped_bytes());
      CHECK((pages.bytes().front() == std::byte{0} && pages.bytes().back() == std::byte{0}));
      pages.bytes().back() = std::byte{7};
      pages.seal();

      const Area area = area_at(start);
      CHECK(area.size == pages.mapped_bytes());
      CHECK(area.size <= budget);
      CHECK(area.access == "r--p");
      CHECK(area.transparent == pages.huge_bytes());
      CHECK(area.transparent == transparent_bytes_by_smaps({start, area.size}));
      CHECK(name_of(pages.kind()) == (area.transparent != 0 ? "transparent" : "small"));
      CHECK(mentions(pages, "hugetlb") == (policy == PagePolicy::any));
      CHECK(pages.bytes().back() == std::byte{7});
      pages = TablePages();
      CHECK(area_at(start).access != "r--p");
    }
  }
}

TEST_CASE("huge pages hold the tables whenever the budget covers one") {
  if (!host_gives_transparent_pages()) SKIP_TEST("no transparent huge pages");
  const std::size_t huge = transparent_page_size();
  std::vector<TablePages> neighbours;
  for (int i = 0; i < 4; ++i) {
    const TablePages& tiny = neighbours.emplace_back(16 * kib, huge, PagePolicy::transparent_only);
    CHECK(tiny.huge_bytes() == huge);
    CHECK(tiny.fallbacks().empty());
  }

  const TablePages mixed(huge + huge / 4, huge + huge / 2, PagePolicy::transparent_only);
  CHECK(mixed.mapped_bytes() == huge + huge / 4);
  CHECK(area_at(mixed.bytes().data()).transparent == huge);
  CHECK(mentions(mixed, "the budget does not cover another huge page"));

  // The flag is what keeps huge pages away on a host that uses them unasked.
  const TablePages small(2 * huge, SIZE_MAX, PagePolicy::small_only);
  CHECK(area_at(small.bytes().data()).transparent == 0);
  CHECK(area_at(small.bytes().data()).flags.find(" nh") != std::string::npos);
}

TEST_CASE("a process without huge pages gets only the small pages it needs, and the reason") {
  CHECK(holds_in_child([] {
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    const TablePages pages(2 * small_page_size(), SIZE_MAX, PagePolicy::transparent_only);
    return pages.kind() == PageKind::small && pages.mapped_bytes() == 2 * small_page_size() &&
           mentions(pages, "no transparent huge pages");
  }));
}

TEST_CASE("the hugetlb pool is used when it delivers and the budget allows, library or none") {
  const std::size_t huge = hugetlb_page_size();
  if (huge == 0) SKIP_TEST("no hugetlb pool");
  const std::string library =
      GENERATE(as<std::string>(), FAKE_HUGETLBFS, FAKE_HUGETLBFS ".missing");
  CAPTURE(library);
  const FakeHost host(Pool::full, library.c_str());
  pretend_pool(huge, 1000);
  TablePages pages(16 * kib, huge, PagePolicy::any);
  CHECK(FakeHost::library_loads > 0);
  CHECK(dlerror() == nullptr);
  pages.bytes().back() = std::byte{7};
  pages.seal();
  CHECK(name_of(pages.kind()) == "hugetlb");
  CHECK(pages.mapped_bytes() == huge);
  CHECK(pages.fallbacks().empty());
  CHECK(TablePages(128 * kib, huge, PagePolicy::transparent_only).kind() != PageKind::hugetlb);
  CHECK(mentions(TablePages(128 * kib, huge - 1, PagePolicy::any), "no hugetlb pages: the budget"));
}

TEST_CASE("libhugetlbfs, which prints when it fails, is left alone where pages are scarce") {
  const FakeHost host(Pool::full, FAKE_HUGETLBFS ".missing");
  const auto asks_library = [] {
    FakeHost::library_loads = 0;
    CHECK(TablePages(128 * kib, SIZE_MAX, PagePolicy::any).kind() == PageKind::hugetlb);
    return FakeHost::library_loads > 0;
  };
  pretend_pool(2 * mib, 3);
  CHECK_FALSE(asks_library());
  pretend_pool(2 * mib, 1000, 997);
  CHECK_FALSE(asks_library());
  pretend_pool(2 * mib, 1000);
  FakeHost::files["/proc/self/cgroup"] = "0::/pod\n";
  FakeHost::files["/sys/fs/cgroup/pod/hugetlb.2MB.max"] = "max\n";
  CHECK(asks_library());
  FakeHost::files["/sys/fs/cgroup/pod/hugetlb.2MB.max"] = "4194304\n";
  CHECK_FALSE(asks_library());
}

TEST_CASE("a limit on huge pages of any size is found above the process's control group") {
  const FakeHost host(Pool::real, nullptr);
  for (const auto& [size, name] :
       {std::pair(64 * kib, "64KB"), {32 * mib, "32MB"}, {kib * mib, "1GB"}}) {
    const std::string stem = std::string("hugetlb.") + name;
    for (const std::string& path :
         {stem + ".max", "pod/" + stem + ".rsvd.max", "hugetlb/old/" + stem + ".limit_in_bytes"}) {
      CAPTURE(path);
      FakeHost::files = {{"/proc/self/cgroup", "7:cpu:/other\n3:hugetlb:/old/job\n0::/pod/job\n"},
                         {"/sys/fs/cgroup/" + path, "9223372036854771712\n"}};
      CHECK_FALSE(has_hugetlb_limit(size));
      FakeHost::files["/sys/fs/cgroup/" + path] = std::to_string(size);
      CHECK(has_hugetlb_limit(size));
      CHECK_FALSE(has_hugetlb_limit(2 * size));
    }
  }
}

TEST_CASE("a pool that cannot deliver gives other pages and leaks nothing") {
  if (hugetlb_page_size() == 0) SKIP_TEST("no hugetlb pool");
  const auto check_falls_back = [](Pool pool, const char* library, std::string_view reason) {
    CAPTURE(reason);
    const FakeHost host(pool, library);
    constexpr std::size_t bytes = 4 * mib;
    constexpr std::size_t rounds = 16;
    const std::size_t before = total_mapped();
    for (std::size_t i = 0; i < rounds; ++i) {
      const TablePages pages(bytes, SIZE_MAX, PagePolicy::any);
      REQUIRE(pages.kind() != PageKind::hugetlb);
      REQUIRE(mentions(pages, reason));
    }
    // The allowance is for the heap, which a sanitizer grows freely.
    CHECK(total_mapped() < before + rounds * bytes / 4);
  };
  check_falls_back(Pool::empty, FAKE_HUGETLBFS, "too few free pages");
  check_falls_back(Pool::faulting, FAKE_HUGETLBFS, "cannot be populated");
}

TEST_CASE("nothing is printed, whatever the real pool holds") {
  CHECK(holds_in_child([] {
    const int output = memfd_create("output", 0);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    const TablePages pages(128 * kib, SIZE_MAX, PagePolicy::any);
    return lseek(output, 0, SEEK_END) == 0;
  }));
}

TEST_CASE("more than the address space holds is out of memory") {
  for (const std::size_t bytes : {table_capacity(SIZE_MAX), SIZE_MAX - 64 * mib}) {
    CHECK_THROWS_AS(TablePages(bytes, SIZE_MAX, PagePolicy::any), std::bad_alloc);
    CHECK_THROWS_AS(TablePages(bytes, SIZE_MAX, PagePolicy::small_only), std::bad_alloc);
  }
}

TEST_CASE("tables survive a move and a fork") {
  TablePages first(16 * kib, 4 * mib, PagePolicy::any);
  first.bytes()[5] = std::byte{42};
  first.seal();
  const TablePages pages = std::move(first);
  first = TablePages();
  CHECK(holds_in_child([&] {
    const TablePages own(16 * kib, 4 * mib, PagePolicy::any);
    return pages.bytes()[5] == std::byte{42} && own.bytes()[5] == std::byte{0};
  }));
  CHECK(pages.bytes()[5] == std::byte{42});
}

TEST_CASE("threads that map at once each learn of their own pages only") {
  const auto maps_consistently = [] {
    bool consistent = true;
    for (int i = 0; i < 20; ++i) {
      const TablePages pages(16 * kib, 4 * mib, PagePolicy::any);
      consistent &=
          pages.huge_bytes() == (pages.kind() == PageKind::small ? 0 : pages.mapped_bytes());
    }
    return consistent;
  };
  std::vector<std::future<bool>> results(4);
  for (auto& result : results) result = std::async(std::launch::async, maps_consistently);
  for (auto& result : results) CHECK(result.get());
}
