// What the kernel says about pages. A file that is missing or unreadable gives zero.
#pragma once

#include <cstddef>
#include <span>

namespace gfjit::field {

std::size_t small_page_size();
std::size_t transparent_page_size();
// Of the default pool, which may well be empty.
std::size_t hugetlb_page_size();
// Those of that pool that are neither in use nor promised.
std::size_t hugetlb_pages_available();
// Whether the process's control group, or one above it, is seen to limit pages of that size.
bool has_hugetlb_limit(std::size_t page_size);

// The bytes in transparent huge pages of a whole memory area.
std::size_t transparent_bytes_in(std::span<const std::byte> area);
// The same for kernels before 6.7. It takes time in proportion to all of the process's memory.
std::size_t transparent_bytes_by_smaps(std::span<const std::byte> area);

}  // namespace gfjit::field
