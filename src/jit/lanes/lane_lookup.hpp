// Fetches an entry of a table into each vector lane, in constant time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "jit/host/target.hpp"
#include "jit/ir/program.hpp"

namespace gfjit::jit {

// Entries, and the result, lie in groups as a sweep's sliced operands do. An entry has at least two
// parts. Where its sign is set, the second is added to the first, which negates a point.
struct LaneLookup {
  std::size_t entries = 0;
  std::size_t parts = 0;
  std::size_t part_words = 0;
  // If so, entry i is record i for every lane. Otherwise it is the lane's own record in group i.
  bool is_shared = false;
};

// A lane's selector is a word: twice the entry's number, plus the sign. All three are aligned for
// vectors, and `out` is apart from the table.
using LookupFunction = void (*)(std::uint64_t* out, const std::uint64_t* table,
                                const std::uint64_t* selectors);

Program lower(const LaneLookup& lookup, const Target& target, int vector_bytes);
// The same for groups of one, with no emitted code.
void look_up(const LaneLookup& lookup, std::uint64_t* out, const std::uint64_t* table,
             std::uint64_t selector) noexcept;
double rough_lookup_cycles(const LaneLookup& lookup, const Target& target, std::size_t lanes);

}  // namespace gfjit::jit
