// What every call on a secret does: it says which facts it gives away, and leaves no traces.
#pragma once

#include <array>

#include "curve/group/group.hpp"

namespace gfjit::curve {

// Whether a mask is set. It is the one place where a branch may depend on a secret, and the check
// for constant time knows it by its name.
[[gnu::noinline]] bool reveal(Word mask) noexcept;
inline bool reveal(Limb mask) noexcept { return reveal(static_cast<Word>(mask)); }

// Clears the registers that a callee may change, and the stack that the group's calls can reach.
[[gnu::noinline]] void wipe_traces(const Group& group) noexcept;

// The work keeps its secrets in its own frames, which lie where wipe_traces then writes. A gap
// keeps them clear of that function's own frame, whose padding it cannot reach.
template <class Work>
auto leaving_no_traces(const Group& group, Work work) noexcept {
  const auto apart = [&]() __attribute__((noinline)) { return work(); };
  const auto below_a_gap = [&]() __attribute__((noinline)) {
    std::array<char, 256> gap;
    const auto result = apart();
    asm volatile("" : : "r"(gap.data()) : "memory");
    return result;
  };
  const auto result = below_a_gap();
  wipe_traces(group);
  return result;
}

}  // namespace gfjit::curve
