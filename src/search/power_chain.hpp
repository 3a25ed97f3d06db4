// A short way to a constant power.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace gfjit::search {

// Value 0 is the base, each step makes the next, and the last is the power.
struct PowerChain {
  // from^(2^squarings), times the factor if there is one
  struct Step {
    std::size_t from = 0;
    int squarings = 0;
    std::optional<std::size_t> factor = {};
  };

  // In products.
  [[nodiscard]] double cost(double square_cost) const;

  std::vector<Step> steps;
};

// The cheapest of a searched addition chain, sliding windows of each width, and a searched
// Itoh-Tsujii chain for the runs of ones. The exponent's low word is first, and its last is not 0.
PowerChain power_chain(std::span<const std::uint64_t> exponent, double square_cost);

}  // namespace gfjit::search
