// What gfjit calls in libhugetlbfs, on ordinary pages.
#include <sys/mman.h>

#include <cstddef>

#include "field/memory/page_facts.hpp"

extern "C" long gethugepagesize() { return static_cast<long>(gfjit::field::hugetlb_page_size()); }

extern "C" void* get_huge_pages(std::size_t size, unsigned long /*flags*/) {
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return start == MAP_FAILED ? nullptr : start;
}
