// How the records of a staged formula lie in memory.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace gfjit::runtime {

// The records of a group are interleaved word by word, so that a vector holds one word of them all.
struct RecordLayout {
  std::size_t group = 1;  // a power of two
  std::size_t part_words = 0;
  std::size_t slots = 0;

  [[nodiscard]] std::size_t record_words() const { return slots * part_words; }
  [[nodiscard]] std::size_t groups_for(std::size_t records) const {
    return (records + group - 1) >> std::countr_zero(group);
  }
  // Of a slot's first word. Each further word of the record is `group` later.
  [[nodiscard]] std::size_t offset(std::size_t record, std::size_t slot) const {
    const std::size_t lane = record & (group - 1);
    return (record - lane) * record_words() + slot * part_words * group + lane;
  }

  // These move `words` words, from a slot on. A store might change `group`, for all that the
  // compiler knows, so they copy it.
  void read(std::uint64_t* out, const std::uint64_t* records, std::size_t record, std::size_t slot,
            std::size_t words) const {
    records += offset(record, slot);
    for (std::size_t i = 0, stride = group; i < words; ++i) out[i] = records[i * stride];
  }
  void write(std::uint64_t* records, std::size_t record, std::size_t slot, const std::uint64_t* in,
             std::size_t words) const {
    records += offset(record, slot);
    for (std::size_t i = 0, stride = group; i < words; ++i) records[i * stride] = in[i];
  }
};

}  // namespace gfjit::runtime
