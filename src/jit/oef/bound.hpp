// The most that an emitted sum can come to. It is exact, since a sum often fits its words narrowly.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>

#include "field/oef/prime_field.hpp"

namespace gfjit::jit {

// A number below 2^256.
class Bound {
 public:
  using Word = std::uint64_t;

  Bound(Word value = 0) : words_{value} {}
  static Bound all_ones(int bits) {
    Bound made;
    for (int i = 0; i < bits; i += 64)
      made.words_[static_cast<std::size_t>(i / 64)] = ~Word{0} >> std::max(64 - (bits - i), 0);
    return made;
  }

  [[nodiscard]] Word word(std::size_t i) const { return i < words_.size() ? words_[i] : 0; }
  [[nodiscard]] std::size_t words() const {
    std::size_t count = words_.size();
    while (count > 0 && words_[count - 1] == 0) --count;
    return count;
  }
  [[nodiscard]] bool fits_word() const { return words() <= 1; }

  friend Bound operator+(Bound a, const Bound& b) {
    field::DoubleWord sum = 0;
    for (std::size_t i = 0; i < a.words_.size(); ++i, sum >>= 64) {
      sum += field::DoubleWord{a.words_[i]} + b.words_[i];
      a.words_[i] = static_cast<Word>(sum);
    }
    return a;
  }
  friend Bound operator*(Bound a, Word factor) {
    field::DoubleWord sum = 0;
    for (Word& word : a.words_) {
      sum = (sum >> 64) + field::DoubleWord{word} * factor;
      word = static_cast<Word>(sum);
    }
    return a;
  }
  friend Bound operator>>(const Bound& a, int bits) {
    const auto shift = static_cast<std::size_t>(bits);
    Bound made;
    for (std::size_t i = 0; i < made.words_.size(); ++i)
      made.words_[i] = a.word(i + shift / 64) >> shift % 64 |
                       field::carried_down(a.word(i + shift / 64 + 1), shift % 64);
    return made;
  }
  friend bool operator==(const Bound&, const Bound&) = default;
  friend std::strong_ordering operator<=>(const Bound& a, const Bound& b) {
    return std::lexicographical_compare_three_way(a.words_.rbegin(), a.words_.rend(),
                                                  b.words_.rbegin(), b.words_.rend());
  }

 private:
  std::array<Word, 4> words_;
};

}  // namespace gfjit::jit
