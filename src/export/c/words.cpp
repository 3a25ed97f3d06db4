#include "export/c/words.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

namespace gfjit::exporting {
namespace {

struct WordHelper {
  std::string_view name;
  std::string_view text;
};

constexpr std::array word_helpers{WordHelper{"opaque", R"(
/* Hides a value from the compiler, which could otherwise turn a mask into a branch. */
static inline uint64_t $self(uint64_t word) {
#ifdef __GNUC__
  __asm__("" : "+r"(word));
  return word;
#else
  volatile uint64_t copy = word;
  return copy;
#endif
}
)"},
                                  WordHelper{"mask_unless_zero", R"(
static inline uint64_t $self(uint64_t word) {
  return $opaque(0 - ((word | (0 - word)) >> 63));
}
)"},
                                  WordHelper{"is_below", R"(
/* 1 if a < b, and otherwise 0. A narrower machine might compare words by branches. */
static inline uint64_t $self(uint64_t a, uint64_t b) {
#if @WIDE_MACHINE
  return a < b;
#else
  return ((~a & b) | (~(a ^ b) & (a - b))) >> 63;
#endif
}
)"},
                                  WordHelper{"mask_if_below", R"(
static inline uint64_t $self(uint64_t a, uint64_t b) {
  return $opaque(0 - $is_below(a, b));
}
)"},
                                  WordHelper{"multiply_wide", R"(
/* The product of two integers. It returns the low word. */
static inline uint64_t $self(uint64_t *high, uint64_t a, uint64_t b) {
#if @WIDE_MACHINE
  __extension__ const unsigned __int128 product = (unsigned __int128)a * b;
  *high = (uint64_t)(product >> 64);
  return (uint64_t)product;
#else
  const uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
  const uint64_t low = a0 * b0, first = a1 * b0 + (low >> 32), second = a0 * b1 + (uint32_t)first;
  *high = a1 * b1 + (first >> 32) + (second >> 32);
  return second << 32 | (uint32_t)low;
#endif
}
)"},
                                  WordHelper{"shift_left", R"(
/* By a secret count below 64. A narrower machine might branch on it. */
static inline uint64_t $self(uint64_t word, unsigned count) {
#if @WIDE_MACHINE
  return word << count;
#else
  for (unsigned level = 0; level < 6; ++level)
    word ^= (word ^ word << (1u << level)) & $opaque(0 - (uint64_t)(count >> level & 1));
  return word;
#endif
}
)"},
                                  WordHelper{"shift_right", R"(
static inline uint64_t $self(uint64_t word, unsigned count) {
#if @WIDE_MACHINE
  return word >> count;
#else
  for (unsigned level = 0; level < 6; ++level)
    word ^= (word ^ word >> (1u << level)) & $opaque(0 - (uint64_t)(count >> level & 1));
  return word;
#endif
}
)"},
                                  WordHelper{"low_zeros", R"(
/* The number of zeros below the lowest bit that is set. For 0 it is 63. */
static inline unsigned $self(uint64_t word) {
  word |= (uint64_t)1 << 63;
#if @WIDE_MACHINE && (defined(__x86_64__) || defined(__aarch64__))
  return (unsigned)__builtin_ctzll(word);
#else
  word = $opaque(~word & (word - 1)); /* The zeros become ones, which are then summed. */
  word -= word >> 1 & 0x5555555555555555;
  word = $opaque((word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333));
  return (unsigned)(((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
#endif
}
)"},
                                  WordHelper{"product_of_words", R"(
/* The carry-less product of two words. If only every fourth bit of each factor is kept, then their
 * integer product counts, in each group of four bits, the terms that meet there. The low bit of a
 * count is the carry-less result. The top four bits of a go apart, so that no count reaches 16. */
static inline void $self(uint64_t *c, uint64_t a, uint64_t b) {
  const uint64_t fourths = 0x1111111111111111, top = a >> 60 << 60, rest = a ^ top;
  uint64_t low = 0, high = 0;
  @UNROLL for (unsigned phase = 0; phase < 4; ++phase) {
    const uint64_t mask = fourths << phase;
    uint64_t low_counts = 0, high_counts = 0, upper;
    @UNROLL for (unsigned i = 0; i < 4; ++i) {
      low_counts ^= $multiply_wide(&upper, rest & fourths << i, b & fourths << (phase - i) % 4);
      high_counts ^= upper;
    }
    low ^= (low_counts & mask) ^ $multiply_wide(&upper, top, b & mask);
    high ^= (high_counts & mask) ^ upper;
  }
  c[0] = low;
  c[1] = high;
}
)"},
                                  WordHelper{"spread_bits", R"(
/* Moves bit i to bit 2i, which squares a polynomial over GF(2). */
static inline uint64_t $self(uint32_t half) {
  uint64_t word = half;
  word = (word | word << 16) & 0x0000ffff0000ffff;
  word = (word | word << 8) & 0x00ff00ff00ff00ff;
  word = (word | word << 4) & 0x0f0f0f0f0f0f0f0f;
  word = (word | word << 2) & 0x3333333333333333;
  return (word | word << 1) & 0x5555555555555555;
}
)"},
                                  WordHelper{"even_bits_of_word", R"(
/* Moves bit 2i to bit i. */
static inline uint64_t $self(uint64_t word) {
  word &= 0x5555555555555555;
  word = (word | word >> 1) & 0x3333333333333333;
  word = (word | word >> 2) & 0x0f0f0f0f0f0f0f0f;
  word = (word | word >> 4) & 0x00ff00ff00ff00ff;
  word = (word | word >> 8) & 0x0000ffff0000ffff;
  return (word | word >> 16) & 0xffffffff;
}
)"},
                                  WordHelper{"reverse_word", R"(
static inline uint64_t $self(uint64_t word) {
  uint64_t mask = ~(uint64_t)0;
  @UNROLL for (unsigned level = 6; level > 0; --level) {
    const unsigned half = 1u << (level - 1);
    mask ^= mask << half;
    word = (word >> half & mask) | (word & mask) << half;
  }
  return word;
}
)"}};

}  // namespace

std::string_view word_macros() {
  return R"(
/* A 64-bit machine, with a compiler that has 128-bit integers. */
#if defined(__GNUC__) && defined(__SIZEOF_INT128__)
#define @WIDE_MACHINE 1
#else
#define @WIDE_MACHINE 0
#endif

/* A product stays a function, or a long formula would hold a copy for each of its terms. */
#ifdef __GNUC__
#define @OUT_OF_LINE __attribute__((noinline))
#else
#define @OUT_OF_LINE
#endif

/* These stand before loops that are much quicker once they are unrolled. */
#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed"
#define @UNROLL _Pragma("unroll")
#define @UNROLL_THRICE _Pragma("unroll 3")
#elif defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && defined(__GNUC__) && __GNUC__ >= 8
#define @UNROLL _Pragma("GCC unroll 64")
#define @UNROLL_THRICE _Pragma("GCC unroll 3")
#else
#define @UNROLL
#define @UNROLL_THRICE
#endif
)";
}

std::string_view word_helper(std::string_view name) {
  const auto* const helper = std::ranges::find(word_helpers, name, &WordHelper::name);
  if (helper == word_helpers.end())
    throw std::logic_error("exported C has no helper " + std::string(name));
  return helper->text;
}

}  // namespace gfjit::exporting
