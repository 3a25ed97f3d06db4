#include "field/carryless.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#ifdef __x86_64__
#include <wmmintrin.h>
#endif

namespace gfjit::field {
namespace {

struct WordPair {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  WordPair& operator^=(WordPair other) {
    low ^= other.low;
    high ^= other.high;
    return *this;
  }
};

WordPair multiply_integers(std::uint64_t a, std::uint64_t b) {
#ifdef __SIZEOF_INT128__
  return {a * b, static_cast<std::uint64_t>(static_cast<__uint128_t>(a) * b >> 64)};
#else
  constexpr std::uint64_t half = 0xffffffff;
  const std::uint64_t first = (a >> 32) * (b & half) + ((a & half) * (b & half) >> 32);
  const std::uint64_t second = (a & half) * (b >> 32) + (first & half);
  return {a * b, (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32)};
#endif
}

// Keep every fourth bit of each factor, and their integer product counts, in each group of four
// bits, the terms that meet there. The count's low bit is the carry-less result, provided that
// the count stays below 16. So a's top four bits go apart; being adjacent, they make no carry at
// all against bits that are four apart.
WordPair multiply_words(std::uint64_t a, std::uint64_t b) {
  constexpr std::uint64_t every_fourth = 0x1111111111111111;
  const std::uint64_t top = a >> 60 << 60;
  const std::uint64_t rest = a ^ top;
  WordPair product;
#pragma GCC unroll 4
  for (unsigned phase = 0; phase < 4; ++phase) {
    WordPair counts;
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; ++i) {
      counts ^= multiply_integers(rest & every_fourth << i, b & every_fourth << (phase - i) % 4);
    }
    const std::uint64_t mask = every_fourth << phase;
    product ^= {counts.low & mask, counts.high & mask};
    product ^= multiply_integers(top, b & mask);
  }
  return product;
}

// Karatsuba's identity on every pair of words: n (n + 1) / 2 word products, and no recursion.
template <std::size_t count>
void multiply_by_pairs(std::uint64_t* product, const std::uint64_t* a, const std::uint64_t* b) {
  std::array<WordPair, 2 * count - 1> columns{};
  for (std::size_t i = 0; i < count; ++i) {
    const WordPair diagonal = multiply_words(a[i], b[i]);
    for (std::size_t j = 0; j < count; ++j) columns[i + j] ^= diagonal;
    for (std::size_t j = 0; j < i; ++j) columns[i + j] ^= multiply_words(a[i] ^ a[j], b[i] ^ b[j]);
  }
  std::uint64_t carry = 0;
  for (const WordPair& column : columns) {
    *product++ = column.low ^ carry;
    carry = column.high;
  }
  *product = carry;
}

// A level takes 2 ceil(count / 2) words of scratch and passes on the rest.
void karatsuba(std::uint64_t* product, const std::uint64_t* a, const std::uint64_t* b,
               std::size_t count, std::uint64_t* scratch) {
  if (count == 1) return multiply_by_pairs<1>(product, a, b);
  if (count == 2) return multiply_by_pairs<2>(product, a, b);
  if (count == 3) return multiply_by_pairs<3>(product, a, b);

  const std::size_t high = count / 2;
  const std::size_t low = count - high;
  // The sums of the halves borrow the product's place until the middle term is known.
  std::uint64_t* a_sum = product;
  std::uint64_t* b_sum = product + low;
  for (std::size_t i = 0; i < low; ++i) {
    a_sum[i] = a[i] ^ (i < high ? a[low + i] : 0);
    b_sum[i] = b[i] ^ (i < high ? b[low + i] : 0);
  }
  std::uint64_t* middle = scratch;
  scratch += 2 * low;
  karatsuba(middle, a_sum, b_sum, low, scratch);
  karatsuba(product, a, b, low, scratch);
  karatsuba(product + 2 * low, a + low, b + low, high, scratch);

  for (std::size_t i = 0; i < 2 * low; ++i) {
    middle[i] ^= product[i] ^ (i < 2 * high ? product[2 * low + i] : 0);
  }
  for (std::size_t i = 0; i < count; ++i) product[low + i] ^= middle[i];
}

#ifdef __x86_64__
// Words 2 * index and the next, which is zero if it lies beyond the end.
__m128i pair_at(std::span<const std::uint64_t> words, std::size_t index) {
  const auto* pair = reinterpret_cast<const __m128i*>(&words[2 * index]);
  return 2 * index + 1 < words.size() ? _mm_loadu_si128(pair) : _mm_loadl_epi64(pair);
}

// Column by column, in pairs of words, so that each is stored once.
[[gnu::target("pclmul")]] void pclmul_product(std::uint64_t* product,
                                              std::span<const std::uint64_t> a,
                                              std::span<const std::uint64_t> b) {
  const std::size_t a_pairs = (a.size() + 1) / 2;
  const std::size_t b_pairs = (b.size() + 1) / 2;
  const std::size_t words = a.size() + b.size();
  __m128i carry = _mm_setzero_si128();
  for (std::size_t column = 0; 2 * column < words; ++column) {
    __m128i low = carry;
    __m128i middle = _mm_setzero_si128();
    __m128i high = _mm_setzero_si128();
    for (std::size_t i = column - std::min(column, b_pairs - 1); i < std::min(column + 1, a_pairs);
         ++i) {
      const __m128i x = pair_at(a, i);
      const __m128i y = pair_at(b, column - i);
      low ^= _mm_clmulepi64_si128(x, y, 0x00);
      middle ^= _mm_clmulepi64_si128(x, y, 0x01) ^ _mm_clmulepi64_si128(x, y, 0x10);
      high ^= _mm_clmulepi64_si128(x, y, 0x11);
    }
    low ^= _mm_slli_si128(middle, 8);
    carry = high ^ _mm_srli_si128(middle, 8);
    auto* pair = reinterpret_cast<__m128i*>(product + 2 * column);
    if (2 * column + 1 < words) {
      _mm_storeu_si128(pair, low);
    } else {
      _mm_storel_epi64(pair, low);
    }
  }
}

[[gnu::target("pclmul")]] void pclmul_square(std::uint64_t* square,
                                             std::span<const std::uint64_t> a) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    const __m128i word = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(&a[i]));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(square + 2 * i),
                     _mm_clmulepi64_si128(word, word, 0x00));
  }
}
#endif

}  // namespace

void multiply_carryless(std::uint64_t* product, const std::uint64_t* a, const std::uint64_t* b,
                        std::size_t count) noexcept {
  std::array<std::uint64_t, 2 * std::bit_ceil(max_element_words)> scratch;
  karatsuba(product, a, b, count, scratch.data());
}

#ifdef __x86_64__
bool has_carryless_hardware() noexcept {
  __builtin_cpu_init();  // a host may call us before the constructors have run
  return __builtin_cpu_supports("pclmul");
}

void multiply_by_hardware(std::uint64_t* product, std::span<const std::uint64_t> a,
                          std::span<const std::uint64_t> b) noexcept {
  pclmul_product(product, a, b);
}

void square_by_hardware(std::uint64_t* square, std::span<const std::uint64_t> a) noexcept {
  pclmul_square(square, a);
}
#else
bool has_carryless_hardware() noexcept { return false; }

void multiply_by_hardware(std::uint64_t*, std::span<const std::uint64_t>,
                          std::span<const std::uint64_t>) noexcept {
  std::abort();
}

void square_by_hardware(std::uint64_t*, std::span<const std::uint64_t>) noexcept { std::abort(); }
#endif

}  // namespace gfjit::field
