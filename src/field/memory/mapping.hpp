// The owner of a range of mapped pages.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <utility>

namespace gfjit::field {

// Throws std::bad_alloc on overflow, since nothing of that size could be mapped.
inline std::size_t checked_sum(std::size_t a, std::size_t b) {
  if (a + b < a) throw std::bad_alloc();
  return a + b;
}

inline std::size_t round_up(std::size_t bytes, std::size_t page) {
  return checked_sum(bytes, page - 1) / page * page;
}

class Mapping {
 public:
  Mapping() = default;
  // Takes over what mmap returned. MAP_FAILED and null give an empty mapping.
  Mapping(void* start, std::size_t size) {
    if (start == MAP_FAILED || start == nullptr) return;
    start_ = static_cast<std::byte*>(start);
    size_ = size;
  }
  Mapping(Mapping&& other) noexcept
      : start_(std::exchange(other.start_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  Mapping& operator=(Mapping&& other) noexcept {
    Mapping taken(std::move(other));
    std::swap(start_, taken.start_);
    std::swap(size_, taken.size_);
    return *this;
  }
  // At the limit on a process's mappings, the kernel will not cut a range out of a merged area. The
  // addresses are then lost, but the memory need not be.
  ~Mapping() {
    if (size_ != 0 && munmap(start_, size_) != 0) madvise(start_, size_, MADV_DONTNEED);
  }

  [[nodiscard]] std::byte* start() const { return start_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  // Hands the first `bytes`, a whole number of pages, to a new owner.
  Mapping split_front(std::size_t bytes) {
    size_ -= bytes;
    return {std::exchange(start_, start_ + bytes), bytes};
  }

 private:
  std::byte* start_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace gfjit::field
