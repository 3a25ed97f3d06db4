#include "field/polynomial.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <gfjit/detail/hex.hpp>
#include <limits>
#include <stdexcept>
#include <utility>

#include "field/carryless.hpp"
#include "field/excerpt.hpp"
#include "field/word_bytes.hpp"
#include "field/words.hpp"

namespace gfjit::field {
namespace {

std::size_t non_negative(int value) {
  if (value < 0) throw std::invalid_argument("negative bit or word count " + std::to_string(value));
  return static_cast<std::size_t>(value);
}

// Long division. The quotient is added to *quotient unless that is null.
Polynomial remainder_of(Polynomial a, const Polynomial& divisor, Polynomial* quotient = nullptr) {
  if (divisor.is_zero()) throw std::domain_error("division by the zero polynomial");
  const Polynomial one = quotient != nullptr ? Polynomial::monomial(0) : Polynomial();
  for (int shift = 0; (shift = a.degree() - divisor.degree()) >= 0;) {
    a.add_shifted(divisor, shift);
    if (quotient != nullptr) quotient->add_shifted(one, shift);
  }
  return a;
}

// The products of one polynomial with all 16 of degree below 4.
class NibbleMultiples {
 public:
  // Each multiple has `margin` zero words on both sides.
  NibbleMultiples(std::span<const std::uint64_t> a, std::size_t margin)
      : margin_(margin), stride_(a.size() + 1 + margin), words_(margin + 16 * stride_) {
    for (std::size_t nibble = 1; nibble < 16; ++nibble) {
      std::uint64_t* row = &words_[margin + nibble * stride_];
      std::copy_n(times(nibble & (nibble - 1)), a.size() + 1, row);
      add_shifted_words(row, a.data(), a.size(),
                        static_cast<std::size_t>(std::countr_zero(nibble)));
    }
  }

  [[nodiscard]] const std::uint64_t* times(std::uint64_t nibble) const {
    return &words_[margin_ + nibble * stride_];
  }

 private:
  std::size_t margin_;
  std::size_t stride_;
  std::vector<std::uint64_t> words_;
};

}  // namespace

Polynomial::Polynomial(std::span<const std::uint64_t> words) : words_(words.begin(), words.end()) {
  trim();
}

Polynomial Polynomial::from_words(std::vector<std::uint64_t> words) {
  Polynomial result;
  result.words_ = std::move(words);
  result.trim();
  return result;
}

Polynomial Polynomial::monomial(int exponent) { return from_exponents({&exponent, 1}); }

Polynomial Polynomial::from_exponents(std::span<const int> exponents) {
  std::vector<std::uint64_t> words;
  for (const int exponent : exponents) {
    const std::size_t index = non_negative(exponent) / 64;
    if (index >= words.size()) words.resize(index + 1);
    words[index] ^= std::uint64_t{1} << (exponent % 64);
  }
  return from_words(std::move(words));
}

Polynomial Polynomial::from_hex(std::string_view text) {
  if (detail::hex::without_prefix(text).empty())
    throw std::invalid_argument("the hex number has no digits");
  const std::size_t stray = detail::hex::first_fault(text);
  if (stray != std::string_view::npos) {
    throw std::invalid_argument(quote_excerpt(text.substr(stray, 1)) + " at position " +
                                std::to_string(stray + 1) + " is not a hex digit");
  }
  text = detail::hex::without_prefix(text);
  text.remove_prefix(std::min(text.find_first_not_of('0'), text.size()));
  // The degree of a product must still fit an int.
  if (text.size() > std::numeric_limits<int>::max() / 8) {
    throw std::invalid_argument("the hex number has too many digits");
  }

  std::vector<std::uint64_t> words(words_for_bits(4 * text.size()));
  for (std::uint64_t& word : words) {
    std::array<std::uint8_t, sizeof word> bytes{};
    const std::size_t digits = std::min(2 * bytes.size(), text.size());
    detail::hex::decode(bytes.data(), bytes.size(), text.substr(text.size() - digits));
    word = read_word(bytes, std::endian::big);
    text.remove_suffix(digits);
  }
  return from_words(std::move(words));
}

int Polynomial::weight() const {
  int terms = 0;
  for (const std::uint64_t word : words_) terms += std::popcount(word);
  return terms;
}

std::vector<int> Polynomial::exponents() const {
  std::vector<int> exponents;
  exponents.reserve(static_cast<std::size_t>(weight()));
  for (int index = degree() / 64; index >= 0; --index) {
    for (std::uint64_t rest = word(index); rest != 0; rest ^= std::bit_floor(rest)) {
      exponents.push_back(64 * index + 63 - std::countl_zero(rest));
    }
  }
  return exponents;
}

std::vector<std::uint64_t> Polynomial::to_words(int count) const {
  std::vector<std::uint64_t> words(non_negative(count));
  std::copy_n(words_.begin(), std::min(words.size(), words_.size()), words.begin());
  return words;
}

std::string Polynomial::to_hex() const {
  std::string text;
  for (int digit = std::max(degree(), 0) / 4; digit >= 0; --digit) {
    text += detail::hex::digit_for(word(digit / 16) >> 4 * (digit % 16) & 15);
  }
  return text;
}

std::string Polynomial::to_string() const {
  if (is_zero()) return "0";
  std::string text;
  for (const int exponent : exponents()) {
    if (!text.empty()) text += " + ";
    text += exponent == 0 ? '1' : 'x';
    if (exponent > 1) text.append("^").append(std::to_string(exponent));
  }
  return text;
}

Polynomial Polynomial::low(int bits) const {
  if (bits > degree()) return *this;
  std::vector<std::uint64_t> words = to_words(static_cast<int>(non_negative(bits) / 64) + 1);
  words.back() &= (std::uint64_t{1} << bits % 64) - 1;
  return from_words(std::move(words));
}

void Polynomial::add_shifted(const Polynomial& other, int shift) {
  if (other.is_zero()) return;
  const std::size_t bits = non_negative(shift);
  words_.resize(std::max(words_.size(), bits / 64 + other.words_.size() + 1));
  add_shifted_words(words_.data(), other.words_.data(), other.words_.size(), bits);
  trim();
}

Polynomial& Polynomial::operator+=(const Polynomial& other) {
  const std::size_t count = other.words_.size();
  words_.resize(std::max(words_.size(), count));
  for (std::size_t i = 0; i < count; ++i) words_[i] ^= other.words_[i];
  trim();
  return *this;
}

void Polynomial::trim() {
  while (!words_.empty() && words_.back() == 0) words_.pop_back();
}

Polynomial operator<<(const Polynomial& a, int bits) {
  Polynomial result;
  result.add_shifted(a, bits);
  return result;
}

Polynomial operator>>(const Polynomial& a, int bits) {
  if (bits > a.degree()) return {};
  const std::size_t count = a.words_.size() - non_negative(bits) / 64;
  std::vector<std::uint64_t> words = a.to_words(static_cast<int>(a.words_.size()) + 1);
  extract_words(words.data(), words.data(), count, non_negative(bits));
  words.resize(count);
  return Polynomial::from_words(std::move(words));
}

// The comb of Lopez and Dahab, "High-speed software multiplication in F(2^m)": Horner's rule over
// the 16 nibble positions, taking that nibble from every word of b. Four words share a pass,
// which quarters the stores.
Polynomial comb_product(const Polynomial& a, const Polynomial& b) {
  if (a.is_zero() || b.is_zero()) return {};
  constexpr std::size_t group = 4;
  const NibbleMultiples multiples(a.words(), group - 1);
  const std::size_t pass_words = a.words().size() + group;
  std::vector<std::uint64_t> product(pass_words + b.words().size());
  std::vector<std::uint64_t> previous(product.size());

  for (int position = 60; position >= 0; position -= 4) {
    product.swap(previous);
    product[0] = previous[0] << 4;
    for (std::size_t i = 1, end = product.size(); i < end; ++i) {
      product[i] = previous[i] << 4 | previous[i - 1] >> 60;
    }
    for (std::size_t first = 0; first < b.words().size(); first += group) {
      std::array<const std::uint64_t*, group> rows{};
      for (std::size_t k = 0; k < group; ++k) {
        rows[k] = multiples.times(b.word(static_cast<int>(first + k)) >> position & 15) - k;
      }
      std::uint64_t* __restrict target = &product[first];
      for (std::size_t i = 0; i < pass_words; ++i) {
        target[i] ^= rows[0][i] ^ rows[1][i] ^ rows[2][i] ^ rows[3][i];
      }
    }
  }
  return Polynomial::from_words(std::move(product));
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
  if (a.is_zero() || b.is_zero()) return {};
  if (!has_carryless_hardware()) return comb_product(a, b);
  // The spare word lets a reduction work in place.
  std::vector<std::uint64_t> product(a.words_.size() + b.words_.size() + 1);
  multiply_by_hardware(product.data(), a.words_, b.words_);
  return Polynomial::from_words(std::move(product));
}

Polynomial operator/(const Polynomial& a, const Polynomial& b) {
  Polynomial quotient;
  remainder_of(a, b, &quotient);
  return quotient;
}

Polynomial operator%(const Polynomial& a, const Polynomial& b) { return remainder_of(a, b); }

Polynomial gcd(Polynomial a, Polynomial b) {
  while (!b.is_zero()) {
    a = remainder_of(std::move(a), b);
    std::swap(a, b);
  }
  return a;
}

}  // namespace gfjit::field
