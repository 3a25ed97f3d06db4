#include "jit/ir/pipeline.hpp"

#include <algorithm>
#include <cmath>

namespace gfjit::jit {

Pipeline::Pipeline(const Core& core) : core_(core) {
  const auto claim = [](Work resource, double cycles) {
    return Claim{static_cast<std::size_t>(resource),
                 static_cast<int>(std::lround(whole_cycle * cycles))};
  };
  for (std::size_t kind = 0; kind < work_kinds; ++kind) {
    const auto work = static_cast<Work>(kind);
    for (std::size_t width = 0; width < width_kinds; ++width) {
      Claims& claims = claims_[kind][width];
      const double interval = core[work].interval[width];
      claims[0] = claim(work, interval);
      if (!is_vector_work(work) || work == Work::logic) continue;
      claims[1] = claim(Work::logic, core[Work::logic].interval[width]);
      if (work != Work::shuffle)
        claims[2] = claim(Work::shuffle, core[work].shuffle_share * interval);
    }
  }
}

void Pipeline::dispatch(int count, double delay) {
  for (int i = 0; i < count; ++i) {
    int& slot = retirements_[entered_++ % window];
    dispatched_ = std::max<double>(dispatched_ + core_.dispatch_interval + delay, slot);
    slot = retired_;
  }
}

std::uint8_t& Pipeline::taken(std::size_t cycle, std::size_t resource) {
  if (cycle >= cycles_.size()) cycles_.resize(2 * cycle + 1024);
  return cycles_[cycle].taken[resource];
}

int Pipeline::execute(Work work, int width, int ready, int length) {
  if (work == Work::clmul) ready = std::max(ready, static_cast<int>(next_clmul_));
  const Claims& claims = claims_[static_cast<std::size_t>(work)][width_kind(width)];
  auto cycle = static_cast<std::size_t>(std::max(ready, static_cast<int>(dispatched_)));
  const auto is_full = [&](const Claim& claim) {
    return claim.amount > 0 && taken(cycle, claim.resource) == whole_cycle;
  };
  while (std::ranges::any_of(claims, is_full)) ++cycle;
  // What the cycle cannot hold goes to those after it.
  for (auto [resource, amount] : claims) {
    for (std::size_t at = cycle; amount > 0; ++at) {
      std::uint8_t& used = taken(at, resource);
      const int share = std::min(amount, whole_cycle - used);
      used = static_cast<std::uint8_t>(used + share);
      amount -= share;
    }
  }
  if (work == Work::clmul)
    next_clmul_ = std::max(next_clmul_, static_cast<double>(cycle) - burst_cycles) +
                  core_.sustained_clmul_interval;
  if (is_vector_work(work)) wait_to_start(static_cast<int>(cycle));
  return static_cast<int>(cycle) + length * core_[work].latency[width_kind(width)];
}

void Pipeline::wait_to_start(int cycle) {
  ++cycles_[static_cast<std::size_t>(cycle)].vector_starts;
  for (++waiting_; waiting_ >= waiting_room || static_cast<double>(counted_ + 1) <= dispatched_;
       ++counted_)
    waiting_ -= cycles_[counted_].vector_starts;
  dispatched_ = std::max(dispatched_, static_cast<double>(counted_));
}

}  // namespace gfjit::jit
