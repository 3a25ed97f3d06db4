// Memory for tables: huge pages where the budget covers one, and never more than the budget.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "field/memory/mapping.hpp"

namespace gfjit::field {

enum class PagePolicy { any, transparent_only, small_only };
enum class PageKind { none, small, transparent, hugetlb };

std::string_view name_of(PageKind kind);

// The most table bytes that fit the budget. Tables that fit one small page count at their own size,
// and larger ones in whole pages.
std::size_t table_capacity(std::size_t budget_bytes);

// The least budget whose capacity is so many.
std::size_t least_budget(std::size_t table_bytes);

class TablePages {
 public:
  TablePages() = default;
  // Maps, zeroes and touches `bytes`, which is at most table_capacity(budget_bytes); nothing for
  // 0. Throws std::bad_alloc when no kind of page can be had, and std::invalid_argument when the
  // budget is too small. Where it stops short of the last huge page, small pages hold that part.
  // The heap holds what fits one small page.
  TablePages(std::size_t bytes, std::size_t budget_bytes, PagePolicy policy);
  TablePages(TablePages&& other) noexcept;
  TablePages& operator=(TablePages&& other) noexcept;
  ~TablePages();

  // Aligned for any vector, and as long as was asked for. Writable until `seal`.
  [[nodiscard]] std::span<std::byte> bytes() const;
  [[nodiscard]] std::size_t size() const { return size_; }
  // Makes pages read-only. Throws std::bad_alloc if the kernel lacks the memory for that.
  void seal();
  [[nodiscard]] bool is_in_heap() const { return !lines_.empty(); }
  // Frees the heap's copy of tables that are now held elsewhere. They still count, but have no
  // `bytes`.
  void release() { lines_ = Lines(); }

  [[nodiscard]] std::size_t mapped_bytes() const;
  // The part of mapped_bytes that is in huge pages.
  [[nodiscard]] std::size_t huge_bytes() const;
  // What the kernel really gave, not what was asked for; of a mixture, the better kind.
  [[nodiscard]] PageKind kind() const;
  // Why each better kind of page was passed over.
  [[nodiscard]] const std::vector<std::string>& fallbacks() const;

 private:
  // Each either sets the mapping or records why not.
  bool try_hugetlb(std::size_t budget_bytes);
  bool try_transparent(std::size_t budget_bytes);

  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };
  using Lines = std::vector<Line>;

  Mapping mapping_;
  mutable Lines lines_;
  std::size_t size_ = 0;
  std::size_t huge_bytes_ = 0;
  PageKind kind_ = PageKind::none;
  std::vector<std::string> fallbacks_;
};

}  // namespace gfjit::field
