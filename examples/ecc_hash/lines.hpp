// The lines of files, or their elements that end with NUL.
#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <array>
#include <bit>
#include <optional>
#include <string_view>

#include "source.hpp"

// Bit i says whether byte i is the one wanted, for the first 64 bytes. On short lines, a call of
// memchr for each would take a tenth as long as hashing them.
inline std::uint64_t places_of(char wanted, std::string_view text) {
  std::uint64_t found = 0;
#ifdef __SSE2__
  if (text.size() >= 64) {
    for (int i = 0; i < 4; ++i) {
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text.data()) + i);
      const int bits = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)));
      found |= static_cast<std::uint64_t>(bits) << 16 * i;
    }
    return found;
  }
#endif
  text = text.substr(0, 64);
  for (std::size_t at = 0; (at = text.find(wanted, at)) != std::string_view::npos; ++at)
    found |= std::uint64_t{1} << at;
  return found;
}

// Gives the shard each element of the text. The last needs no separator.
inline void take_all(Shard& shard, std::string_view text, char separator, bool removes) {
  const bool drops_cr = separator == '\n' && text.find('\r') != std::string_view::npos;
  std::array<gfjit_slice, 256> lines;
  const char* line = text.data();
  for (std::size_t at = 0; at < text.size();) {
    std::size_t count = 0;
    for (; at < text.size() && count + 64 <= lines.size(); at += 64) {
      for (std::uint64_t ends = places_of(separator, text.substr(at)); ends != 0;
           ends &= ends - 1) {
        const char* end = text.data() + at + std::countr_zero(ends);
        const bool has_cr = drops_cr && end != line && end[-1] == '\r';
        lines[count++] = {line, static_cast<std::size_t>(end - line) - (has_cr ? 1 : 0)};
        line = end + 1;
      }
    }
    shard.take({lines.data(), count}, removes);
  }
  lines[0] = {line, static_cast<std::size_t>(text.data() + text.size() - line)};
  if (lines[0].size > 0) shard.take({lines.data(), 1}, removes);
}

class Lines : public Source {
 public:
  using Source::Source;

  bool feed(Shard& shard) override {
    std::unique_lock lock(mutex_);
    const bool is_start = !file_;
    if (is_start && opened_ == options_.inputs.size()) return false;
    if (is_start) file_.emplace(options_.inputs[opened_++].path);
    const bool removes = options_.inputs[opened_ - 1].removes;
    const char separator = options_.separator;

    std::string_view text = fill(shard.buffer);
    if (is_start && separator == '\n' && text.substr(0, 3) == "\xef\xbb\xbf") text.remove_prefix(3);
    // A line that outgrows the buffer goes in pieces. Its last byte waits, since it may be a CR.
    while (file_ && text.find(separator) == std::string_view::npos) {
      shard.set.append(text.substr(0, text.size() - 1));
      unfinished_ = text.back();
      text = fill(shard.buffer);
    }
    if (file_) {
      unfinished_ = text.substr(text.rfind(separator) + 1);
      text.remove_suffix(unfinished_.size());
    }
    lock.unlock();

    take_all(shard, text, separator, removes);
    return true;
  }

 private:
  // At the file's end, it closes the file.
  std::string_view fill(std::vector<char>& buffer) {
    const std::size_t kept = unfinished_.copy(buffer.data(), buffer.size());
    const std::size_t count = file_.value().read(buffer.data() + kept, buffer.size() - kept);
    unfinished_.clear();
    bytes_read += count;
    if (kept + count < buffer.size()) file_.reset();
    return {buffer.data(), kept + count};
  }

  std::optional<File> file_;
  std::string unfinished_;  // the start of a line
};
