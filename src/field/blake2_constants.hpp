// BLAKE2s and BLAKE2b, unkeyed and with a full digest, as RFC 7693 defines them. Emitted and
// compiled code share these.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace gfjit::field {

struct Blake2Constants {
  std::size_t word_size;  // 4 for BLAKE2s, and 8 for BLAKE2b

  [[nodiscard]] constexpr bool is_wide() const { return word_size == 8; }
  // A step applies the function G to the four columns, or if it is odd to the four diagonals.
  [[nodiscard]] constexpr std::size_t steps() const { return is_wide() ? 24 : 20; }
  [[nodiscard]] constexpr std::array<int, 4> rotations() const {
    return is_wide() ? std::array{32, 24, 16, 63} : std::array{16, 12, 8, 7};
  }

  [[nodiscard]] constexpr std::uint64_t initial_word(std::size_t i) const {
    constexpr std::array<std::uint64_t, 8> words{
        0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
        0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
    return words[i] >> (is_wide() ? 0 : 32);
  }
  // It adds the parameters: the digest's length, a fan-out of 1 and a depth of 1.
  [[nodiscard]] constexpr std::uint64_t first_state(std::size_t i) const {
    return initial_word(i) ^ (i == 0 ? 0x01010000 + 8 * word_size : 0);
  }

  // The place in the work vector of G's operand in a row.
  static constexpr std::size_t operand(std::size_t step, std::size_t quarter, std::size_t row) {
    return 4 * row + (quarter + row * (step % 2)) % 4;
  }
  // The message word that each half of G adds.
  static constexpr std::size_t message_word(std::size_t step, std::size_t quarter,
                                            std::size_t half) {
    constexpr std::array<std::uint64_t, 10> orders{
        // a hex digit for each word of a round
        0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8,
        0x905724afe1bc683d, 0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a,
        0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};
    return orders[step / 2 % 10] >> (60 - 4 * (8 * (step % 2) + 2 * quarter + half)) & 15;
  }
};

}  // namespace gfjit::field
