#include "curve/protocol/secrets.hpp"

#include <alloca.h>

#include <cstring>

#include "jit/host/wipe_registers.hpp"

namespace gfjit::curve {

bool reveal(Word mask) noexcept {
  // Volatile stores keep the branch, so that the result no longer derives from the secret.
  volatile bool is_set = false;
  if (mask != 0) is_set = true;
  return is_set;
}

void wipe_traces(const Group& group) noexcept {
  jit::clear_scratch_registers();
  const std::size_t bytes = group.extras.stack_bytes() + Multipliers::stack_bytes;
  explicit_bzero(alloca(bytes), bytes);
}

}  // namespace gfjit::curve
