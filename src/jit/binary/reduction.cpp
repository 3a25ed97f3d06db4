#include "jit/binary/reduction.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "jit/binary/products.hpp"

namespace gfjit::jit {
namespace {

using field::Polynomial;

// Keeps only some bits of the byte at one position.
LanePoly with_byte_masked(Builder& code, LanePoly poly, int position, unsigned keep) {
  poly = merged(code, std::move(poly));
  for (LanePoly::Term& term : poly.terms) {
    const ByteMask holding = term.positions.between(position, position + 1);
    if (holding == 0) continue;
    // Unused bytes are cleared too, which is free here and may save a mask later.
    Constant mask = constant_of_lanes(std::max(term.positions.width(), lane_bytes), [&](int first) {
      return ones_at(term.positions.used(), first);
    });
    for_each_byte(holding, [&](int i) {
      mask.bytes[static_cast<std::size_t>(i)] = static_cast<std::uint8_t>(keep);
    });
    term.value = code.mask(term.value, mask);
  }
  return poly;
}

LanePoly bits_below(Builder& code, const LanePoly& poly, int cut) {
  LanePoly low = bounded(poly, cut);
  if (cut % 8 == 0) return low;
  return with_byte_masked(code, std::move(low), cut / 8, (1U << cut % 8) - 1);
}

LanePoly bits_from(Builder& code, const LanePoly& poly, int cut) {
  LanePoly high = only_bytes(poly, cut / 8, poly.bytes());
  if (cut % 8 == 0) return high;
  return with_byte_masked(code, std::move(high), cut / 8, 0xffU << cut % 8);
}

std::vector<int> lowered_exponents(const Polynomial& polynomial, int by) {
  std::vector<int> exponents = polynomial.exponents();
  for (int& exponent : exponents) exponent -= by;
  return exponents;
}

// With f = x^m + r, the part from `cut` on is congruent to itself times r / x^m.
LanePoly shift_once(Context& context, const LanePoly& poly, int cut, bool by_products) {
  const int degree = context.field.degree();
  const LanePoly high = bits_from(context.code, poly, cut);
  LanePoly total = (by_products ? products_in_place : sum_of_shifts)(
      context, high, lowered_exponents(context.field.modulus().low(degree), degree));
  total += bits_below(context.code, poly, cut);
  return total;
}

// Multiplies each high digit by the remainder of its place. Where that is long, the digit is kept
// short, so that one pass is enough. Nothing if the pass would gain nothing.
std::optional<LanePoly> fold_once(Context& context, const LanePoly& poly, int cut, int bits) {
  const int stride = context.field.words() * word_bytes;
  std::vector<Row> rows;
  Polynomial factors;
  int result_bits = cut;
  Polynomial remainder = context.field.reduce(Polynomial::monomial(cut));
  // Short digits are more products. They pay while they add few, and only if they all fit.
  const auto most_rows = static_cast<std::size_t>(poly.bits - cut + 63) / 64 + 2;
  for (const bool must_fit : {true, false}) {
    rows.clear();
    factors = {};
    result_bits = cut;
    Polynomial factor = remainder;
    for (int first = cut / 8; first < poly.bytes() && rows.size() <= most_rows;) {
      const int room = std::max(8, (bits - factor.degree()) / 8 * 8);
      const int digit_bits = std::min({64, poly.bits - 8 * first, must_fit ? room : 64});
      const int place = static_cast<int>(rows.size()) * stride;
      rows.push_back({{first, digit_bits}, {place, factor.degree() + 1}, 0});
      factors += factor << 8 * place;
      result_bits = std::max(result_bits, digit_bits + factor.degree());
      first += (digit_bits + 7) / 8;
      factor = context.field.reduce(factor << (digit_bits + 7) / 8 * 8);
    }
    if (rows.size() <= most_rows && result_bits <= bits) break;
  }
  if (result_bits > bits && result_bits > poly.bits - 32) return std::nullopt;
  return sum_of_rows(context.code, poly, from_constant(factors), rows,
                     context.variant.vector_bytes) +
         bounded(poly, cut);
}

// Divides by F = f * x^(cut - m). Over GF(2) the quotient is exactly poly * (x^t / F) / x^t for any
// t from the degree of poly on, and the bits below `cut` do not reach it, so all cuts can be made
// between bytes.
LanePoly barrett(Context& context, const LanePoly& poly, int cut, bool by_shifts) {
  const Polynomial divisor = context.field.modulus() << (cut - context.field.degree());
  const LanePoly high = moved(only_bytes(poly, cut / 8, poly.bytes()), -(cut / 8));
  const int scale_words = (high.bits - 1 + 63) / 64;
  Polynomial reciprocal = Polynomial::monomial(cut / 8 * 8 + 64 * scale_words) / divisor;
  const int unreachable = std::max(64 * scale_words - (high.bits - 1), 0);
  reciprocal = reciprocal >> unreachable << unreachable;
  const LanePoly quotient = bounded(
      by_shifts ? sum_of_shifts(context, high, lowered_exponents(reciprocal, 64 * scale_words))
                : moved(times_constant(context, high, reciprocal, {.first = scale_words}),
                        -word_bytes * scale_words),
      poly.bits - cut);
  // Inside the last byte, the divisor's leading term cancels the high bits.
  const Polynomial kept = divisor.low((cut + 7) / 8 * 8);
  const LanePoly multiple = by_shifts
                                ? sum_of_shifts(context, quotient, kept.exponents())
                                : times_constant(context, quotient, kept, {.end = (cut + 63) / 64});
  return bounded(poly + multiple, cut);
}

LanePoly reduce_in_steps(Context& context, LanePoly poly, int bits, Reduction method) {
  const int degree = context.field.degree();
  // A cut between bytes needs no masks.
  const int cut = std::max(bits / 8 * 8, degree);
  const Polynomial tail = context.field.modulus().low(degree);
  while (poly.bits > bits) {
    poly = merged(context.code, std::move(poly));
    std::optional<LanePoly> folded;
    if (method == Reduction::folds && cut % 8 == 0) folded = fold_once(context, poly, cut, bits);
    const bool ends_with_few_shifts =
        tail.weight() <= 4 && poly.bits - degree + tail.degree() <= bits && poly.bits - cut <= 64;
    if (folded) {
      poly = std::move(*folded);
    } else if (method == Reduction::shifts || method == Reduction::lane_products ||
               ends_with_few_shifts) {
      poly = shift_once(context, poly, cut, method == Reduction::lane_products);
    } else {
      poly = barrett(context, poly, cut, method == Reduction::barrett_shifts);
    }
  }
  return poly;
}

}  // namespace

LanePoly reduce(Context& context, LanePoly poly, int bits, Reduction method) {
  if (poly.bits <= bits) return poly;
  const std::string name =
      "reduce " + std::to_string(bits) + " " + std::to_string(static_cast<int>(method));
  return context.replay(name, list_of(merged(context.code, std::move(poly))),
                        [&](Context& inner, std::span<const LanePoly> input, Value) {
                          return reduce_in_steps(inner, input[0], bits, method);
                        });
}

}  // namespace gfjit::jit
