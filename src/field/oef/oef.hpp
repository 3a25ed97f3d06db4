// GF(p^m) = GF(p)[x] / (f), for an odd prime p and a monic f. With f = x^m - w it is an optimal
// extension field (OEF), from Bailey and Paar, "Efficient arithmetic in finite field extensions
// with application in elliptic curve cryptography". An element is m words, each a coefficient, with
// the constant first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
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

// Constant first.
using Coefficients = std::vector<std::uint64_t>;

// As "x^3 - x - 1". A coefficient just below p is written as a negative one.
std::string polynomial_in_words(const Coefficients& polynomial, std::uint64_t p);

// Nothing here checks that the modulus is irreducible.
class Oef {
 public:
  // The term factor * x^place.
  struct Image {
    std::size_t place;
    std::uint64_t factor;
  };

  // With its leading 1. Every modulus of degree 1 gives GF(p), and is kept as x.
  Oef(const PrimeField& prime_field, Coefficients monic);
  // Modulo x^m - w.
  Oef(const PrimeField& prime_field, int m, std::uint64_t w);

  [[nodiscard]] std::size_t words() const { return static_cast<std::size_t>(degree); }
  // Whether the modulus is x^m - w, as that of GF(p) is with w = 0.
  [[nodiscard]] bool is_binomial() const { return tables_ == nullptr; }
  [[nodiscard]] std::uint64_t binomial_w() const { return base.negate(modulus[0]); }

  // The nonzero terms of x^k, for k up to 2m - 2.
  [[nodiscard]] std::vector<Image> wrapped(std::size_t k) const;
  // For each of x^0 to x^(m - 1), the nonzero terms of its image under a -> a^(p^count).
  [[nodiscard]] std::vector<std::vector<Image>> conjugation(int count) const;

  // In constant time, and with no heap. `out` is disjoint from the operands.
  void multiply(std::uint64_t* out, const std::uint64_t* a, const std::uint64_t* b) const noexcept;
  [[nodiscard]] Coefficients multiply(const Coefficients& a, const Coefficients& b) const;
  [[nodiscard]] Coefficients power(const Coefficients& a, std::uint64_t exponent) const;
  // a^p
  [[nodiscard]] Coefficients conjugate(const Coefficients& a) const;
  // The resultant of the modulus and `a`, which is 0 only if they have a common factor.
  [[nodiscard]] std::uint64_t norm(Coefficients a) const;

  // As "p=2^31-1", "p=2^31-1,m=2,w=-1" or "p=3, x^5 - x - 1".
  [[nodiscard]] std::string name() const;
  // As "GF((2^31-1)^2) modulo x^2 + 1".
  [[nodiscard]] std::string describe() const;

  friend bool operator==(const Oef& a, const Oef& b) {
    return a.base.p == b.base.p && a.modulus == b.modulus;
  }

  PrimeField base;
  int degree;
  Coefficients modulus;

 private:
  struct Tables;

  // Of its powers from 0 to m - 1.
  [[nodiscard]] std::vector<std::vector<Image>> terms_of_powers(const Coefficients& a) const;

  std::vector<Image> tail_;               // of x^m
  std::shared_ptr<const Tables> tables_;  // a binomial needs none
};

}  // namespace gfjit::field
