// The portable inversion against NTL.
#include "field/division_steps.hpp"

#include "field/low_weight.hpp"
#include "support/catch.hpp"
#include "support/ntl.hpp"
#include "support/random.hpp"

using namespace gfjit::field;
using namespace gfjit::test;

namespace {

// The buffers are exact, so that a sanitizer sees any access beyond an element.
void check_division(const PortableDivision& division, const Polynomial& modulus,
                    const Polynomial& a) {
  const int count = (modulus.degree() + 63) / 64;
  const std::vector<std::uint64_t> expected = ntl_inverse(a, modulus).to_words(count);
  std::vector<std::uint64_t> words = a.to_words(count);
  std::vector<std::uint64_t> out(words.size(), ~std::uint64_t{0});
  division.invert(out.data(), words.data());
  division.invert(words.data(), words.data());
  if (out != expected || words != expected) {
    FAIL("1 / " << a.to_hex() << " modulo " << modulus.to_hex());
  }
}

// Short operands, and those whose inverses are short, give the longest quotients.
void check_division_by_lengths(std::mt19937_64& rng, const Polynomial& modulus, int spacing) {
  const PortableDivision division(modulus);
  check_division(division, modulus, Polynomial());
  check_division(division, modulus, Polynomial::monomial(0));
  for (int degree = modulus.degree() - 1; degree > 0; degree -= spacing) {
    const Polynomial a = Polynomial::monomial(degree) + random_polynomial(rng, degree);
    check_division(division, modulus, a);
    check_division(division, modulus, ntl_inverse(a, modulus));
  }
}

}  // namespace

TEST_CASE("division steps invert every element of the small fields") {
  std::mt19937_64 rng(1);
  for (int m = min_degree; m <= 12; ++m) {
    for (const Polynomial& modulus : {low_weight_modulus(m), random_dense_modulus(rng, m)}) {
      const PortableDivision division(modulus);
      for (std::uint64_t a = 0; a >> m == 0; ++a) {
        check_division(division, modulus, Polynomial::from_words({a}));
      }
    }
  }
}

TEST_CASE("division steps invert operands of every length, at every degree to 300") {
  std::mt19937_64 rng(2);
  for (int m = min_degree; m <= 300; ++m) {
    check_division_by_lengths(rng, low_weight_modulus(m), 1);
    check_division_by_lengths(rng, random_dense_modulus(rng, m), 7);
  }
}

TEST_CASE("division steps invert at every count of words") {
  std::mt19937_64 rng(3);
  for (int full = 320; full <= max_degree; full += 64) {
    for (const int m : {full - 63, full - 1, full}) {
      check_division_by_lengths(rng, low_weight_modulus(m), m / 2 - 1);
    }
  }
  for (const int m : {320, 384, 409, 512, 571, 577, 1021, 2049, max_degree}) {
    check_division_by_lengths(rng, random_dense_modulus(rng, m), m / 16);
  }
}

TEST_CASE("division steps ignore the bits beyond the degree") {
  for (const int m : {2, 63, 65, 163, 233, 571, 4033}) {
    const Polynomial modulus = low_weight_modulus(m);
    std::vector words(static_cast<std::size_t>(m + 63) / 64, ~std::uint64_t{0});
    const Polynomial expected = ntl_inverse(Polynomial(words).low(m), modulus);
    PortableDivision(modulus).invert(words.data(), words.data());
    CAPTURE(m);
    REQUIRE(Polynomial(words).to_hex() == expected.to_hex());
  }
}
