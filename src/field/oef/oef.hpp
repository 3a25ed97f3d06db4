// GF(p^m) = GF(p)[x] / (x^m - w), from Bailey and Paar, "Efficient arithmetic in finite field
// extensions with application in elliptic curve cryptography". An element is m words, each a
// coefficient, with the constant first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "field/oef/prime_field.hpp"

namespace gfjit::field {

inline constexpr int most_oef_degree = 64;

// p = 2^n + c or 2^n - c, with c from 1 to 2^(n / 2), the exponent rounded down.
struct PseudoMersenne {
  static std::optional<PseudoMersenne> of(std::uint64_t p);
  static std::uint64_t greatest_c(int n) { return std::uint64_t{1} << n / 2; }

  int n = 0;
  std::uint64_t c = 0;
  bool is_above = false;
};

// With repeats, rising.
std::vector<int> prime_factors(int degree);

// Why x^m - w is reducible, by Bailey and Paar's Theorem 1.
struct BinomialFault {
  enum class Kind : std::uint8_t { has_power, needs_one_mod_four };

  Kind kind;
  int prime = 0;  // a factor of m, such that w is that power of something
};
std::optional<BinomialFault> find_binomial_fault(const PrimeField& base, int degree,
                                                 std::uint64_t w);

struct Oef {
  // Where a power of Frobenius takes a power of x: to factor * x^place.
  struct Image {
    std::size_t place;
    std::uint64_t factor;
  };

  [[nodiscard]] std::size_t words() const { return static_cast<std::size_t>(degree); }
  // For a -> a^(p^count), of x^0 to x^(m - 1).
  [[nodiscard]] std::vector<Image> conjugation(int count) const;
  // As "p=2^31-1,m=2,w=-1".
  [[nodiscard]] std::string name() const;
  // As "GF((2^31-1)^2) modulo x^2 + 1".
  [[nodiscard]] std::string describe() const;

  friend bool operator==(const Oef& a, const Oef& b) {
    return a.base.p == b.base.p && a.degree == b.degree && a.w == b.w;
  }

  PrimeField base;
  int degree;
  std::uint64_t w;  // from 1 to p - 1
};

}  // namespace gfjit::field
