#include "export/c/residues.hpp"

#include <bit>
#include <vector>

#include "field/source_text.hpp"
#include "field/word_bytes.hpp"

namespace gfjit::exporting {

std::string Residues::prime() {
  return source_.define("plain_p", [&](const std::string& self) {
    return "\nstatic const uint64_t " + self + " = " + std::to_string(base_.p) + "u;\n";
  });
}

std::string Residues::subtract() {
  return source_.define("plain_subtract_residues", [&](const std::string& self) {
    return source_.fill(R"(
static inline uint64_t $self(uint64_t a, uint64_t b) {
  return a - b + ($p & $mask_if_below(a, b));
}
)",
                        {{"self", self}, {"p", prime()}});
  });
}

std::string Residues::add() {
  return source_.define("plain_add_residues", [&](const std::string& self) {
    return source_.fill(R"(
static inline uint64_t $self(uint64_t a, uint64_t b) {
  return $subtract(a, $p - b);
}
)",
                        {{"self", self}, {"p", prime()}, {"subtract", subtract()}});
  });
}

std::string Residues::reduce() {
  return source_.define("plain_reduce", [&](const std::string& self) {
    if (base_.bits <= 32) {
      return source_.fill(R"(
/* Barrett's reduction. The factor is 2^64 / p, so the quotient is at most 1 too low. */
static inline uint64_t $self(uint64_t word) {
  uint64_t quotient;
  $multiply_wide(&quotient, word, $factor);
  return $subtract(word - quotient * $p, $p);
}
)",
                          {{"self", self},
                           {"p", prime()},
                           {"factor", field::hex_literal(UINT64_MAX / base_.p)},
                           {"subtract", subtract()}});
    }
    return source_.fill(R"(
/* Reduces 2^64 high + low, where high < p. The method is from Moller and Granlund, "Improved
 * division by invariant integers". */
static inline uint64_t $self(uint64_t high, uint64_t low) {
  const uint64_t divisor = $p << $shift, reciprocal = $reciprocal;
  uint64_t quotient, fraction, rest;
  high = high << $shift | low >> 1 >> (63 - $shift);
  low <<= $shift;
  fraction = $multiply_wide(&quotient, high, reciprocal) + low;
  rest = low - (quotient + high + $is_below(fraction, low) + 1) * divisor;
  rest += divisor & $mask_if_below(fraction, rest);
  return (rest - (divisor & ~$mask_if_below(rest, divisor))) >> $shift;
}
)",
                        {{"self", self},
                         {"p", prime()},
                         {"shift", base_.shift},
                         {"reciprocal", field::hex_literal(base_.reciprocal)}});
  });
}

std::string Residues::multiply() {
  return source_.define("plain_multiply_residues", [&](const std::string& self) {
    return source_.fill(base_.bits <= 32 ? R"(
static inline uint64_t $self(uint64_t a, uint64_t b) {
  return $reduce((uint64_t)(uint32_t)a * (uint32_t)b);
}
)"
                                         : R"(
static inline uint64_t $self(uint64_t a, uint64_t b) {
  uint64_t high;
  const uint64_t low = $multiply_wide(&high, a, b);
  return $reduce(high, low);
}
)",
                        {{"self", self}, {"reduce", reduce()}});
  });
}

Residues::Sums Residues::sums() {
  struct Form {
    std::size_t words;
    std::string_view accumulate;
    std::string_view reduced;
  };
  constexpr Form in_one_word{1, "  sum[0] += (uint64_t)(uint32_t)a * (uint32_t)b;\n",
                             "$reduce(sum[0])"};
  constexpr Form in_halves{2, R"(  const uint64_t product = (uint64_t)(uint32_t)a * (uint32_t)b;
  sum[0] += (uint32_t)product;
  sum[1] += product >> 32;
)",
                           "$reduce(sum[0] + $reduce(sum[1]) * (((uint64_t)1 << 32) % $p))"};
  constexpr Form in_two_words{2, R"(  uint64_t high;
  const uint64_t low = $multiply_wide(&high, a, b);
  sum[0] += low;
  sum[1] += high + $is_below(sum[0], low);
)",
                              "$reduce(sum[1], sum[0])"};
  constexpr Form in_three_words{3, R"(  uint64_t high;
  const uint64_t low = $multiply_wide(&high, a, b);
  sum[0] += low;
  high += $is_below(sum[0], low);
  sum[1] += high;
  sum[2] += $is_below(sum[1], high);
)",
                                "$reduce($reduce(sum[2], sum[1]), sum[0])"};
  const std::uint64_t most = base_.p - 1;
  const std::uint64_t room = UINT64_MAX / most_terms_;
  const Form& form = base_.bits <= 32 ? (most * most <= room ? in_one_word : in_halves)
                     : most <= room   ? in_two_words
                                      : in_three_words;
  const std::string accumulate = source_.define("plain_accumulate", [&](const std::string& self) {
    return source_.fill(
        R"(
/* Adds a product to a sum of at most $terms products, which is reduced only at its end. */
static inline void $self(uint64_t *sum, uint64_t a, uint64_t b) {
$body}
)",
        {{"self", self}, {"terms", most_terms_}, {"body", source_.fill(form.accumulate)}});
  });
  return {form.words, accumulate, source_.define("plain_reduce_sum", [&](const std::string& self) {
            return source_.fill(
                R"(
static inline uint64_t $self(const uint64_t *sum) {
  return $reduced;
}
)",
                {{"self", self},
                 {"reduced", source_.fill(form.reduced, {{"reduce", reduce()}, {"p", prime()}})}});
          })};
}

// As field::ResidueInverse.
std::string Residues::invert(field::InverseMethod method) {
  using field::ResidueInverse;
  return source_.define("plain_invert_residue", [&](const std::string& self) {
    if (method == field::InverseMethod::table) {
      const std::size_t bytes = ResidueInverse::entry_bytes(base_);
      std::vector<std::uint8_t> memory(ResidueInverse::table_bytes(base_));
      ResidueInverse::write_table(std::as_writable_bytes(std::span(memory)), base_);
      std::vector<std::uint64_t> entries(base_.p);
      for (std::size_t i = 0; i < entries.size(); ++i)
        entries[i] = field::read_word({&memory[i * bytes], bytes}, std::endian::little);
      source_.table_bytes += entries.size() * bytes;
      return source_.fill(R"(
static const uint${bits}_t ${self}_table[$size] = $entries;

/* The address depends on the residue. */
static inline uint64_t $self(uint64_t a) {
  return ${self}_table[a < $p ? a : 0];
}
)",
                          {{"self", self},
                           {"p", prime()},
                           {"bits", 8 * bytes},
                           {"size", entries.size()},
                           {"entries", in_braces(entries, static_cast<int>(2 * bytes), 0)}});
    }
    return source_.fill(R"(
/* a / 2^count, for a count below 64, by Montgomery's reduction. */
static inline uint64_t ${self}_halve(uint64_t a, unsigned count) {
  const uint64_t inverse_of_p = $inverse; /* modulo 2^64 */
  uint64_t high;
  $multiply_wide(&high, $shift_left(a * inverse_of_p << 1, 63 - count), $p);
  return $subtract($shift_right(a, count), high);
}

/* Binary Euclid in Kaliski's form, with all trailing zeros taken at once. For odd u and v, it keeps
 * p = us + vr and as = +-v 2^k. Each step at least halves u + v, so $steps steps bring both to 1. */
static uint64_t $self(uint64_t a) {
  unsigned k;
  uint64_t u = $p, v, r = 0, s = 1, is_negative = 0;
  a |= ~$mask_unless_zero(a) & 1;
  k = $low_zeros(a);
  v = $shift_right(a, k);
  for (unsigned step = 0; step < $steps$until; ++step) {
    const uint64_t swaps = $mask_if_below(u, v), difference = u - v;
    const uint64_t kept = s ^ ((s ^ r) & swaps);
    /* Once u = v, a step changes nothing that is read. */
    const unsigned zeros = $low_zeros(difference | (~$mask_unless_zero(difference) & 1));
    v += difference & swaps;
    u = $shift_right(((difference ^ swaps) - swaps) | 1, zeros);
    r += s;
    s = $shift_left(kept, zeros);
    k += zeros;
    is_negative ^= swaps;
  }
  s ^= (s ^ ($p - s)) & is_negative;
  k &= 127; /* only a number that is no residue can take more */
  return ${self}_halve(${self}_halve(s, k / 2), (k - k / 2) & 63);
}
)",
                        {{"self", self},
                         {"p", prime()},
                         {"subtract", subtract()},
                         {"inverse", field::hex_literal(base_.word_inverse)},
                         {"steps", base_.bits - 1},
                         {"until", method == field::InverseMethod::euclid ? " && u != v" : ""}});
  });
}

}  // namespace gfjit::exporting
