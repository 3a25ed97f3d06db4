// The names of fields of odd order, and the moduli that they stand for.
#include <utility>

#include "field/oef/odd_moduli.hpp"
#include "field/oef/oef_name.hpp"
#include "oef/fields.hpp"

namespace gfjit::test {
namespace {

TEST_CASE("each spelling of a prime field, a modulus or a step leads to one name") {
  const auto check = [](const std::string& name, std::initializer_list<const char*> others) {
    CHECK(Field(name, estimating()).name() == name);
    for (const char* other : others) CHECK(Field(other, estimating()).name() == name);
  };
  check("p=7", {"GF(7)", "gf(7^1)", "p=7,m=1,w=3", "p=7, x - 3"});
  check("p=2^31-1",
        {"mersenne31", "M31", "Mersenne-31", "GF(2^31-1)", "GF(2147483647)", "p=0x7fffffff"});
  check("p=2013265921", {"BabyBear", "baby_bear", "Baby Bear", "GF(15*2^27+1)"});
  check("p=2130706433", {"koalabear", "koala-bear"});
  check("p=2^64-4294967295", {"goldilocks"});
  check("p=3, x^5 - x - 1", {"GF(3^5)", "GF(243)", "GF(3, 5)", "GF(3**5)", "GF(3⁵)"});
  check("p=3, x^5 - x + 1",
        {"p=3, x^5 + 2x + 1", "p=3, 1 + 2*a + a**5", "p=3, Poly(x^5 + 2x + 1, GF(3))",
         "p=3, Mod(1, 3)*x^5 + Mod(2, 3)*x + Mod(1, 3)", "GF(3)[t]/(t^5 + 2t + 1)",
         "p=3, u^5 - u + 1"});
  check("p=2^64-4294967295, x^3 - x - 1", {"p=2^64-2^32+1, x^3 - x - 1", "goldilocks, w³ − w − 1"});
  check("p=5, x^2 + x + 1", {"p=5, u^2 + u + 1"});
  check("p=2^31-1,m=2,w=-1", {"mersenne31, i^2 + 1", "m31, i^2 + 1", "CM31"});
  check("p=2^31-1,m=2,w=3", {"GF((2^31-1)^2)", "GF(4611686014132420609)"});
  check("p=2013265921,m=4,w=11", {"babybear^4", "babybear,m=4,w=11", "GF(2013265921^4)",
                                  "GF(16428751811598850197311699254593454081)"});
  check("p=3, x^4 - x - 1", {"GF(9^2)", "GF(81)"});
  check("p=2^31-1,m=2,w=-1, u^2 = x + 2", {"qm31", "QM31", "mersenne31, i^2 + 1, u² = 2 + i"});
  CHECK(gfjit_characteristic(Field("m31 + m3 + 1", estimating()).get()) == 2);

  gfjit_options quadratic = estimating();
  quadratic.quadratic = 1;
  for (const char* name : {"p=2^31-1,m=2,w=-1", "qm31"})
    CHECK(Field(name, quadratic).name() == "p=2^31-1,m=2,w=-1, u^2 = x + 2");
  CHECK(Field("GF(7)", quadratic).name() == "p=7, u^2 = 3");
  CHECK(Field("babybear^4", quadratic).name() == "p=2013265921,m=4,w=11, u^2 = x");
}

TEST_CASE("a bad order, modulus or step is refused with its cause") {
  for (const auto& [name, fault] : std::vector<std::pair<std::string, std::string>>{
           {"GF(15)", "2: no field has that order, since 15 is no power of a prime"},
           {"GF(6^2)", "2: no field has that order, since 6 is"},
           {"GF(225)", "2: no field has that order, since 15 is"},
           {"GF(18446744073709551629)", "2: the order is not p^m for a prime p below 2^64"},
           {"GF(" + std::string(5000, '7') + ")", "2: the order is not p^m"},
           {"GF(2^3-8)", "2: the order is not p^m"},
           {"GF(3^65)", "3: the degree m must be from 1 to 64"},
           {"GF(3^0)", "3: the degree m"},
           {"GF(9^33)", "3: the degree m"},
           {"GF(3^5, 'a')", "2: an order takes no more arguments"},
           {"GF(7", "2: expected ')'"},
           {"p=9", "1: p = 9 is composite"},
           {"p=7, x^3 + x + 2", "4: the modulus is reducible: it has a factor of degree 1"},
           {"p=3, x^4 + x^3 + x + 2", "4: the modulus is reducible: it has a factor of degree 2"},
           {"p=7, x^2 - 2", "4: the binomial x^m - w is reducible"},
           {"p=7, x^2", "4: the binomial is reducible"},
           {"p=7, 2x^2 + 1", "1: the modulus is not monic: its leading coefficient is 2"},
           {"p=7, x^65 + x + 1", "3: the degree m"},
           {"p=7, x^2 + 7", "2: expected a coefficient below 7"},
           {"p=7, 3", "2: expected 'm=', 'w=' or a modulus"},
           {"koalabear^5", "2: over that prime, only koalabear^4 has a name"},
           {"mersenne31^2", "2: over that prime, only cm31 and qm31 have names"},
           {"qm31^2", "2: expected the end"},
           {"GF(7), u^2 = 2", "4: u^2 - n is reducible: n is a square"},
           {"GF(7), u^2 = 0", "4: u^2 - n is reducible"},
           {"GF(7), u^2 = x", "1: in u^2 = n, the degree of n must be below 1"},
           {"GF(3^33), u^2 = 2", "3: the quadratic extension would have degree 66"}})
    CHECK(refusal_of([&text = name] { return Field(text); }).substr(0, fault.size()) == fault);
}

TEST_CASE("a bare prime is pointed to its field") {
  for (const char* name : {"2013265921", "0x78000001", "15*2^27 + 1"})
    CHECK(refusal_of([&] { return Field(name); }).ends_with("write p=2013265921"));
  CHECK(field::note_on_prime("0xFFFFFFFF00000001", false).ends_with("p=18446744069414584321"));
  CHECK(field::note_on_prime("0x11b", false).empty());
  CHECK(field::note_on_prime("2013265923", true).empty());
}

TEST_CASE("a modulus is irreducible just where FLINT finds it so") {
  std::mt19937_64 rng(1);
  for (int turn = 0; turn < (is_thinned ? 100 : 3000); ++turn) {
    const std::uint64_t p = turn % 2 == 0 ? 3 : random_oef(2, rng).base.p;
    Coefficients modulus(2 + rng() % 9);
    std::ranges::generate(modulus, [&] { return rng() % 4 == 0 ? 0 : rng() % p; });
    modulus.back() = 1;
    const field::Oef ring(field::PrimeField(p), modulus);
    CAPTURE(ring.name());
    CHECK(least_factor_degree(ring).has_value() != flint_finds_irreducible(p, modulus));
  }
}

// The rule as the manual states it, by trying every modulus.
Coefficients modulus_by_rule(std::uint64_t p, std::size_t m) {
  std::pair<std::uint64_t, Coefficients> best{UINT64_MAX, {}};
  for (std::uint64_t value = 1; value < n_pow(p, m); ++value) {
    Coefficients modulus;
    std::uint64_t sum = 0;
    for (std::uint64_t rest = value; modulus.size() < m; rest /= p) {
      sum += rest % p;
      modulus.push_back((p - rest % p) % p);
    }
    modulus.push_back(1);
    if (sum >= best.first || !flint_finds_irreducible(p, modulus)) continue;
    if (value < p) return modulus;
    best = {sum, modulus};
  }
  return best.second;
}

TEST_CASE("an order stands for the modulus that the manual's rule picks") {
  for (const std::uint64_t p : {3U, 5U, 7U, 11U, 13U, 19U}) {
    for (std::size_t m = 2; n_pow(p, m) < (is_thinned ? 3000 : 600'000); ++m) {
      CAPTURE(p, m);
      CHECK(field::default_oef(field::PrimeField(p), static_cast<int>(m)).modulus ==
            modulus_by_rule(p, m));
    }
  }
  for (int m = 2; m <= field::most_oef_degree; m += is_thinned ? 31 : 1)
    CHECK(flint_finds_irreducible(3, field::default_oef(field::PrimeField(3), m).modulus));
}

}  // namespace
}  // namespace gfjit::test
