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
