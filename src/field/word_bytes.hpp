// A word from or to as many as eight bytes. Eight take one load or store.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace gfjit::field {

inline std::uint64_t read_word(std::span<const std::uint8_t> bytes, std::endian order) {
  std::uint64_t word = 0;
  if (bytes.size() == sizeof word) {
    std::memcpy(&word, bytes.data(), sizeof word);
    return order == std::endian::native ? word : __builtin_bswap64(word);
  }
  for (std::size_t i = 0; i < bytes.size(); ++i)
    word = word << 8 | bytes[order == std::endian::big ? i : bytes.size() - 1 - i];
  return word;
}

inline void write_word(std::span<std::uint8_t> bytes, std::uint64_t word, std::endian order) {
  if (bytes.size() == sizeof word) {
    if (order != std::endian::native) word = __builtin_bswap64(word);
    std::memcpy(bytes.data(), &word, sizeof word);
    return;
  }
  for (std::size_t i = 0; i < bytes.size(); ++i, word >>= 8)
    bytes[order == std::endian::big ? bytes.size() - 1 - i : i] = static_cast<std::uint8_t>(word);
}

}  // namespace gfjit::field
