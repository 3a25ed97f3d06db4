#include "jit/binary/positions.hpp"

#include <limits>

namespace gfjit::jit {

ByteMask Positions::between(int first, int end) const {
  ByteMask bytes = 0;
  for_each_run(used_, [&](Run run) {
    const int from = std::max(first - run.position, 0);
    const int to = std::min(end - run.position, run.count);
    if (from < to) bytes |= byte_range(run.byte + from, to - from);
  });
  return bytes;
}

bool Positions::is_in_step(ByteMask bytes) const {
  bool in_step = (bytes & ~used_) == 0;
  for_each_run(bytes, [&](Run run) {
    in_step = in_step && offset(run.byte) == offset(std::countr_zero(bytes));
  });
  return in_step;
}

void Positions::set(Run run) {
  if (run.count <= 0) return;
  const ByteMask bytes = byte_range(run.byte, run.count);
  const bool continues = run.byte > 0 && offset(run.byte - 1) == run.position - run.byte;
  starts_ = (starts_ | bytes << 1) & ~bytes;
  if (!continues) starts_ |= ByteMask{1} << run.byte;
  used_ |= bytes;
  zeros_ &= ~bytes;
  std::fill_n(offsets_.begin() + run.byte, run.count, run.position - run.byte - origin_);
}

void Positions::set(int byte, int position) {
  if (position >= 0) return set({byte, 1, position});
  clear(ByteMask{1} << byte);
  if (position == zero) require_zeros(ByteMask{1} << byte);
}

void Positions::move(int distance) {
  if (distance < 0) used_ = between(-distance, std::numeric_limits<int>::max());
  origin_ += distance;
}

}  // namespace gfjit::jit
