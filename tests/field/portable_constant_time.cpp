// Run under valgrind, which reports any branch or address that depends on undefined bytes.
#include <valgrind/memcheck.h>

#include <cstdio>

#include "field/division_steps.hpp"
#include "field/portable_arithmetic.hpp"
#include "support/random.hpp"

using namespace gfjit::field;

namespace {

std::vector<std::uint64_t> secret_element(std::mt19937_64& rng, int m) {
  std::vector<std::uint64_t> words = gfjit::test::random_polynomial(rng, m).to_words((m + 63) / 64);
  VALGRIND_MAKE_MEM_UNDEFINED(words.data(), words.size() * sizeof(std::uint64_t));
  return words;
}

}  // namespace

int main() {
  std::mt19937_64 rng(1);
  for (const int m : {2, 8, 64, 127, 163, 233, 283, 409, 571, 4096}) {
    const Polynomial leading = Polynomial::monomial(m) + Polynomial::monomial(0);
    for (const Polynomial& modulus : {low_weight_modulus(m), leading + Polynomial::monomial(m - 1),
                                      leading + gfjit::test::random_polynomial(rng, m)}) {
      const PortableArithmetic arithmetic(modulus);
      std::vector<std::uint64_t> a = secret_element(rng, m);
      arithmetic.multiply(a.data(), a.data(), secret_element(rng, m).data());
      arithmetic.square(a.data(), a.data());
    }
  }
  // Each count of words with code of its own, and the general loop.
  for (const int m : {2, 64, 127, 163, 233, 283, 384, 409, 512, 571, 577, 4096}) {
    std::vector<std::uint64_t> a = secret_element(rng, m);
    PortableDivision(low_weight_modulus(m)).invert(a.data(), a.data());
  }
  if (VALGRIND_COUNT_ERRORS != 0) return 1;

  std::fputs("The reports below are expected: they show that a leak is seen.\n", stderr);
  const Polynomial leaky(secret_element(rng, 64));
  return VALGRIND_COUNT_ERRORS != 0 ? 0 : 1;
}
