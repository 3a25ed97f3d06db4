// Memory for vector code that may hold secrets: aligned, zero at first, and wiped at last.
#pragma once

#include <cstddef>
#include <cstring>
#include <new>

namespace gfjit::curve {

template <class Item>
class Buffer {
 public:
  explicit Buffer(std::size_t count)
      : bytes_(count * sizeof(Item)), items_(static_cast<Item*>(operator new(bytes_, alignment))) {
    std::memset(items_, 0, bytes_);
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() {
    explicit_bzero(items_, bytes_);
    operator delete(items_, alignment);
  }

  [[nodiscard]] Item* data() const { return items_; }

 private:
  static constexpr std::align_val_t alignment{64};

  std::size_t bytes_;
  Item* items_;
};

}  // namespace gfjit::curve
