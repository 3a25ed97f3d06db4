// Steps on polynomials held as raw words. Neither branches on nor indexes by a word's value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace gfjit::field {

using DoubleWord = unsigned __int128;

constexpr std::size_t words_for_bits(std::size_t bits) { return (bits + 63) / 64; }

// Hides a value from the compiler, which could otherwise turn a mask into a branch.
inline std::uint64_t opaque(std::uint64_t value) {
  asm("" : "+r"(value));
  return value;
}

// All ones unless the word is zero, with no branch.
inline std::uint64_t mask_unless_zero(std::uint64_t word) {
  return opaque(0 - ((word | (0 - word)) >> 63));
}

// All ones unless every word is zero.
inline std::uint64_t mask_unless_zero(const std::uint64_t* words, std::size_t count) {
  std::uint64_t any = 0;
  for (std::size_t i = 0; i < count; ++i) any |= words[i];
  return mask_unless_zero(any);
}

// The sum of the bits under a mask, which is no longer than the words.
inline std::uint64_t parity_under(const std::uint64_t* words, std::span<const std::uint64_t> mask) {
  std::uint64_t sum = 0;
  for (const std::uint64_t bits : mask) sum ^= *words++ & bits;
  for (int shift = 32; shift > 0; shift /= 2) sum ^= sum >> shift;
  return sum & 1;
}

// The bits that `word << shift` loses, and those that `word >> shift` loses. A shift runs from 0
// to 63; two steps avoid the undefined shift by 64.
constexpr std::uint64_t carried_up(std::uint64_t word, std::size_t shift) {
  return word >> 1 >> (63 - shift);
}
constexpr std::uint64_t carried_down(std::uint64_t word, std::size_t shift) {
  return word << 1 << (63 - shift);
}

// target += source * x^shift, for count >= 1. It touches count + 1 words from word shift / 64.
inline void add_shifted_words(std::uint64_t* target, const std::uint64_t* source, std::size_t count,
                              std::size_t shift) {
  target += shift / 64;
  shift %= 64;
  target[0] ^= source[0] << shift;
  for (std::size_t i = 1; i < count; ++i) {
    target[i] ^= source[i] << shift | carried_up(source[i - 1], shift);
  }
  target[count] ^= carried_up(source[count - 1], shift);
}

// target = `count` words of source / x^shift. It reads count + 1 words from word shift / 64.
inline void extract_words(std::uint64_t* target, const std::uint64_t* source, std::size_t count,
                          std::size_t shift) {
  source += shift / 64;
  shift %= 64;
  for (std::size_t i = 0; i < count; ++i) {
    target[i] = source[i] >> shift | carried_down(source[i + 1], shift);
  }
}

// Squaring over GF(2) only moves bit i to bit 2i. `square` has 2 * count words.
inline void square_words(std::uint64_t* square, const std::uint64_t* a, std::size_t count) {
  const auto spread = [](std::uint64_t half) {
    half = (half | half << 16) & 0x0000ffff0000ffff;
    half = (half | half << 8) & 0x00ff00ff00ff00ff;
    half = (half | half << 4) & 0x0f0f0f0f0f0f0f0f;
    half = (half | half << 2) & 0x3333333333333333;
    return (half | half << 1) & 0x5555555555555555;
  };
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t word = a[i];
    square[2 * i] = spread(word & 0xffffffff);
    square[2 * i + 1] = spread(word >> 32);
  }
}

}  // namespace gfjit::field
