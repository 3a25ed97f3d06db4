// One routine of a sweep, and how it moves each kind of operand to and from memory.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "jit/lanes/slicing.hpp"

namespace gfjit::jit {

using MakeSlicing = std::function<std::unique_ptr<Slicing>(Builder&)>;

struct GroupAddress {
  Value base = no_value;
  Value index = no_value;  // never with masks
};

class Port {
 public:
  Port(Program& program, const Target& target, const MakeSlicing& make, int digit_bytes)
      : code(program, target), slicing(make(code)), digit_bytes_(digit_bytes) {}

  [[nodiscard]] std::size_t bytes(std::size_t vectors) const {
    return vectors * static_cast<std::size_t>(slicing->width);
  }

  // The vectors of a group, as Slicing::unpack takes them and Slicing::pack gives them.
  std::vector<Value> load_packed(GroupAddress at, std::size_t parts);
  void store_packed(GroupAddress at, std::size_t parts, std::span<const Value> vectors);
  Parts load_sliced(GroupAddress at, std::size_t parts);
  void store_sliced(GroupAddress at, std::size_t first_part, std::span<const Value> vectors);
  // For each set, an element that has only a residue. They go with packed elements of so many
  // parts.
  std::vector<Parts> load_residues(GroupAddress at, std::size_t parts);
  [[nodiscard]] std::size_t bytes_of_residues() const {
    return bytes(slicing->sets()) / word_bytes * static_cast<std::size_t>(digit_bytes_);
  }
  Parts load_uniform(Value address, std::size_t parts, bool is_residue);
  // The sum over the lanes.
  void store_total(Value address, const Parts& total);

  Builder code;
  std::unique_ptr<Slicing> slicing;
  std::vector<Value> masks;  // of a partial group's vectors

 private:
  Value across(Value vector);

  int digit_bytes_;
};

}  // namespace gfjit::jit
