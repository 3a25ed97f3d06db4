// The arrays that hold a C block's values. One with no name of its own is used again once it is
// free, since a compiler would give each its own stack.
#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <vector>

namespace gfjit::exporting {

class Locals {
 public:
  // A name that is empty or taken gives a temporary.
  std::string take(const std::string& name = {}) {
    if (!name.empty() && std::ranges::count(all_, name) == 0) return all_.emplace_back(name);
    if (!free_.empty()) return free_.extract(free_.begin()).value();
    return all_.emplace_back(*temporaries_.insert("t" + std::to_string(temporaries_.size())).first);
  }

  // Any other than a temporary is ignored.
  void release(const std::string& name) {
    if (temporaries_.contains(name)) free_.insert(name);
  }

  [[nodiscard]] std::string declarations(const std::string& words, std::size_t indent) const {
    constexpr std::size_t in_line = 6;
    std::string text;
    for (std::size_t i = 0; i < all_.size(); ++i) {
      text += (i % in_line == 0 ? std::string(indent, ' ') + "uint64_t " : ", ") + all_[i] + "[" +
              words + "]" + ((i + 1) % in_line == 0 || i + 1 == all_.size() ? ";\n" : "");
    }
    return text;
  }

 private:
  std::vector<std::string> all_;
  std::set<std::string> temporaries_;
  std::set<std::string> free_;
};

}  // namespace gfjit::exporting
