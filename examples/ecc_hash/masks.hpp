// Finding bytes, 64 at a time.
#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <cstdint>
#include <string_view>

// Bit i says whether byte i is one of those wanted, for the first 64 bytes. On short lines, a call
// of memchr for each would take a tenth as long as hashing them.
template <class... Bytes>
[[gnu::always_inline]] inline std::uint64_t places_in(std::string_view text, Bytes... wanted) {
  std::uint64_t found = 0;
#ifdef __SSE2__
  if (text.size() >= 64) {
    for (int i = 0; i < 4; ++i) {
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text.data()) + i);
      const int bits = _mm_movemask_epi8((_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)) | ...));
      found |= static_cast<std::uint64_t>(bits) << 16 * i;
    }
    return found;
  }
#endif
  text = text.substr(0, 64);
  for (const char byte : {wanted...}) {
    for (std::size_t at = 0; (at = text.find(byte, at)) != std::string_view::npos; ++at)
      found |= std::uint64_t{1} << at;
  }
  return found;
}

// Gives places_in for one byte, block after block. Over a long gap, memchr is quicker than masks.
class Finder {
 public:
  Finder(std::string_view text, char wanted) : text_(text), wanted_(wanted) {}

  [[gnu::always_inline]] std::uint64_t operator()(std::size_t at) {
    if (at + 64 <= next_) return 0;
    const std::uint64_t found = places_in(text_.substr(at), wanted_);
    if (found == 0) next_ = text_.find(wanted_, at);
    return found;
  }

 private:
  std::string_view text_;
  char wanted_;
  std::size_t next_ = 0;  // none lies between the last block and here
};
