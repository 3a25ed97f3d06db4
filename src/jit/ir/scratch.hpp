// Memory for the short lists that one step of the compiler makes and drops.
#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>
#include <vector>

namespace gfjit::jit {

// It lives on the stack, and turns to the heap only when that is used up.
class Scratch : public std::pmr::monotonic_buffer_resource {
 public:
  Scratch()
      : monotonic_buffer_resource(&buffer_, sizeof buffer_, std::pmr::new_delete_resource()) {}

  // An empty one, with room for this many.
  template <class Item>
  std::pmr::vector<Item> list(std::size_t capacity) {
    std::pmr::vector<Item> items(this);
    items.reserve(capacity);
    return items;
  }

 private:
  std::array<std::byte, 4096> buffer_;
};

}  // namespace gfjit::jit
