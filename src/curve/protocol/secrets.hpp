// What every call on a secret does: it says which facts it gives away, and leaves no traces.
#pragma once

#include <cstdint>

#include "curve/group/group.hpp"

namespace gfjit::curve {

// Whether a mask is set. It is the one place where a branch may depend on a secret, and the check
// for constant time knows it by its name.
[[gnu::noinline]] bool reveal(Word mask) noexcept;
inline bool reveal(Limb mask) noexcept { return reveal(static_cast<Word>(mask)); }

// Clears the registers that a callee may change, and the stack that the group's calls can reach.
[[gnu::noinline]] void wipe_traces(const Group& group) noexcept;

// The work keeps its secrets in its own frames, which lie where wipe_traces then writes.
template <class Work>
auto leaving_no_traces(const Group& group, Work work) noexcept {
  const auto apart = [&]() __attribute__((noinline)) { return work(); };
  const auto result = apart();
  wipe_traces(group);
  return result;
}

}  // namespace gfjit::curve
