// Bernstein and Yang, "Fast constant-time gcd computation and modular inversion", taken from the
// top coefficient down. Two remainders start as f = the modulus and g = a. A step is
//
//     g = x g + (f, if g's top coefficient was set),  then  f += (g, if the two swap),
//
// and the same for their cofactors, which start as u = 0 and v = 1. After 2m - 1 steps u = x^m / a.
//
// With n words to an element and L = 64 n, all four start multiplied by x^(L - m), and are held
// modulo x^L + 1. That loses nothing: g stays below x^L, and u ends as x^L / a, which reads 1 / a.
// They are also strided: coefficient i is bit i / n of word i % n. So multiplying by x renames the
// words, and rotates only the one that wraps around.
#include "field/division_steps.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <type_traits>
#include <utility>

#include "field/carryless.hpp"
#include "field/words.hpp"

namespace gfjit::field {
namespace {
namespace division_steps {

using Word = std::uint64_t;
using Pair [[gnu::vector_size(16)]] = Word;
using Quad [[gnu::vector_size(16)]] = std::int32_t;

// A count of words is a std::size_t, or one of these so that loops unroll and arrays get registers.
template <std::size_t count>
using Fixed = std::integral_constant<std::size_t, count>;

template <class Count>
constexpr std::size_t capacity = max_element_words;
template <std::size_t count>
constexpr std::size_t capacity<Fixed<count>> = count;

template <class Count>
using Rows = std::array<Word, std::bit_ceil(capacity<Count>)>;

std::size_t one_less(std::size_t count) { return count - 1; }
template <std::size_t count>
Fixed<count - 1> one_less(Fixed<count>) {
  return {};
}

// Visits count - 1 down to 0, for count >= 1.
template <class Visit>
void descend(std::size_t count, Visit visit) {
#pragma GCC unroll 4
  for (std::size_t i = count - 1; i > 0; --i) visit(i);
  visit(0);
}
template <std::size_t count, class Visit>
void descend(Fixed<count>, Visit visit) {
  [&]<std::size_t... i>(std::index_sequence<i...>) { (visit(count - 1 - i), ...); }
  (std::make_index_sequence<count>{});
}

// A constant that is Fixed if Count is.
template <class Count, std::size_t value>
constexpr std::conditional_t<std::is_class_v<Count>, Fixed<value>, std::size_t> like =
    Fixed<value>{};

// Transposes each square of bits in the first `side` rows, a power of two.
template <class Count>
void transpose(Rows<Count>& rows, std::size_t side) {
  Word mask = ~Word{0};
  descend(Fixed<6>{}, [&](std::size_t level) {
    const std::size_t half = std::size_t{1} << level;
    mask ^= mask << half;
    if (half >= side) return;
    for (std::size_t pair = 0; pair < side / 2; ++pair) {
      const std::size_t i = pair + (pair & -half);
      const Word change = opaque((rows[i] >> half ^ rows[i + half]) & mask);
      rows[i] ^= change << half;
      rows[i + half] ^= change;
    }
  });
}

// Each of the 64 runs of n coefficients becomes a row of a square, and then a column.
template <class Count>
Rows<Count> strided(const Word* a, Count n) {
  if (n <= 1) return {a[0]};
  const std::size_t side = std::bit_ceil<std::size_t>(n);
  Rows<Count> rows{};
  descend(like<Count, 64>, [&](std::size_t run) {
    const std::size_t word = run * n / 64, shift = run * n % 64;
    const Word bits = a[word] >> shift | (shift + n > 64 ? carried_down(a[word + 1], shift) : 0);
    rows[run & (side - 1)] |= (bits & ~Word{0} >> (64 - n)) << (run & -side);
  });
  transpose<Count>(rows, side);
  return rows;
}

// The reverse, which spoils the rows.
template <class Count>
void unstride(Word* a, Rows<Count>& rows, Count n) {
  if (n <= 1) {
    a[0] = rows[0];
    return;
  }
  const std::size_t side = std::bit_ceil<std::size_t>(n);
  transpose<Count>(rows, side);
  Rows<Count> words{};
  descend(like<Count, 64>, [&](std::size_t run) {
    const std::size_t word = run * n / 64, shift = run * n % 64;
    const Word bits = rows[run & (side - 1)] >> (run & -side) & ~Word{0} >> (64 - n);
    words[word] |= bits << shift;
    if (shift + n > 64) words[word + 1] |= carried_up(bits, shift);
  });
  descend(n, [&](std::size_t i) { a[i] = words[i]; });
}

// Word i of x^lift, strided.
Word monomial_word(std::size_t lift, std::size_t n, std::size_t i) {
  return i == lift % n ? Word{1} << lift / n : 0;
}

// One step on f and g, or on u and v. The last word of g comes as `top`, and is returned.
template <class Lanes, class Stored, class Count>
Lanes step(Lanes* f, Stored* g, Lanes top, Count n, Lanes add, Lanes swap) {
  const Lanes wrapped = top << 1 | top >> 63;
  const auto next = [&](std::size_t i) {
    const Lanes sum = (i > 0 ? Lanes{g[i - 1]} : wrapped) ^ (f[i] & add);
    f[i] ^= sum & swap;
    return sum;
  };
  top = next(n - 1);
  if constexpr (capacity < Count >> 1) descend(one_less(n), [&](std::size_t i) { g[i] = next(i); });
  return top;
}

// The two functions below turn the rows of g into those of u. Their `gap` is minus the paper's
// delta, less 1 after an odd number of swaps, which saves an operation. So they may also swap when
// delta is 0. Either choice is valid there, but a step beyond 2m - 1 could leave u unreduced.

template <std::size_t n>
void scalar_steps(Word* rows, const Word* modulus, std::size_t m, Fixed<n> count) {
  Word f[n], g[n], u[n]{}, v[n];
  descend(count, [&](std::size_t i) {
    f[i] = modulus[i];
    g[i] = rows[i];
    v[i] = monomial_word(-m % 64, n, i);
  });
  Word gap = ~Word{0};
#pragma GCC unroll 2
  for (std::size_t left = 2 * m - 1; left > 0; --left) {
    const Word add = opaque(0 - (g[n - 1] >> 63));
    const Word swap = add & opaque(0 - (gap >> 63));
    gap = (gap ^ swap) - 1;
    g[n - 1] = step(f, g, g[n - 1], count, add, swap);
    v[n - 1] = step(u, v, v[n - 1], count, add, swap);
  }
  descend(count, [&](std::size_t i) { rows[i] = u[i]; });
}

// Lane 0 holds the remainders and lane 1 the cofactors.
template <class Count>
void vector_steps(Word* rows, const Word* modulus, std::size_t m, Count n) {
  // When 16 registers cannot hold both, g must be the one in memory: a spilled word of f would add
  // a store and a load to a chain that is already four operations a step.
  constexpr bool spills = std::is_class_v<Count> && capacity < Count >> 5;
  Pair f[capacity<Count>];
  std::conditional_t<spills, volatile Pair, Pair> g[capacity<Count>];
  descend(n, [&](std::size_t i) {
    f[i] = Pair{modulus[i], 0};
    g[i] = Pair{rows[i], monomial_word(-m % 64, n, i)};
  });
  // Which of lane 0's halves holds its top bit.
  constexpr int high = std::endian::native == std::endian::little ? 1 : 0;
  Pair top = g[n - 1];
  Quad gap = ~Quad{};
#pragma GCC unroll 2
  for (std::size_t left = 2 * m - 1; left > 0; --left) {
    const Quad signs = Quad(top) >> 31;
#ifdef __clang__  // It takes the other form through a scalar register, and GCC 11 lacks this one.
    const Quad add = __builtin_shufflevector(signs, signs, high, high, high, high);
#else
    const Quad add{signs[high], signs[high], signs[high], signs[high]};
#endif
    const Quad swap = add & (gap >> 31);
    gap = (gap ^ swap) - 1;
    top = step(f, g, top, n, Pair(add), Pair(swap));
  }
  descend(n, [&](std::size_t i) { rows[i] = f[i][1]; });
}

template <class Count>
[[gnu::flatten]] void invert(Word* out, const Word* a, const Word* modulus, std::size_t m) {
  Count n{};
  if constexpr (!std::is_class_v<Count>) n = words_for_bits(m);
  Rows<Count> rows;
  descend(n, [&](std::size_t i) {
    rows[i] = a[i] << -m % 64 | (i > 0 ? carried_up(a[i - 1], -m % 64) : 0);
  });
  rows = strided(rows.data(), n);
  // Vectors halve the work, but where their operations take two cycles a step takes at least eight.
  if constexpr (capacity<Count> <= 3) {
    scalar_steps(rows.data(), modulus, m, n);
  } else {
    vector_steps(rows.data(), modulus, m, n);
  }
  unstride(out, rows, n);
}

// By the count of words, after the general loop. With more, f would soon outgrow the registers.
constexpr std::array inversions{
    invert<std::size_t>, invert<Fixed<1>>, invert<Fixed<2>>, invert<Fixed<3>>, invert<Fixed<4>>,
    invert<Fixed<5>>,    invert<Fixed<6>>, invert<Fixed<7>>, invert<Fixed<8>>, invert<Fixed<9>>};

}  // namespace division_steps
}  // namespace

PortableDivision::PortableDivision(const Polynomial& modulus)
    : degree_(static_cast<std::size_t>(modulus.degree())), modulus_(words_for_bits(degree_)) {
  const Polynomial lifted = modulus << static_cast<int>(-degree_ % 64);
  const auto rows = division_steps::strided(lifted.words().data(), modulus_.size());
  std::copy_n(rows.begin(), modulus_.size(), modulus_.begin());
  modulus_[0] ^= 1;  // the leading x^L
}

void PortableDivision::invert(std::uint64_t* out, const std::uint64_t* a) const noexcept {
  using division_steps::inversions;
  const std::size_t n = modulus_.size();
  inversions[n < inversions.size() ? n : 0](out, a, modulus_.data(), degree_);
}

double portable_division_cycles(int degree) {
  const auto n = static_cast<double>(words_for_bits(static_cast<std::size_t>(degree)));
  return 2 * degree * (3 + 1.5 * n);
}

}  // namespace gfjit::field
