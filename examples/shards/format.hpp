// A shard as it is stored: a header with checksums, and then the payload. See docs/formats.md.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <gfjit/element.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "files.hpp"

namespace shards {

using gfjit::Element;
using gfjit::Span;
using Words = std::vector<std::uint64_t>;

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are stored as they lie in memory");

inline constexpr std::size_t block_bytes = 1 << 16;

// The start of a shard.
struct Header {
  [[nodiscard]] std::size_t shards() const { return std::size_t{k} + p; }
  [[nodiscard]] std::uint64_t payload_bytes() const {
    const std::uint64_t row = 8 * std::uint64_t{k};
    return (file_bytes + row - 1) / row * 8;
  }
  // How many of the `size` bytes at `offset` in the padded file are its own.
  [[nodiscard]] std::size_t unpadded(std::uint64_t offset, std::size_t size) const {
    return std::min<std::uint64_t>(size, file_bytes - std::min(offset, file_bytes));
  }
  [[nodiscard]] bool has_split_of(const Header& other) const {
    return k == other.k && p == other.p && file_bytes == other.file_bytes &&
           file_checksum == other.file_checksum;
  }

  std::array<char, 12> name{"gfjit shard"};
  std::uint8_t version = 1;
  std::uint8_t k = 0;
  std::uint8_t p = 0;
  std::uint8_t index = 0;
  std::uint64_t file_bytes = 0;
  std::uint64_t file_checksum = 0;
  std::uint64_t checksum = 0;  // of the shard, with this member as 0
};
static_assert(sizeof(Header) == 40);

inline gfjit_options untimed() {
  gfjit_options options = GFJIT_OPTIONS_INIT;
  options.budget_bytes = 0;
  options.effort = GFJIT_EFFORT_ESTIMATE;
  return options;
}

// A file's words as a polynomial over GF(2^64), at a fixed point. Its pieces add up in any order.
class Checksum {
 public:
  Checksum() {
    Element power(field_, 1);
    for (std::size_t i = 0; i < powers_.size(); ++i, power *= point_) powers_.set(i, power);
  }

  // Of up to a block, at a multiple of 8 bytes.
  [[nodiscard]] std::uint64_t of(const Words& piece, std::uint64_t offset) const {
    const Element sum = powers_.subspan(0, piece.size()).dot(Span(field_, piece));
    return *(sum * point_.power(offset / 8)).data();
  }
  [[nodiscard]] std::uint64_t of(const Header& header) const {
    Words words(offsetof(Header, checksum) / 8);
    std::copy_n(reinterpret_cast<const char*>(&header), 8 * words.size(),
                reinterpret_cast<char*>(words.data()));
    return of(words, 0);
  }

 private:
  gfjit::Field field_{"x^64 + x^4 + x^3 + x + 1", untimed()};
  Element point_{field_, 0x9e3779b97f4a7c15};
  Words power_words_ = Words(block_bytes / 8);
  Span<std::uint64_t> powers_{field_, power_words_};
};

// Reads all of a shard, and throws unless it is sound.
inline Header checked_header(const File& shard, const Checksum& checksum) {
  const auto require = [&](bool holds, const std::string& fault) {
    if (!holds) throw std::runtime_error(shard.path + " " + fault);
  };
  Header header;
  const std::uint64_t size = shard.size();
  shard.read(&header, std::min<std::uint64_t>(size, sizeof header), 0);
  require(header.name == Header().name, "is not a shard");
  require(header.version == Header().version, "has an unknown version");
  require(size >= sizeof header, "is truncated");
  require(header.k != 0 && header.index < header.shards() && header.file_bytes <= INT64_MAX,
          "is damaged");
  const std::uint64_t expected = sizeof header + header.payload_bytes();
  require(size == expected, (size < expected ? "is truncated: it has " : "is too long: it has ") +
                                std::to_string(size) + " bytes, not " + std::to_string(expected));

  std::uint64_t sum = checksum.of(header);
  Words block;
  for (std::uint64_t offset = sizeof header; offset < size; offset += block_bytes) {
    block.resize(std::min<std::uint64_t>(size - offset, block_bytes) / 8);
    shard.read(block.data(), 8 * block.size(), offset);
    sum ^= checksum.of(block, offset);
  }
  require(sum == header.checksum, "is damaged");
  return header;
}

}  // namespace shards
