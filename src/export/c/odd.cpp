#include "export/c/odd.hpp"

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace gfjit::exporting {

using field::Formula;

CArithmetic::Call OddArithmetic::call_for(const Formula& formula,
                                          const Formula::Operation& operation) {
  switch (operation.kind) {
    case Formula::Kind::add:
      return {by_coefficient("plain_add", residues_.add())};
    case Formula::Kind::subtract:
      return {by_coefficient("plain_subtract", residues_.subtract())};
    case Formula::Kind::multiply:
      if (words > 1 && formula.operations()[operation.a].kind == Formula::Kind::invert_residue)
        return {scale()};
      // With a binomial, a subfield has only every so many coefficients.
      return {multiply(operation.count == 0 || !field_.is_binomial()
                           ? 1
                           : words / static_cast<std::size_t>(operation.count))};
    case Formula::Kind::square:
      return {square()};
    case Formula::Kind::conjugate:
      return {conjugate(operation.count)};
    case Formula::Kind::invert_residue:
      return {invert_residue()};
    default:
      throw std::logic_error("an operation has no C");
  }
}

std::string OddArithmetic::by_coefficient(const std::string& key, const std::string& of_residues) {
  return source.define(key + suffix_, [&](const std::string& self) {
    return source.fill(R"(
static inline void $self(uint64_t *out, const uint64_t *a, const uint64_t *b) {
  ${unroll}for (size_t i = 0; i < $m; ++i) out[i] = $each(a[i], b[i]);
}
)",
                       {{"self", self}, {"m", words}, {"each", of_residues}, {"unroll", unroll()}});
  });
}

std::string OddArithmetic::scale() {
  return source.define("plain_scale", [&](const std::string& self) {
    return source.fill(
        R"(
/* The product, where a lies in GF(p). */
static void $self(uint64_t *out, const uint64_t *a, const uint64_t *b) {
  const uint64_t factor = a[0];
  ${unroll}for (size_t i = 0; i < $m; ++i) out[i] = $multiply(factor, b[i]);
}
)",
        {{"self", self}, {"m", words}, {"multiply", residues_.multiply()}, {"unroll", unroll()}});
  });
}

std::string OddArithmetic::multiply(std::size_t stride) {
  if (words == 1) return by_coefficient("plain_multiply", residues_.multiply());
  const std::string key = stride == 1 ? "plain_multiply" + suffix_
                                      : "plain_multiply_into_" + std::to_string(words / stride);
  return source.define(key, [&](const std::string& self) {
    const Residues::Sums sums = residues_.sums();
    if (field_.is_binomial()) {
      return source.fill(
          R"(
/* The product modulo x^$m - w$where. */
@OUT_OF_LINE static void $self(uint64_t *out, const uint64_t *a, const uint64_t *b) {
  const uint64_t w = ${w}u;
  uint64_t row[2 * $m], c[$m] = {0}; /* The row is w b, and then b. */
  ${unroll}for (size_t j = 1; j < $m; ++j) row[j] = $multiply(b[j], w);
  ${unroll}for (size_t j = 0; j < $m; ++j) row[$m + j] = b[j];
  ${unroll}for (size_t k = 0; k < $m; k += $stride) {
    uint64_t sum[$sum_words] = {0};
    ${unroll}for (size_t i = 0; i < $m; ++i) $accumulate(sum, a[i], row[$m + k - i]);
    c[k] = $reduce(sum);
  }
  ${unroll}for (size_t k = 0; k < $m; ++k) out[k] = c[k];
}
)",
          {{"self", self},
           {"m", words},
           {"stride", stride},
           {"where", stride == 1 ? ""
                                 : ", where it is known to lie in the subfield of degree " +
                                       std::to_string(words / stride)},
           {"w", field_.binomial_w()},
           {"multiply", residues_.multiply()},
           {"sum_words", sums.words},
           {"accumulate", sums.accumulate},
           {"reduce", sums.reduce},
           {"unroll", unroll()}});
    }
    std::string folds;
    for (const auto& [place, factor] : field_.wrapped(words)) {
      folds += source.fill("    if ($from < $m - 1) $accumulate(sum, c[$m + $from], ${factor}u);\n",
                           {{"from", place == 0 ? "k" : "(k - " + std::to_string(place) + ")"},
                            {"m", words},
                            {"accumulate", sums.accumulate},
                            {"factor", factor}});
    }
    return source.fill(R"(
/* The product modulo $modulus. It goes from the top down, since each coefficient
 * from x^$m on folds into lower ones. */
@OUT_OF_LINE static void $self(uint64_t *out, const uint64_t *a, const uint64_t *b) {
  uint64_t c[2 * $m - 1] = {0};
  ${unroll}for (size_t left = 2 * $m - 1; left > 0; --left) {
    const size_t k = left - 1;
    uint64_t sum[$sum_words] = {0};
    ${unroll}for (size_t i = $first; i < $end; ++i) {
      if (k - i < $m) $accumulate(sum, a[i], b[k - i]);
    }
$folds    c[k] = $reduce(sum);
  }
  ${unroll}for (size_t k = 0; k < $m; ++k) out[k] = c[k];
}
)",
                       {{"self", self},
                        {"m", words},
                        {"first", unroll().empty() ? "k < " + std::to_string(words) +
                                                         " ? 0 : k + 1 - " + std::to_string(words)
                                                   : "0"},
                        {"end", std::to_string(words) + (unroll().empty() ? " && i <= k" : "")},
                        {"modulus", field::polynomial_in_words(field_.modulus, field_.base.p)},
                        {"folds", folds},
                        {"sum_words", sums.words},
                        {"accumulate", sums.accumulate},
                        {"reduce", sums.reduce},
                        {"unroll", unroll()}});
  });
}

std::string OddArithmetic::square() {
  return source.define("plain_square" + suffix_, [&](const std::string& self) {
    return source.fill(R"(
static void $self(uint64_t *out, const uint64_t *a) { $multiply(out, a, a); }
)",
                       {{"self", self}, {"multiply", multiply(1)}});
  });
}

std::string OddArithmetic::conjugate(int count) {
  return source.define("plain_conjugate_" + std::to_string(count), [&](const std::string& self) {
    const auto images = field_.conjugation(count);
    std::string body;
    if (field_.is_binomial()) {
      for (std::size_t j = 0; j < words; ++j) {
        const auto [place, factor] = images[j].front();
        const std::string term = "a[" + std::to_string(j) + "]";
        body += "  c[" + std::to_string(place) + "] = " +
                (factor == 1 ? term
                 : factor + 1 == field_.base.p
                     ? residues_.subtract() + "(0, " + term + ")"
                     : residues_.multiply() + "(" + term + ", " + std::to_string(factor) + "u)") +
                ";\n";
      }
    } else {
      std::vector<std::uint64_t> matrix(words * words);
      for (std::size_t j = 0; j < words; ++j) {
        for (const auto& [place, factor] : images[j]) matrix[place * words + j] = factor;
      }
      const Residues::Sums sums = residues_.sums();
      body = source.fill(R"(  static const uint64_t matrix[$m * $m] = $matrix;
  ${unroll}for (size_t k = 0; k < $m; ++k) {
    uint64_t sum[$sum_words] = {0};
    ${unroll}for (size_t j = 0; j < $m; ++j) $accumulate(sum, a[j], matrix[$m * k + j]);
    c[k] = $reduce(sum);
  }
)",
                         {{"m", words},
                          {"matrix", in_braces(matrix)},
                          {"sum_words", sums.words},
                          {"accumulate", sums.accumulate},
                          {"reduce", sums.reduce},
                          {"unroll", unroll()}});
    }
    return source.fill(
        R"(
/* a^(p^$count), which is linear over GF(p). */
static void $self(uint64_t *out, const uint64_t *a) {
  uint64_t c[$m];
$body  ${unroll}for (size_t k = 0; k < $m; ++k) out[k] = c[k];
}
)",
        {{"self", self}, {"m", words}, {"count", count}, {"body", body}, {"unroll", unroll()}});
  });
}

std::string OddArithmetic::invert_residue() {
  return source.define("plain_invert_in_prime_field", [&](const std::string& self) {
    return source.fill(R"(
static void $self(uint64_t *out, const uint64_t *a) {
  const uint64_t inverse = $invert(a[0]) & $mask_unless_zero(a[0]);
  for (size_t i = 0; i < $m; ++i) out[i] = i == 0 ? inverse : 0;
}
)",
                       {{"self", self}, {"m", words}, {"invert", residues_.invert(inverse_)}});
  });
}

}  // namespace gfjit::exporting
