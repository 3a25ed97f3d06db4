// The method of field/division_steps.cpp, in C.
#include <bit>
#include <vector>

#include "export/c/binary.hpp"
#include "field/source_text.hpp"
#include "field/words.hpp"

namespace gfjit::exporting {
namespace {

// Up to here, integer registers are the quicker.
constexpr std::size_t most_scalar_words = 3;

constexpr std::string_view stride_text = R"(
/* Transposes each square of $side by $side bits. */
static inline void ${self}_transpose(uint64_t *rows) {
  uint64_t mask = $mask;
  ${unroll}for (unsigned level = $levels; level > 0; --level) {
    const size_t half = (size_t)1 << (level - 1);
    ${unroll}for (size_t pair = 0; pair < $side / 2; ++pair) {
      const size_t i = pair + (pair & (0 - half));
      const uint64_t change = $opaque((rows[i] >> half ^ rows[i + half]) & mask);
      rows[i] ^= change << half;
      rows[i + half] ^= change;
    }
    mask ^= mask << half / 2;
  }
}

/* Moves coefficient i to bit i / $n of word i % $n. Each run of $n becomes a row, and then a column. */
static inline void ${self}_stride(uint64_t *words) {
  uint64_t rows[$side] = {0};
  ${unroll}for (size_t run = 0; run < 64; ++run) {
    const size_t word = run * $n / 64, shift = run * $n % 64;
    uint64_t bits = words[word] >> shift;
    if (shift + $n > 64) bits |= words[word + 1] << 1 << (63 - shift);
    rows[run % $side] |= (bits & $run_mask) << (run - run % $side);
  }
  ${self}_transpose(rows);
  ${unroll}for (size_t i = 0; i < $n; ++i) words[i] = rows[i];
}

static inline void ${self}_unstride(uint64_t *words) {
  uint64_t rows[$side] = {0}, plain[$n] = {0};
  ${unroll}for (size_t i = 0; i < $n; ++i) rows[i] = words[i];
  ${self}_transpose(rows);
  ${unroll}for (size_t run = 0; run < 64; ++run) {
    const size_t word = run * $n / 64, shift = run * $n % 64;
    const uint64_t bits = rows[run % $side] >> (run - run % $side) & $run_mask;
    plain[word] |= bits << shift;
    if (shift + $n > 64) plain[word + 1] |= bits >> 1 >> (63 - shift);
  }
  ${unroll}for (size_t i = 0; i < $n; ++i) words[i] = plain[i];
}
)";

constexpr std::string_view step_text = R"(
/* g = x g + (f & add), and then f += g & swap. */
static inline void ${self}_step($type *f, $type *g, $type add, $type swap) {
  const $type wrapped = g[$n - 1] << 1 | g[$n - 1] >> 63;
  ${unroll}for (size_t i = $n; i > 0; --i) {
    g[i - 1] = (i > 1 ? g[i - 2] : wrapped) ^ (f[i - 1] & add);
    f[i - 1] ^= g[i - 1] & swap;
  }
}
)";

constexpr std::string_view in_words_text = R"($step
/* Turns g into u. */
static inline void ${self}_all(uint64_t *words, const uint64_t *modulus) {
  uint64_t f[$n], g[$n], u[$n] = {0}, v[$n] = {0};
  uint64_t gap = ~(uint64_t)0; /* minus the paper's delta, less 1 after an odd number of swaps */
  ${unroll}for (size_t i = 0; i < $n; ++i) {
    f[i] = modulus[i];
    g[i] = words[i];
  }
  v[$one_word] = $one;
  @UNROLL_THRICE for (unsigned left = $steps; left > 0; --left) {
    const uint64_t add = $opaque(0 - (g[$n - 1] >> 63));
    const uint64_t swap = add & $opaque(0 - (gap >> 63));
    gap = (gap ^ swap) - 1;
    ${self}_step(f, g, add, swap);
    ${self}_step(u, v, add, swap);
  }
  ${unroll}for (size_t i = 0; i < $n; ++i) words[i] = u[i];
}
)";

constexpr std::string_view in_vectors_text = R"(
#if defined(__GNUC__) && (defined(__SSE2__) || (defined(__AARCH64EL__) && defined(__ARM_NEON)))
/* As the plain form below, with f and g in one lane of a vector, and u and v in the other. */
typedef uint64_t ${self}_pair __attribute__((vector_size(16)));
typedef int32_t ${self}_quad __attribute__((vector_size(16)));

static inline void ${self}_all(uint64_t *words, const uint64_t *modulus) {
  ${self}_pair f[$n], top;
  $g_kind${self}_pair g[$n];
  ${self}_quad gap = {-1, -1, -1, -1};
  ${unroll}for (size_t i = 0; i < $n; ++i) {
    const ${self}_pair first = {modulus[i], 0}, second = {words[i], i == $one_word ? ${one}u : 0};
    f[i] = first;
    g[i] = second;
  }
  top = g[$n - 1];
  for (unsigned left = $steps; left > 0; --left) {
    const ${self}_quad signs = (${self}_quad)top >> 31;
#ifdef __clang__
    const ${self}_quad add = __builtin_shufflevector(signs, signs, 1, 1, 1, 1);
#else
    const ${self}_quad add = {signs[1], signs[1], signs[1], signs[1]};
#endif
    const ${self}_quad swap = add & gap >> 31;
    const ${self}_pair wrapped = top << 1 | top >> 63;
    gap = (gap ^ swap) - 1;
    top = g[$n - 2] ^ (f[$n - 1] & (${self}_pair)add);
    f[$n - 1] ^= top & (${self}_pair)swap;
    ${unroll_step}for (size_t i = $n - 2; i > 0; --i) {
      const ${self}_pair sum = g[i - 1] ^ (f[i] & (${self}_pair)add);
      f[i] ^= sum & (${self}_pair)swap;
      g[i] = sum;
    }
    const ${self}_pair sum = wrapped ^ (f[0] & (${self}_pair)add);
    f[0] ^= sum & (${self}_pair)swap;
    g[0] = sum;
  }
  ${unroll}for (size_t i = 0; i < $n; ++i) words[i] = f[i][1];
}
#else$in_words#endif
)";

constexpr std::string_view inversion_text = R"($helpers
/* The inverse modulo $name, by $steps division steps. They are from Bernstein and Yang,
 * "Fast constant-time gcd computation and modular inversion", taken from the top coefficient down.
 * The remainders start as f = the modulus and g = a, and their cofactors as u = 0 and v = 1. A step
 * multiplies g by x, and adds f if the top coefficient of g was set. It may then swap their roles.
 * All four start times x^$lift and are held modulo x^$length + 1, so u ends as the inverse. They are
 * strided, so that the product by x only moves words, and rotates the one that wraps around. */
static void $self(uint64_t *out, const uint64_t *a) {
  static const uint64_t modulus[$n] = $modulus;
  uint64_t words[$n];
$lifted$stride  ${self}_all(words, modulus);
$unstride  ${unroll}for (size_t i = 0; i < $field_words; ++i) out[i] = $result;
}
)";

}  // namespace

std::string BinaryArithmetic::invert_modulo(const field::Polynomial& modulus) {
  return source.define("plain_division", [&](const std::string& self) {
    const auto m = static_cast<std::size_t>(modulus.degree());
    const std::size_t n = field::words_for_bits(m);
    const std::size_t lift = 64 * n - m;
    const std::size_t side = std::bit_ceil(n);
    std::vector<std::uint64_t> strided(n);
    for (const int exponent : modulus.exponents()) {
      const std::size_t place = (static_cast<std::size_t>(exponent) + lift) % (64 * n);
      strided[place % n] ^= std::uint64_t{1} << place / n;
    }
    std::string lifted;
    for (std::size_t i = 0; i < n; ++i)
      lifted += "  words[" + std::to_string(i) +
                "] = " + sum_of(shifted_word("a", n, static_cast<int>(lift), i)) + ";\n";
    const auto filled = [&](std::string_view text, CSource::Value last = {"", ""}) {
      return source.fill(
          text,
          {{"self", self},
           {"n", n},
           {"field_words", words},
           {"result", n == words ? "words[i]" : "i < " + std::to_string(n) + " ? words[i] : 0"},
           {"side", side},
           {"levels", std::countr_zero(side)},
           {"mask", field::hex_literal(UINT64_MAX / ((std::uint64_t{1} << side / 2) + 1))},
           {"run_mask", field::hex_literal(UINT64_MAX >> (64 - n))},
           {"steps", 2 * m - 1},
           {"one_word", lift % n},
           {"one", field::hex_literal(std::uint64_t{1} << lift / n)},
           {"lift", lift},
           {"length", 64 * n},
           {"name", modulus.weight() > 5 ? "a polynomial of degree " + std::to_string(m)
                                         : modulus.to_string()},
           {"modulus", in_braces(strided)},
           {"lifted", lifted},
           {"stride", n > 1 ? "  " + self + "_stride(words);\n" : ""},
           {"unstride", n > 1 ? "  " + self + "_unstride(words);\n" : ""},
           {"type", "uint64_t"},
           // If the registers cannot hold both, a word of f in memory would cost more.
           {"g_kind", n > 5 && n <= 12 ? "volatile " : ""},
           {"unroll", unrolling(source, n, 12)},
           {"unroll_step", unrolling(source, n, 64)},
           std::move(last)});
    };
    std::string steps = filled(in_words_text, {"step", filled(step_text)});
    if (n > most_scalar_words) steps = filled(in_vectors_text, {"in_words", steps});
    return filled(inversion_text, {"helpers", (n > 1 ? filled(stride_text) : "") + steps});
  });
}

}  // namespace gfjit::exporting
