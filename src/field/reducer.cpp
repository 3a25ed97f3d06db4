#include "field/reducer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "field/words.hpp"

namespace gfjit::field {
namespace {

constexpr int max_sparse_weight = 9;
constexpr std::size_t nibbles_per_word = 16;

// Clears the words from `kept` up, from the top and at most `longest` at a time. fold(low, run)
// adds what the run is congruent to at `low`, which is `kept` words below it.
template <class Fold>
void fold_in_runs(std::vector<std::uint64_t>& words, std::size_t kept, std::size_t longest,
                  Fold fold) {
  for (std::size_t end = words.size(); end > kept;) {
    if (words[end - 1] == 0) {
      --end;
      continue;
    }
    const std::size_t count = std::min(longest, end - kept);
    end -= count;
    fold(&words[end - kept], std::span(&words[end], count));
    std::fill_n(&words[end], count, 0);
  }
}

}  // namespace

Reducer::Reducer(const Polynomial& modulus, bool uses_hardware)
    : words_(words_for_bits(static_cast<std::size_t>(modulus.degree()))),
      alignment_(64 * words_ - static_cast<std::size_t>(modulus.degree())) {
  const Polynomial aligned = modulus << static_cast<int>(alignment_);
  const Polynomial tail = aligned.low(aligned.degree());

  // With a word between the two leading terms, a fold lands wholly below the words it clears.
  if (!tail.is_zero() && modulus.weight() <= max_sparse_weight &&
      aligned.degree() - tail.degree() >= 64) {
    for (const int exponent : tail.exponents()) {
      low_exponents_.push_back(static_cast<std::size_t>(exponent));
    }
    return;
  }

  if (uses_hardware) {
    const auto count = static_cast<int>(words_);
    tail_ = tail.to_words(count);
    reciprocal_ = (Polynomial::monomial(2 * aligned.degree()) / aligned).to_words(count);
    return;
  }

  table_.resize(nibbles_per_word * 16 * words_);
  Polynomial power = tail;
  for (std::size_t bit = 0; bit < 64; ++bit) {
    const std::vector<std::uint64_t> column = power.to_words(static_cast<int>(words_));
    std::uint64_t* rows = &table_[bit / 4 * 16 * words_];
    const std::size_t known = words_ << bit % 4;
    for (std::size_t row = 0; row < known; row += words_) {
      for (std::size_t i = 0; i < words_; ++i) rows[known + row + i] = rows[row + i] ^ column[i];
    }
    power = (power << 1) % aligned;
  }
}

// (a x^s) mod (f x^s) = (a mod f) x^s, and the left side needs no partial word.
void Reducer::reduce(std::vector<std::uint64_t>& words) const {
  words.resize(std::max(words.size(), words_) + 1);
  const std::size_t shift = alignment_;
  for (std::size_t i = words.size() - 1; i > 0; --i) {
    words[i] = words[i] << shift | carried_up(words[i - 1], shift);
  }
  words[0] <<= shift;
  if (!low_exponents_.empty()) {
    fold_by_shifts(words);
  } else if (!tail_.empty()) {
    fold_by_products(words);
  } else {
    fold_by_table(words);
  }
  extract_words(words.data(), words.data(), words_, shift);
  words.resize(words_);
}

void Reducer::fold_by_shifts(std::vector<std::uint64_t>& words) const {
  const std::size_t gap_words = (64 * words_ - low_exponents_.front()) / 64;
  fold_in_runs(words, words_, gap_words, [&](std::uint64_t* low, std::span<std::uint64_t> run) {
    for (const std::size_t exponent : low_exponents_)
      add_shifted_words(low, run.data(), run.size(), exponent);
  });
}

// Barrett's method, whose quotient is exact over GF(2).
void Reducer::fold_by_products(std::vector<std::uint64_t>& words) const {
  std::vector<std::uint64_t> product(2 * words_);
  fold_in_runs(words, words_, words_, [&](std::uint64_t* low, std::span<std::uint64_t> quotient) {
    multiply_by_hardware(product.data(), quotient, reciprocal_);
    for (std::size_t i = 0; i < quotient.size(); ++i) quotient[i] ^= product[words_ + i];
    multiply_by_hardware(product.data(), quotient, tail_);
    for (std::size_t i = 0; i < words_; ++i) low[i] ^= product[i];
  });
}

void Reducer::fold_by_table(std::vector<std::uint64_t>& words) const {
  // Eight rows a pass: their addresses fit the registers.
  constexpr std::size_t group = 8;
  const std::size_t count = words_;
  for (std::size_t high = words.size() - 1; high >= count; --high) {
    std::uint64_t word = std::exchange(words[high], 0);
    std::uint64_t* __restrict target = &words[high - count];
    for (std::size_t first = 0; word != 0; first += group) {
      std::array<const std::uint64_t*, group> rows{};
      for (std::size_t k = 0; k < group; ++k, word >>= 4) {
        rows[k] = &table_[((first + k) * 16 + (word & 15)) * count];
      }
      for (std::size_t i = 0; i < count; ++i) {
        std::uint64_t sum = target[i];
        for (const std::uint64_t* row : rows) sum ^= row[i];
        target[i] = sum;
      }
    }
  }
}

}  // namespace gfjit::field
