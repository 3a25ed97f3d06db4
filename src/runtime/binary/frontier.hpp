// The frontier of time and memory, with each point emitted and measured.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "runtime/binary/binary_planner.hpp"
#include "runtime/binary/candidates.hpp"

namespace gfjit::runtime {

struct Tradeoffs {
  BinaryPlanner planner;
  profile::Profile profile;
  Frontier frontier;
  std::vector<std::optional<double>> measured_ns;  // of each plan
};

using Progress = std::function<void(const char* stage, std::size_t done, std::size_t total)>;

// Within the inversion's own options, but for the price and the time limit. It rests on the
// inversion's profile if that is thorough, and on the estimate if the effort measures nothing.
Tradeoffs find_tradeoffs(const BinaryPlanner& decided, const Progress& progress);

// A planner that has decided on that point.
std::shared_ptr<BinaryPlanner> planner_at(const Tradeoffs& tradeoffs, std::size_t index,
                                          std::uint64_t budget_bytes);

}  // namespace gfjit::runtime
