#include "curve/group/group_check.hpp"

#include <algorithm>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace gfjit::curve {

// The multipliers share no table, so they vouch for each other. Affine sums, which share no formula
// with them, tie them to the generator.
void check_group(const Group& group) {
  const std::size_t words = group.code.words;
  const auto require = [](bool holds, const char* fault) {
    if (!holds) throw std::logic_error(std::string("a group failed its self-check: ") + fault);
  };
  const auto are_equal = [&](const Point& a, const Point& b) {
    return std::equal(a.begin(), a.begin() + static_cast<std::ptrdiff_t>(2 * words), b.begin());
  };
  std::vector<std::uint8_t> bytes(group.points.encoded_bytes(false));
  group.points.encode(bytes.data(), group.generator, false);
  Point point{};
  require(group.points.decode_key(point, bytes) == PointFault::none, "G is no valid key");

  const Scalars& scalars = group.scalars;
  std::mt19937_64 random(words);
  std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random()); });
  const Integer k = scalars.reduce(bytes);
  Point multiple{};
  group.constant.times_generator(multiple, k);
  group.constant.to_affine(multiple);
  Point expected = group.generator;
  group.points.add(expected, expected, group.variable.invert);
  group.points.add(expected, group.generator, group.constant.invert);

  // (3 / k) kG, and then (3 - k^2) G + k(kG).
  group.constant.times_point(point, scalars.divide({3}, k), multiple.data());
  group.constant.to_affine(point);
  require(are_equal(point, expected), "a product in constant time is wrong");
  group.variable.times_both(point, scalars.subtract({3}, scalars.multiply(k, k)), k,
                            multiple.data());
  group.variable.to_affine(point);
  require(are_equal(point, expected), "a product in variable time is wrong");
}

}  // namespace gfjit::curve
