#include "runtime/calls/element_calls.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace gfjit::runtime {
namespace {

using Word = std::uint64_t;

constexpr std::size_t window_bits = 4;
// Below this length, a table of powers costs more products than it saves.
constexpr std::size_t least_windowed_bits = 56;

// A word more than any degree, for carries.
using Exponent = std::array<Word, field::max_element_words + 1>;

Word bits_at(std::span<const Word> number, std::size_t first, std::size_t count) {
  const auto word = [&](std::size_t i) { return i < number.size() ? number[i] : 0; };
  const Word bits =
      word(first / 64) >> first % 64 | field::carried_down(word(first / 64 + 1), first % 64);
  return count >= 64 ? bits : bits & ((Word{1} << count) - 1);
}

std::size_t length_of(std::span<const Word> number) {
  while (!number.empty() && number.back() == 0) number = number.first(number.size() - 1);
  return number.empty()
             ? 0
             : 64 * number.size() - static_cast<std::size_t>(std::countl_zero(number.back()));
}

// The sum of the number's pieces of so many bits.
Exponent sum_of_pieces(std::span<const Word> number, std::size_t bits) {
  Exponent sum{};
  for (std::size_t first = 0; first < 64 * number.size(); first += bits) {
    Word carry = 0;
    for (std::size_t done = 0; done < bits + 64; done += 64) {
      const Word term = done < bits ? bits_at(number, first + done, bits - done) : 0;
      Word& word = sum[done / 64];
      const Word total = word + term + carry;
      carry = ((word & term) | ((word | term) & ~total)) >> 63;
      word = total;
    }
  }
  return sum;
}

// Since a^(2^m) = a, an exponent may be replaced by the sum of its m-bit pieces. Only 0 becomes 0.
// `bits` bounds its length, before and after.
Exponent folded(std::span<const Word> exponent, std::size_t degree, std::size_t& bits) {
  Exponent value{};
  if (bits <= degree) {
    std::copy_n(exponent.begin(), field::words_for_bits(bits), value.begin());
    return value;
  }
  // A bound on the length stands in for the length, which may be secret. It stops falling a bit or
  // two above the degree.
  for (std::size_t before = SIZE_MAX; bits < before;
       exponent = std::span(value).first(field::words_for_bits(bits))) {
    value = sum_of_pieces(exponent, degree);
    before = bits;
    bits = degree + static_cast<std::size_t>(std::bit_width((bits - 1) / degree));
  }
  return value;
}

}  // namespace

void divide(const Arithmetic& field, Word* out, const Word* a, const Word* b) noexcept {
  ElementWords inverse;
  field.invert(inverse.data(), b);
  field.multiply(out, inverse.data(), a);
}

void power(const Arithmetic& field, Word* out, const Word* a,
           std::span<const Word> exponent) noexcept {
  const std::size_t words = field.shape.words();
  const bool is_secret = field.hides_exponents;
  std::size_t bits = is_secret ? 64 * exponent.size() : length_of(exponent);
  // It may be the output too, so it is either copied, or read to its end before that is written.
  Exponent shorter;
  ElementWords apart;
  Word* const result = field.is_binary() ? out : apart.data();
  if (field.is_binary()) {
    shorter = folded(exponent, field.shape.degree(), bits);
    exponent = std::span(shorter).first(field::words_for_bits(bits));
    if (!is_secret) bits = length_of(exponent);
  }
  const std::size_t window = bits >= (is_secret ? 16 : least_windowed_bits) ? window_bits : 1;

  std::array<Word, field::max_element_words << window_bits> powers;
  const auto entry = [&](std::size_t i) { return &powers[i * words]; };
  std::fill_n(entry(0), words, 0);
  powers[0] = 1;
  std::copy_n(a, words, entry(1));
  for (std::size_t i = 2; i >> window == 0; ++i) {
    if (i % 2 == 0) {
      field.square(entry(i), entry(i / 2));
    } else {
      field.multiply(entry(i), entry(i - 1), entry(1));
    }
  }

  std::copy_n(entry(0), words, result);
  const std::size_t digits = (bits + window - 1) / window;
  for (std::size_t place = digits; place-- > 0;) {
    for (std::size_t i = 0; i < window && place + 1 < digits; ++i) field.square(result, result);
    const Word digit = bits_at(exponent, place * window, window);
    if (!is_secret) {
      if (digit != 0) field.multiply(result, result, entry(digit));
      continue;
    }
    ElementWords factor;
    std::fill_n(factor.begin(), words, 0);
    for (std::size_t i = 0; i >> window == 0; ++i) {
      const Word is_chosen = ~field::mask_unless_zero(digit ^ field::opaque(i));
      for (std::size_t k = 0; k < words; ++k) factor[k] |= entry(i)[k] & is_chosen;
    }
    field.multiply(result, result, factor.data());
  }
  if (result != out) std::copy_n(result, words, out);
}

std::size_t least_frobenius_count(const field::ElementShape& shape, std::int64_t count) noexcept {
  const auto degree = static_cast<std::int64_t>(shape.degree());
  return static_cast<std::size_t>((count % degree + degree) % degree);
}

FrobeniusRoute frobenius_route(const field::ElementShape& shape, std::size_t count,
                               std::size_t least_step) noexcept {
  const auto part_degree = static_cast<std::size_t>(shape.part_degree);
  const std::size_t longest_run = least_step == 0 ? count % part_degree : least_step;
  // A square root is half a product, which grows faster than a square does.
  const std::size_t squarings_for_root = 2 + shape.part_words() / 8;
  std::size_t roots = part_degree - count % part_degree;
  if (squarings_for_root * roots >= longest_run) roots = 0;
  count = (count + roots) % shape.degree();
  return {count >= part_degree, roots, count % part_degree};
}

void frobenius(const Arithmetic& field, Word* out, const Word* a, std::int64_t count) noexcept {
  const field::ElementShape& shape = field.shape;
  std::size_t left = least_frobenius_count(shape, count);
  if (!field.is_binary()) {
    for (const auto& [step, kernel] : field.frobenius_ladder) {
      if (step > left) continue;
      (*kernel)(out, std::exchange(a, out));
      left -= step;
    }
    if (out != a) std::copy_n(a, shape.words(), out);
    return;
  }
  const auto& ladder = field.frobenius_ladder;
  const FrobeniusRoute route =
      frobenius_route(shape, left, ladder.empty() ? 0 : ladder.back().count);
  if (out != a) std::copy_n(a, shape.words(), out);
  for (std::size_t i = 0; route.conjugates && i < shape.part_words(); ++i)
    out[i] ^= out[shape.part_words() + i];
  for (std::size_t i = 0; i < route.roots; ++i) field.square_root(out, out);
  left = route.left;
  for (const auto& [step, kernel] : field.frobenius_ladder) {
    for (; left >= step; left -= step) (*kernel)(out, out);
  }
  for (; left > 0; --left) field.square(out, out);
}

Word norm(const Arithmetic& field, const Word* a) noexcept {
  if (field.is_binary()) return field::mask_unless_zero(a, field.shape.words()) & 1;
  ElementWords element;
  (*field.norm)(element.data(), a);
  return element[0];
}

Word trace(const Arithmetic& field, const Word* a) noexcept {
  if (field.is_binary()) return field::parity_under(a, field.trace_mask);
  field::ProductSum sum;
  for (const Word factor : field.trace_mask) sum.add(*a++, factor);
  return sum.reduced(field.prime_field);
}

bool is_reduced(const Arithmetic& field, const Word* a) noexcept {
  if (field.is_binary()) return field.shape.is_reduced(a);
  Word all = ~Word{0};
  for (std::size_t i = 0; i < field.shape.words(); ++i)
    all &= field::PrimeField::mask_if_less(a[i], field.characteristic);
  return all != 0;
}

void solve_quadratic(const Arithmetic& field, Word* out, const Word* c) noexcept {
  field.quadratic_root(out, c);
  if (field.shape.degree() % 2 == 0) out[0] &= ~Word{1};
}

}  // namespace gfjit::runtime
