// Fields of odd order and their elements, for tests.
#pragma once

#include <algorithm>
#include <gfjit/element.hpp>
#include <random>
#include <vector>

#include "field/oef/odd_field.hpp"
#include "runtime/handle.hpp"
#include "support/flint_field.hpp"
#include "support/refusal.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {

using Coefficients = std::vector<std::uint64_t>;

// With the first prime from `start` down that has a binomial of this degree. A w of 0 is random.
inline field::Oef oef_below(std::uint64_t start, int degree, std::uint64_t w,
                            std::mt19937_64& rng) {
  for (std::uint64_t p = start | 1;; p = p > 3 ? p - 2 : 2047) {
    if (n_is_prime(p) == 0) continue;
    const field::PrimeField base(p);
    for (int attempt = 0; attempt < 8; ++attempt) {
      const std::uint64_t tried = w != 0 && attempt == 0 ? w % p : rng() % p;
      if (tried != 0 && !find_binomial_fault(base, degree, tried)) return {base, degree, tried};
    }
  }
}

// Each size of prime, close to a power of two on either side or not, with each kind of w.
inline field::Oef random_oef(int degree, std::mt19937_64& rng) {
  constexpr std::array edges{31, 32, 33, 61, 62, 63, 64, 64};
  const int bits = rng() % 2 == 0 ? edges[rng() % edges.size()] : 2 + static_cast<int>(rng() % 63);
  const std::uint64_t top = ~std::uint64_t{0} >> (64 - bits);
  const std::array starts{top, top, top / 2 + 1 + (rng() >> (64 - bits / 2)),
                          (rng() & top) | (top / 2 + 1)};
  const std::uint64_t start = starts[rng() % starts.size()];
  return oef_below(start, degree, std::array<std::uint64_t, 4>{0, 2, 3, 11}[rng() % 4], rng);
}

inline bool flint_finds_irreducible(std::uint64_t p, const Coefficients& modulus) {
  nmod_poly_struct polynomial;
  nmod_poly_init(&polynomial, p);
  for (long i = 0; const std::uint64_t coefficient : modulus)
    nmod_poly_set_coeff_ui(&polynomial, i++, coefficient);
  const bool is_irreducible = nmod_poly_is_irreducible(&polynomial) != 0;
  nmod_poly_clear(&polynomial);
  return is_irreducible;
}

// With so many draws for its terms between the ends, each small or of any size.
inline field::Oef random_modulus(std::uint64_t p, int degree, int terms, bool is_small,
                                 std::mt19937_64& rng) {
  const auto m = static_cast<std::size_t>(degree);
  const auto draw = [&] {
    const std::uint64_t size = 1 + rng() % (is_small ? std::min<std::uint64_t>(p - 1, 3) : p - 1);
    return rng() % 2 == 0 ? size : p - size;
  };
  // So few terms may give no irreducible.
  for (int tries = 0;; ++tries) {
    Coefficients modulus(m + 1);
    for (int i = 0; i < terms + tries / 200; ++i) modulus[rng() % m] = draw();
    modulus.front() = draw();
    modulus.back() = 1;
    if (flint_finds_irreducible(p, modulus)) return {field::PrimeField(p), modulus};
    is_small = is_small && tries < 1000;
  }
}

// Each size of prime, with a sparse or a dense modulus.
inline field::Oef random_general_oef(int degree, std::mt19937_64& rng) {
  const std::uint64_t p = rng() % 8 == 0 ? 3 : random_oef(2, rng).base.p;
  const int terms = std::array{1, 1, 3, 4 * degree}[rng() % 4];
  return random_modulus(p, degree, terms, rng() % 2 == 0, rng);
}

inline field::OddField random_odd_field(int degree, bool is_quadratic, std::mt19937_64& rng) {
  field::OddField odd{degree > 1 && is_quadratic && rng() % 2 == 0
                          ? random_oef(degree, rng)
                          : random_general_oef(degree, rng)};
  if (!is_quadratic) return odd;
  const FlintField flint(odd.oef.base.p, odd.oef.modulus);
  odd.n.resize(odd.oef.words());
  while (fq_nmod_is_square(FlintField::Value(flint, odd.n).get(), flint.get()) != 0 ||
         std::ranges::max(odd.n) == 0)
    std::ranges::generate(odd.n, [&] { return rng() % odd.oef.base.p; });
  return odd;
}

// The coefficients p - 1 and 0 are common, and the first element has only the former.
inline Coefficients awkward_element(const field::OddField& field, int number,
                                    std::mt19937_64& rng) {
  Coefficients element(field.words(), field.oef.base.p - 1);
  for (std::uint64_t& coefficient : element) {
    if (number == 0 || (number % 2 == 1 && rng() % 2 == 0)) continue;
    coefficient = number % 2 == 1 ? rng() % 3 : rng() % field.oef.base.p;
  }
  return element;
}

inline Coefficients flint_inverse(const FlintField& flint, const Coefficients& a) {
  return std::ranges::count(a, 0U) == std::ssize(a) ? a : flint(fq_nmod_inv, a);
}

inline Coefficients coefficients_of(const Element& element) {
  return {element.data(), element.data() + element.field().words()};
}

}  // namespace gfjit::test
