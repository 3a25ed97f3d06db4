#include "field/memory/pages.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <new>
#include <stdexcept>
#include <utility>

#include "field/memory/hugetlb.hpp"
#include "field/memory/page_facts.hpp"

namespace gfjit::field {
namespace {

// Anonymous pages between two inaccessible margins. While the margins stand the kernel cannot
// merge the pages with a neighbour, so what smaps says of the area is about these pages alone.
struct FencedPages {
  Mapping before;
  Mapping pages;
  Mapping after;
};

// The pages are present, or empty if the kernel refuses.
FencedPages map_fenced(std::size_t size, std::size_t alignment, int advice) {
  const std::size_t page = small_page_size();
  const std::size_t span = checked_sum(size, alignment + page);
  Mapping rest(mmap(nullptr, span, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), span);
  if (rest.empty()) return {};

  FencedPages fenced;
  const auto address = reinterpret_cast<std::uintptr_t>(rest.start());
  fenced.before = rest.split_front(alignment - address % alignment);
  fenced.pages = rest.split_front(size);
  fenced.after = std::move(rest);

  // Advice comes first because, under mlockall, mprotect already faults the pages in. It fails
  // only where there are no transparent huge pages to ask for or to avoid.
  std::byte* start = fenced.pages.start();
  madvise(start, size, advice);
  if (mprotect(start, size, PROT_READ | PROT_WRITE) != 0) return {};
  for (std::size_t offset = 0; offset < size; offset += page) {
    static_cast<volatile std::byte*>(start)[offset] = std::byte{0};
  }
  return fenced;
}

std::string whole_pages_text(std::size_t page_size) {
  return "whole pages of " + std::to_string(page_size) + " bytes";
}

}  // namespace

std::string_view name_of(PageKind kind) {
  switch (kind) {
    case PageKind::small:
      return "small";
    case PageKind::transparent:
      return "transparent";
    case PageKind::hugetlb:
      return "hugetlb";
    case PageKind::none:
      break;
  }
  return "none";
}

std::size_t table_capacity(std::size_t budget_bytes) {
  if (budget_bytes < small_page_size()) return budget_bytes;
  return budget_bytes - budget_bytes % small_page_size();
}

std::size_t least_budget(std::size_t table_bytes) {
  if (table_bytes < small_page_size()) return table_bytes;
  return table_capacity(table_bytes + small_page_size() - 1);
}

TablePages::TablePages(std::size_t bytes, std::size_t budget_bytes, PagePolicy policy)
    : size_(bytes) {
  if (bytes > table_capacity(budget_bytes)) {
    throw std::invalid_argument(std::to_string(bytes) + " bytes of tables do not fit a budget of " +
                                std::to_string(budget_bytes));
  }
  if (bytes == 0) return;
  if (bytes <= small_page_size()) {
    lines_.resize(round_up(bytes, sizeof(Line)) / sizeof(Line));
    kind_ = PageKind::small;
    return;
  }
  if (policy == PagePolicy::any && try_hugetlb(budget_bytes)) return;
  if (policy != PagePolicy::small_only && try_transparent(budget_bytes)) return;

  const std::size_t page = small_page_size();
  mapping_ = map_fenced(round_up(bytes, page), page, MADV_NOHUGEPAGE).pages;
  if (mapping_.empty()) throw std::bad_alloc();
  kind_ = PageKind::small;
}

bool TablePages::try_hugetlb(std::size_t budget_bytes) {
  const auto pass_over = [&](const std::string& reason) {
    fallbacks_.push_back("no hugetlb pages: " + reason);
    return false;
  };
  const std::size_t huge = hugetlb_page_size();
  if (huge == 0) return pass_over("the kernel shows no pool");
  const std::size_t size = round_up(size_, huge);
  if (size > budget_bytes) return pass_over("the budget does not cover " + whole_pages_text(huge));

  PoolPages pages = map_from_pool(size, huge);
  if (pages.mapping.empty()) return pass_over(pages.refusal);
  mapping_ = std::move(pages.mapping);
  huge_bytes_ = size;
  kind_ = PageKind::hugetlb;
  return true;
}

bool TablePages::try_transparent(std::size_t budget_bytes) {
  const auto pass_over = [&](const std::string& reason) {
    fallbacks_.push_back("no transparent huge pages: " + reason);
    return false;
  };
  const std::size_t huge = transparent_page_size();
  if (huge == 0) return pass_over("the kernel does not offer them");
  if (huge > budget_bytes) return pass_over("the budget does not cover " + whole_pages_text(huge));

  const bool all_huge = round_up(size_, huge) <= budget_bytes;
  const std::size_t size = round_up(size_, all_huge ? huge : small_page_size());
  FencedPages fenced = map_fenced(size, huge, MADV_HUGEPAGE);
  if (fenced.pages.empty()) return pass_over("there is too little memory or address space");
  huge_bytes_ = transparent_bytes_in({fenced.pages.start(), size});
  if (huge_bytes_ == 0) return pass_over("the kernel shows none; they may be turned off");

  if (huge_bytes_ < size) {
    const bool kernel_gave_all = huge_bytes_ == size - size % huge;
    fallbacks_.push_back(std::to_string(size - huge_bytes_) + " bytes are in small pages: " +
                         (kernel_gave_all ? "the budget does not cover another huge page"
                                          : "the kernel gave too few huge pages"));
  }
  mapping_ = std::move(fenced.pages);
  kind_ = PageKind::transparent;
  return true;
}

TablePages::TablePages(TablePages&& other) noexcept { *this = std::move(other); }

TablePages& TablePages::operator=(TablePages&& other) noexcept {
  mapping_ = std::move(other.mapping_);
  lines_ = std::exchange(other.lines_, {});
  size_ = std::exchange(other.size_, 0);
  huge_bytes_ = std::exchange(other.huge_bytes_, 0);
  kind_ = std::exchange(other.kind_, PageKind::none);
  fallbacks_ = std::exchange(other.fallbacks_, {});
  return *this;
}

TablePages::~TablePages() = default;

std::span<std::byte> TablePages::bytes() const {
  if (is_in_heap()) return std::as_writable_bytes(std::span(lines_)).first(size_);
  return {mapping_.start(), std::min(size_, mapping_.size())};
}

// Protecting only the bytes in use would split a huge page.
void TablePages::seal() {
  if (!mapping_.empty() && mprotect(mapping_.start(), mapping_.size(), PROT_READ) != 0) {
    throw std::bad_alloc();
  }
}

std::size_t TablePages::mapped_bytes() const { return std::max(mapping_.size(), size_); }
std::size_t TablePages::huge_bytes() const { return huge_bytes_; }
PageKind TablePages::kind() const { return kind_; }
const std::vector<std::string>& TablePages::fallbacks() const { return fallbacks_; }

}  // namespace gfjit::field
