// Sets of a vector's bytes, and the means to ask a question of sixteen bytes at once.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "jit/ir/program.hpp"

namespace gfjit::jit {

// One bit for each byte of a vector.
using ByteMask = std::uint64_t;

constexpr ByteMask first_bytes(int count) {
  return count >= max_vector_bytes ? ~ByteMask{0} : (ByteMask{1} << count) - 1;
}

constexpr ByteMask byte_range(int first, int count) { return first_bytes(count) << first; }

constexpr bool contains(ByteMask bytes, int byte) { return (bytes >> byte & 1) != 0; }

template <class Visit>
void for_each_byte(ByteMask bytes, Visit visit) {
  for (; bytes != 0; bytes &= bytes - 1) visit(std::countr_zero(bytes));
}

// Operators act on each byte, and a comparison gives all ones or all zeros in each.
using Lane [[gnu::vector_size(lane_bytes)]] = std::uint8_t;
using VectorBytes = std::array<std::uint8_t, max_vector_bytes>;

inline Lane lane_at(const VectorBytes& bytes, int first) {
  Lane lane;
  std::memcpy(&lane, bytes.data() + first, lane_bytes);
  return lane;
}

// first, first + 1 and so on.
inline Lane counting_from(int first) {
  return Lane{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} +
         static_cast<std::uint8_t>(first);
}

// All ones in those of the lane's bytes that are in the set.
inline Lane ones_at(ByteMask bytes, int first) {
  constexpr std::uint64_t every_byte = 0x0101010101010101;
  using Words [[gnu::vector_size(lane_bytes)]] = std::uint64_t;
  const Words copies{(bytes >> first & 0xff) * every_byte,
                     (bytes >> (first + word_bytes) & 0xff) * every_byte};
  const Lane own_bit{1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  return std::bit_cast<Lane>((std::bit_cast<Lane>(copies) & own_bit) == own_bit);
}

// test(first) is a comparison of the lane that starts at that byte.
template <class Test>
ByteMask bytes_where(int width, Test test) {
  ByteMask bytes = 0;
  for (int first = 0; first < width; first += lane_bytes) {
    const auto answers = test(first);
#ifdef __SSE2__
    bytes |= static_cast<ByteMask>(_mm_movemask_epi8(std::bit_cast<__m128i>(answers))) << first;
#else
    for (int i = 0; i < lane_bytes; ++i) bytes |= ByteMask{answers[i] != 0} << (first + i);
#endif
  }
  return bytes;
}

// make(first) is the lane that starts at that byte.
template <class Make>
Constant constant_of_lanes(int width, Make make) {
  Constant constant{.width = width};
  for (int first = 0; first < width; first += lane_bytes) {
    const Lane lane = make(first);
    std::memcpy(constant.bytes.data() + first, &lane, lane_bytes);
  }
  return constant;
}

}  // namespace gfjit::jit
