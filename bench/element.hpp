// Field elements as the public API takes them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <random>
#include <vector>

namespace gfjit::bench {

using Element = std::vector<std::uint64_t>;

// Repeats some work on x, `steps` times.
using Steps = std::function<void(Element& x, const Element& c, std::uint64_t steps)>;

inline Element random_element(int degree, std::mt19937_64& random) {
  Element words(static_cast<std::size_t>((degree + 63) / 64));
  std::ranges::generate(words, std::ref(random));
  words.back() >>= (64 - degree % 64) % 64;
  return words;
}

}  // namespace gfjit::bench
