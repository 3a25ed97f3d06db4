#include "cli/decimal.hpp"

#include <stdexcept>
#include <string>
#include <vector>

#include "field/excerpt.hpp"

namespace gfjit::cli {
namespace {

// Turning digits into words takes quadratic time, so a long exponent is applied piece by piece.
constexpr std::size_t piece_digits = 10'000;

std::string_view digits_of(std::string_view text) {
  const std::string_view digits =
      text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos)
    throw std::invalid_argument(field::quote_excerpt(text) + " is not a whole number in decimal");
  return digits;
}

// Low word first.
std::vector<std::uint64_t> words_of(std::string_view digits) {
  constexpr std::uint64_t half = 0xffffffff;
  std::vector<std::uint64_t> words;
  while (!digits.empty()) {
    std::uint64_t scale = 1;
    std::uint64_t carry = 0;
    for (; !digits.empty() && scale < half / 10; digits.remove_prefix(1), scale *= 10)
      carry = 10 * carry + static_cast<std::uint64_t>(digits.front() - '0');
    for (std::uint64_t& word : words) {
      const std::uint64_t low = (word & half) * scale + carry;
      const std::uint64_t high = (word >> 32) * scale + (low >> 32);
      word = high << 32 | (low & half);
      carry = high >> 32;
    }
    if (carry != 0) words.push_back(carry);
  }
  return words;
}

Element raised(const Element& base, std::string_view digits) {
  const std::vector<std::uint64_t> words = words_of(digits);
  return base.power(words.data(), words.size());
}

}  // namespace

std::int64_t decimal_modulo(std::string_view text, std::int64_t modulus) {
  std::int64_t remainder = 0;
  for (const char digit : digits_of(text)) remainder = (10 * remainder + (digit - '0')) % modulus;
  return text.starts_with('-') ? (modulus - remainder) % modulus : remainder;
}

Element decimal_power(const Element& base, std::string_view text) {
  const std::string_view digits = digits_of(text);
  const std::size_t first_piece = digits.size() % piece_digits;
  Element result = raised(base, digits.substr(0, first_piece));
  const std::string piece_base = "1" + std::string(piece_digits, '0');
  for (std::size_t done = first_piece; done < digits.size(); done += piece_digits)
    result = raised(result, piece_base) * raised(base, digits.substr(done, piece_digits));
  return text.starts_with('-') ? result.inverse() : result;
}

}  // namespace gfjit::cli
