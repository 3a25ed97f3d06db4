// Lays out those of a program's constants that its code reads from memory.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "jit/ir/program.hpp"

namespace gfjit::jit {

class ConstantPool {
 public:
  explicit ConstantPool(const Constants& constants)
      : constants_(constants), offsets_(constants.size(), -1) {}

  // Its first use gives a constant its place, aligned to its width.
  std::int32_t offset_of(std::size_t number) {
    if (offsets_[number] < 0) offsets_[number] = add(constants_[number]);
    return offsets_[number];
  }
  // Whole cache lines.
  [[nodiscard]] std::span<const std::uint8_t> bytes() const { return bytes_; }

 private:
  std::int32_t add(const Constant& constant);

  const Constants& constants_;
  std::vector<std::uint8_t> bytes_;
  std::vector<std::int32_t> offsets_;
  std::map<std::size_t, std::size_t> next_;  // by width
};

}  // namespace gfjit::jit
