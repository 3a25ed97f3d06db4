#include "field/memory/page_facts.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

#include "field/memory/kernel_file.hpp"

namespace gfjit::field {
namespace {

constexpr std::size_t kibibyte = 1024;

// Linux's PAGEMAP_SCAN, which older headers lack.
struct PageRegion {
  std::uint64_t start = 0, end = 0, categories = 0;
};
struct PageScan {
  std::uint64_t size = sizeof(PageScan), flags = 0, start = 0, end = 0, walk_end = 0;
  std::uint64_t regions = 0, region_count = 0, max_pages = 0;
  std::uint64_t inverted = 0, required = 0, any_of = 0, returned = 0;
};
constexpr auto scan_pages = _IOWR('f', 16, PageScan);
constexpr std::uint64_t page_is_huge = 1 << 6;

// As control groups spell it, such as "2MB".
std::string size_in_file_names(std::size_t page_size) {
  const std::size_t kib = page_size / kibibyte;
  if (kib < kibibyte) return std::to_string(kib) + "KB";
  const std::size_t mib = kib / kibibyte;
  return mib < kibibyte ? std::to_string(mib) + "MB" : std::to_string(mib / kibibyte) + "GB";
}

// `group` is a path below `root`. No limit is written as "max", or as a number near 2^63.
bool is_limited_from(const char* root, std::string group, const std::string& file) {
  constexpr std::uint64_t unlimited = std::uint64_t{1} << 62;
  for (;;) {
    const std::string folder = root + group;
    const std::size_t limit = KernelFile((folder + file).c_str()).number_after("");
    if (limit != 0 && limit < unlimited) return true;
    const std::size_t slash = group.rfind('/');
    if (slash == std::string::npos) return false;
    group.resize(slash);
  }
}

}  // namespace

std::size_t small_page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

std::size_t transparent_page_size() {
  return KernelFile("/sys/kernel/mm/transparent_hugepage/hpage_pmd_size").number_after("");
}

std::size_t hugetlb_page_size() {
  return KernelFile("/proc/meminfo").number_after("Hugepagesize:") * kibibyte;
}

std::size_t hugetlb_pages_available() {
  KernelFile memory("/proc/meminfo");
  const std::size_t unused = memory.number_after("HugePages_Free:");
  return unused - std::min(unused, memory.number_after("HugePages_Rsvd:"));
}

bool has_hugetlb_limit(std::size_t page_size) {
  const std::string stem = "/hugetlb." + size_in_file_names(page_size);
  KernelFile groups("/proc/self/cgroup");
  // Each line is "number:controllers:path", and version 2 names no controllers.
  while (const std::optional<std::string_view> line = groups.next("")) {
    std::string entry(line->substr(0, line->find('\n')));
    entry.erase(0, entry.find(':') + 1);
    const std::string group = entry.substr(entry.find(':') + 1);
    if (entry.starts_with(':') && (is_limited_from("/sys/fs/cgroup", group, stem + ".max") ||
                                   is_limited_from("/sys/fs/cgroup", group, stem + ".rsvd.max")))
      return true;
    if (entry.starts_with("hugetlb:") &&
        is_limited_from("/sys/fs/cgroup/hugetlb", group, stem + ".limit_in_bytes"))
      return true;
  }
  return false;
}

std::size_t transparent_bytes_in(std::span<const std::byte> area) {
  const KernelFile pagemap("/proc/self/pagemap");
  std::array<PageRegion, 16> regions{};
  const auto start = reinterpret_cast<std::uintptr_t>(area.data());
  PageScan scan{.start = start,
                .end = start + area.size(),
                .regions = reinterpret_cast<std::uintptr_t>(regions.data()),
                .region_count = regions.size(),
                .required = page_is_huge,
                .returned = page_is_huge};
  if (ioctl(pagemap.descriptor(), scan_pages, &scan) < 0 || scan.walk_end != scan.end)
    return transparent_bytes_by_smaps(area);
  std::size_t bytes = 0;
  for (const PageRegion& region : regions)
    bytes += static_cast<std::size_t>(region.end - region.start);
  return bytes;
}

std::size_t transparent_bytes_by_smaps(std::span<const std::byte> area) {
  std::array<char, 24> heading{};
  std::snprintf(heading.data(), heading.size(), "%08jx-",
                static_cast<std::uintmax_t>(reinterpret_cast<std::uintptr_t>(area.data())));
  KernelFile areas("/proc/self/smaps");
  return areas.next(heading.data()) ? areas.number_after("AnonHugePages:") * kibibyte : 0;
}

}  // namespace gfjit::field
