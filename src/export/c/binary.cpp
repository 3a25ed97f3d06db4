#include "export/c/binary.hpp"

#include <stdexcept>

#include "field/element_shape.hpp"
#include "field/source_text.hpp"

namespace gfjit::exporting {

using field::Formula;
using field::Polynomial;

std::string shifted_word(const std::string& array, std::size_t length, int shift,
                         std::size_t index) {
  const int first_bit = 64 * static_cast<int>(index) - shift;
  const int rest = first_bit & 63;
  const auto term = [&](int word, const char* direction, int bits) -> std::string {
    if (word < 0 || word >= static_cast<int>(length) || bits == 64) return "";
    return " ^ " + array + "[" + std::to_string(word) + "]" +
           (bits == 0 ? "" : direction + std::to_string(bits));
  };
  return term(first_bit >> 6, " >> ", rest) + term((first_bit >> 6) + 1, " << ", 64 - rest);
}

CArithmetic::Call BinaryArithmetic::call_for(const Formula& formula,
                                             const Formula::Operation& operation) {
  switch (operation.kind) {
    case Formula::Kind::add:
      return {add()};
    case Formula::Kind::multiply:
      return {multiply()};
    case Formula::Kind::square:
      return operation.count == 1 ? Call{square()} : Call{square_times(), operation.count};
    case Formula::Kind::reverse:
      return {reverse()};
    case Formula::Kind::alternate_bits:
      return {alternate_bits(operation.count)};
    case Formula::Kind::invert_modulo:
      return {invert_modulo(operation.constant)};
    case Formula::Kind::map: {
      const Formula::Table& table = formula.tables()[operation.table];
      std::string key = table.map.columns.empty() ? "raise_2_to_" + std::to_string(table.map.power)
                                                  : "map_" + std::to_string(operation.table + 1);
      if (formula.name != "invert") key += "_for_" + formula.name;
      return {map(key, table)};
    }
    default:
      throw std::logic_error("an operation has no C");
  }
}

std::string BinaryArithmetic::add() {
  return source.define("plain_xor", [&](const std::string& self) {
    return source.fill(R"(
static inline void $self(uint64_t *out, const uint64_t *a, const uint64_t *b) {
  ${unroll}for (size_t i = 0; i < $n; ++i) out[i] = a[i] ^ b[i];
}
)",
                       {{"self", self}, {"n", words}, {"unroll", unrolling(source, words)}});
  });
}

std::string BinaryArithmetic::product(std::size_t count) {
  constexpr std::size_t most_in_pairs = 3;
  return source.define("plain_product_" + std::to_string(count), [&](const std::string& self) {
    if (count <= most_in_pairs) {
      return source.fill(R"(
/* The carry-less product, by Karatsuba's identity on every pair of words. */
static void $self(uint64_t *c, const uint64_t *a, const uint64_t *b) {
  uint64_t sum[2 * $n] = {0}, term[2];
  @UNROLL for (size_t i = 0; i < $n; ++i) {
    $product_of_words(term, a[i], b[i]);
    @UNROLL for (size_t j = 0; j < $n; ++j) {
      sum[i + j] ^= term[0];
      sum[i + j + 1] ^= term[1];
    }
    @UNROLL for (size_t j = 0; j < $n; ++j) {
      if (j >= i) continue;
      $product_of_words(term, a[i] ^ a[j], b[i] ^ b[j]);
      sum[i + j] ^= term[0];
      sum[i + j + 1] ^= term[1];
    }
  }
  @UNROLL for (size_t i = 0; i < 2 * $n; ++i) c[i] = sum[i];
}
)",
                         {{"self", self}, {"n", count}});
    }
    const std::size_t high = count / 2;
    const std::size_t low = count - high;
    return source.fill(R"(
/* The carry-less product, by Karatsuba's method on halves of $low and $high words. */
static void $self(uint64_t *c, const uint64_t *a, const uint64_t *b) {
  uint64_t a_sum[$low], b_sum[$low], middle[2 * $low];
  ${unroll}for (size_t i = 0; i < $low; ++i) {
    a_sum[i] = a[i] ^ (i < $high ? a[$low + i] : 0);
    b_sum[i] = b[i] ^ (i < $high ? b[$low + i] : 0);
  }
  $of_low(middle, a_sum, b_sum);
  $of_low(c, a, b);
  $of_high(c + 2 * $low, a + $low, b + $low);
  ${unroll}for (size_t i = 0; i < $n; ++i) middle[i] ^= c[i] ^ (i < 2 * $high ? c[2 * $low + i] : 0);
  ${unroll}for (size_t i = 0; i < $n; ++i) c[$low + i] ^= middle[i];
}
)",
                       {{"self", self},
                        {"n", count},
                        {"low", low},
                        {"high", high},
                        {"of_low", product(low)},
                        {"of_high", product(high)},
                        {"unroll", unrolling(source, count)}});
  });
}

// With every s-th bit kept, a count must stay below 2^s.
std::string BinaryArithmetic::short_product() {
  const int spacing = field_.degree() <= 6 ? 2 : field_.degree() <= 21 ? 3 : 4;
  std::uint64_t mask = 0;
  for (int bit = 0; bit < 64; bit += spacing) mask |= std::uint64_t{1} << bit;
  return source.define("plain_product", [&](const std::string& self) {
    return source.fill(R"(
/* The carry-less product. If only one bit in $s of each factor is kept, then their integer product
 * counts, in each group of $s bits, the terms that meet there. A count's low bit is the result. */
static inline void $self(uint64_t *c, const uint64_t *a, const uint64_t *b) {
  const uint64_t mask = $mask;
  uint64_t sum = 0;
  @UNROLL for (unsigned phase = 0; phase < $s; ++phase) {
    uint64_t counts = 0;
    @UNROLL for (unsigned i = 0; i < $s; ++i)
      counts ^= (uint64_t)(uint32_t)(*a & mask << i) * (uint32_t)(*b & mask << (phase + $s - i) % $s);
    sum ^= counts & mask << phase;
  }
  *c = sum;
}
)",
                       {{"self", self}, {"s", spacing}, {"mask", field::hex_literal(mask)}});
  });
}

// As PortableArithmetic::reduce.
std::string BinaryArithmetic::reduce() {
  constexpr int most_sparse_terms = 8;
  return source.define("plain_reduce" + suffix_, [&](const std::string& self) {
    const int m = field_.degree();
    const std::size_t length = field::words_for_bits(static_cast<std::size_t>(2 * m - 1));
    const Polynomial tail = field_.modulus().low(m);
    const Polynomial reciprocal = (Polynomial::monomial(2 * m) / field_.modulus()).low(m);
    const auto exponents = [&](const Polynomial& of) {
      return of.weight() > most_sparse_terms ? std::vector<int>() : of.exponents();
    };
    std::string body = "  uint64_t q[" + std::to_string(words) + "];\n";
    const auto times_dense = [&](const Polynomial& factor, const std::string& name) {
      if (factor.weight() <= most_sparse_terms) return false;
      body += source.fill(R"(  static const uint64_t $name[$n] = $words;
  uint64_t by_$name[$length];
  $product(by_$name, q, $name);
)",
                          {{"name", name},
                           {"n", words},
                           {"length", m <= 32 ? 1 : 2 * words},
                           {"words", in_braces(factor.to_words(field_.words()))},
                           {"product", m <= 32 ? short_product() : product(words)}});
      return true;
    };
    for (std::size_t i = 0; i < words; ++i) {
      std::string terms = shifted_word("c", length, -m, i);
      for (const int exponent : exponents(reciprocal))
        terms += shifted_word("c", length, exponent - 2 * m, i);
      body += "  q[" + std::to_string(i) + "] = " + sum_of(terms) + ";\n";
    }
    if (times_dense(reciprocal, "reciprocal")) {
      for (std::size_t i = 0; i < words; ++i)
        body += "  q[" + std::to_string(i) +
                "] ^= " + sum_of(shifted_word("by_reciprocal", length, -m, i)) + ";\n";
    }
    const bool is_dense = times_dense(tail, "tail");
    for (std::size_t i = 0; i < words; ++i) {
      std::string terms = shifted_word("c", length, 0, i);
      if (is_dense) terms += shifted_word("by_tail", length, 0, i);
      for (const int exponent : exponents(tail)) terms += shifted_word("q", words, exponent, i);
      const std::string top = field::hex_literal(field::ElementShape{m}.top_mask());
      body += "  out[" + std::to_string(i) + "] = " +
              (i + 1 < words || m % 64 == 0 ? sum_of(terms) : "(" + sum_of(terms) + ") & " + top) +
              ";\n";
    }
    return source.fill(
        R"(
/* Barrett's reduction modulo f = $modulus. For polynomials the quotient
 * q = (c / x^$m) (x^$twice / f) / x^$m is exact, so the remainder is c + qf. */
static inline void $self(uint64_t *out, const uint64_t *c) {
$body}
)",
        {{"self", self},
         {"modulus", tail.weight() > most_sparse_terms ? "x^" + std::to_string(m) + " + tail"
                                                       : field_.modulus().to_string()},
         {"m", m},
         {"twice", 2 * m},
         {"body", body}});
  });
}

std::string BinaryArithmetic::multiply() {
  const bool is_short = field_.degree() <= 32;
  return source.define("plain_multiply" + suffix_, [&](const std::string& self) {
    return source.fill(R"(
@OUT_OF_LINE static void $self(uint64_t *out, const uint64_t *a, const uint64_t *b) {
  uint64_t c[$length];
  $product(c, a, b);
  $reduce(out, c);
}
)",
                       {{"self", self},
                        {"length", is_short ? 1 : 2 * words},
                        {"product", is_short ? short_product() : product(words)},
                        {"reduce", reduce()}});
  });
}

std::string BinaryArithmetic::square() {
  const std::size_t length =
      field::words_for_bits(static_cast<std::size_t>(2 * field_.degree() - 1));
  return source.define("plain_square" + suffix_, [&](const std::string& self) {
    return source.fill(R"(
static void $self(uint64_t *out, const uint64_t *a) {
  uint64_t c[$length];
  ${unroll}for (size_t i = 0; i < $length; ++i) c[i] = $spread_bits((uint32_t)(a[i / 2] >> i % 2 * 32));
  $reduce(out, c);
}
)",
                       {{"self", self},
                        {"length", length},
                        {"unroll", unrolling(source, words, 32)},
                        {"reduce", reduce()}});
  });
}

std::string BinaryArithmetic::square_times() {
  return source.define("plain_square_times" + suffix_, [&](const std::string& self) {
    return source.fill(R"(
/* a^(2^count) */
static void $self(uint64_t *out, const uint64_t *a, unsigned count) {
  for (; count > 0; --count, a = out) $square(out, a);
}
)",
                       {{"self", self}, {"square", square()}});
  });
}

std::string BinaryArithmetic::reverse() {
  return source.define("plain_reverse", [&](const std::string& self) {
    std::string stores;
    for (std::size_t i = 0; i < words; ++i)
      stores += "  out[" + std::to_string(i) +
                "] = " + sum_of(shifted_word("r", words, -(-field_.degree() & 63), i)) + ";\n";
    return source.fill(R"(
/* Reverses the $m bits. That takes an element to the mirror field, whose modulus is reversed too and
 * is quicker to reduce by, or back from it. */
static void $self(uint64_t *out, const uint64_t *a) {
  uint64_t r[$n];
  for (size_t i = 0; i < $n; ++i) r[i] = $reverse_word(a[$n - 1 - i]);
$stores}
)",
                       {{"self", self}, {"m", field_.degree()}, {"n", words}, {"stores", stores}});
  });
}

std::string BinaryArithmetic::alternate_bits(int first) {
  return source.define(first == 0 ? "plain_even_bits" : "plain_odd_bits",
                       [&](const std::string& self) {
                         return source.fill(R"(
static void $self(uint64_t *out, const uint64_t *a) {
  uint64_t bits[$n] = {0};
  for (size_t i = 0; i < $n; ++i) bits[i / 2] |= $even_bits_of_word(a[i] >> $first) << i % 2 * 32;
  memcpy(out, bits, sizeof bits);
}
)",
                                            {{"self", self}, {"n", words}, {"first", first}});
                       });
}

}  // namespace gfjit::exporting
