// The owner of a budget. Those who need tables first claim their bytes, then the arena maps all the
// claims at once, and each claimant writes to its own space. Before that, a timer may map
// trial tables within what is left.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <utility>

#include "field/memory/pages.hpp"

namespace gfjit::field {

// The part of a claim that is not yet used. It holds zeros.
class TableSpace {
 public:
  static constexpr std::size_t alignment = 64;  // for any vector

  explicit TableSpace(std::span<std::byte> bytes = {}) : rest_(bytes) {}

  [[nodiscard]] std::size_t left() const { return rest_.size(); }
  std::span<std::byte> take(std::size_t bytes) {
    if (bytes > left()) throw std::logic_error("a table is larger than its claim");
    return std::exchange(rest_, rest_.subspan(std::min(round_up(bytes, alignment), left())))
        .first(bytes);
  }

 private:
  std::span<std::byte> rest_;
};

// Until it is mapped it is only an account, so an attempt that may fail can work on a copy.
class TableArena {
 public:
  struct Claim {
    std::size_t bytes = 0;
    std::size_t earlier = 0;  // the bytes that were claimed before it
  };

  TableArena(std::size_t budget_bytes, PagePolicy policy)
      : budget_bytes_(budget_bytes), policy_(policy) {}

  // The most that the next claim may ask for.
  [[nodiscard]] std::size_t left() const {
    return table_capacity(budget_bytes_) - least_budget(claimed_);
  }
  // Throws std::invalid_argument.
  Claim claim(std::size_t bytes) {
    if (bytes > left()) throw std::invalid_argument("it would break the budget");
    if (claimed_ > 0 && bytes % TableSpace::alignment != 0)
      throw std::logic_error("a claim would misalign the one before it");
    return {bytes, std::exchange(claimed_, claimed_ + bytes)};
  }

  void map() { pages_ = std::make_shared<TablePages>(claimed_, budget_bytes_, policy_); }
  // The last claim is the field's own. It lies first, where huge pages are surest.
  [[nodiscard]] TableSpace space_of(const Claim& claim) const {
    return TableSpace(pages_->bytes().last(claim.earlier + claim.bytes).first(claim.bytes));
  }
  // Makes all the tables read-only.
  void seal() { pages_->seal(); }
  // As TablePages::release.
  void release() { pages_->release(); }
  [[nodiscard]] const TablePages& pages() const { return *pages_; }

 private:
  std::size_t budget_bytes_;
  PagePolicy policy_;
  std::size_t claimed_ = 0;
  std::shared_ptr<TablePages> pages_;
};

}  // namespace gfjit::field
