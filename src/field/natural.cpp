#include "field/natural.hpp"

#include <algorithm>
#include <bit>

#include "field/words.hpp"

namespace gfjit::field {

std::size_t Natural::bits() const {
  return is_zero() ? 0
                   : 64 * words.size() - static_cast<std::size_t>(std::countl_zero(words.back()));
}

void Natural::multiply_add(std::uint64_t factor, std::uint64_t term) {
  for (std::uint64_t& word : words) {
    const DoubleWord sum = DoubleWord{word} * factor + term;
    word = static_cast<std::uint64_t>(sum);
    term = static_cast<std::uint64_t>(sum >> 64);
  }
  if (term != 0) words.push_back(term);
}

Natural& Natural::operator-=(const Natural& less) {
  std::uint64_t borrow = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const DoubleWord rest =
        DoubleWord{words[i]} - (i < less.words.size() ? less.words[i] : 0) - borrow;
    words[i] = static_cast<std::uint64_t>(rest);
    borrow = static_cast<std::uint64_t>(rest >> 127);
  }
  while (!words.empty() && words.back() == 0) words.pop_back();
  return *this;
}

Natural operator%(const Natural& a, const Natural& divisor) {
  if (a < divisor) return a;
  Natural rest;
  for (std::size_t bit = a.bits(); bit-- > 0;) {
    rest.multiply_add(2, a.words[bit / 64] >> bit % 64 & 1);
    if (!(rest < divisor)) rest -= divisor;
  }
  return rest;
}

bool operator<(const Natural& a, const Natural& b) {
  if (a.words.size() != b.words.size()) return a.words.size() < b.words.size();
  return std::lexicographical_compare(a.words.rbegin(), a.words.rend(), b.words.rbegin(),
                                      b.words.rend());
}

}  // namespace gfjit::field
