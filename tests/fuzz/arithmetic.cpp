// Any bytes stand for a field and its options. Init must succeed, and every operation be right.
#include <array>
#include <gfjit/gfjit.hpp>

#include "field/irreducible.hpp"
#include "field/oef/odd_moduli.hpp"
#include "fuzz/field_check.hpp"
#include "fuzz/targets.hpp"
#include "profile/stored/json.hpp"
#include "support/random.hpp"

namespace gfjit::fuzz {
namespace {

constexpr std::size_t case_bytes = 16;

// From 2 up, mostly small, since init takes far longer in a large field.
int degree_from(std::string_view& input, const std::array<unsigned, 4>& spans) {
  const std::uint64_t rarity = take_number(input);
  const unsigned span = spans[rarity < 128 ? 0 : rarity < 224 ? 1 : rarity < 255 ? 2 : 3];
  return 2 + static_cast<int>(take_number(input, 2) % span);
}

// The shape of a modulus decides its reductions, and whether its mirror stands in for it.
field::Polynomial modulus_from(int degree, std::uint64_t shape, std::mt19937_64& rng) {
  if (shape % 4 == 0) return test::random_dense_modulus(rng, degree);
  std::vector<int> exponents = field::low_weight_modulus(degree).exponents();
  if (shape % 4 == 1) {
    for (int& exponent : exponents) exponent = degree - exponent;
  }
  for (int tries = 0; shape % 4 == 2 && degree <= 300 && tries < 100; ++tries) {
    std::vector<int> terms{degree, 0};
    while (terms.size() < 3 + shape / 4 % 3 * 2)
      terms.push_back(1 + static_cast<int>(rng() % static_cast<unsigned>(degree - 1)));
    field::Polynomial sparse = field::Polynomial::from_exponents(terms);
    if (field::is_irreducible(sparse)) return sparse;
  }
  return field::Polynomial::from_exponents(exponents);
}

// The first prime that will do, going down from a power of two, from just above one, or from
// anywhere. With p = 1 modulo m, some binomial is irreducible.
field::Oef extension_from(int degree, std::uint64_t shape, std::mt19937_64& rng) {
  const std::uint64_t top = UINT64_MAX >> shape % 64;
  const std::array starts{top, top, top / 2 + 100, top & rng()};
  std::uint64_t p = starts[shape / 64];
  const auto fits = [&] {
    return p > 2 && p % static_cast<unsigned>(degree) == 1 && field::is_prime(p);
  };
  while (p > 2 && !fits()) --p;
  while (!fits()) ++p;
  const field::PrimeField base(p);
  std::uint64_t w = std::array<std::uint64_t, 3>{1, p - 1, 1 + rng() % (p - 1)}[rng() % 3];
  while (field::find_binomial_fault(base, degree, w)) w = w % (p - 1) + 1;
  return {base, degree, w};
}

// Over the same prime, any irreducible: sparse with small terms, or dense.
field::Oef with_other_modulus(const field::Oef& binomial, int degree, std::mt19937_64& rng) {
  const field::PrimeField& base = binomial.base;
  if (rng() % 2 == 0) return field::default_oef(base, degree);
  const std::uint64_t rarity = 1 + rng() % 4;
  for (;;) {
    field::Coefficients modulus(static_cast<std::size_t>(degree));
    for (std::uint64_t& coefficient : modulus)
      coefficient = rng() % rarity == 0 ? rng() % base.p : 0;
    modulus.push_back(1);
    if (field::Oef ring(base, modulus); !least_factor_degree(ring)) return ring;
  }
}

gfjit_options options_from(std::string_view& input) {
  static constexpr std::array<std::uint64_t, 8> budgets{0,        4095,    4096,    16 << 10,
                                                        64 << 10, 200'000, 2 << 20, SIZE_MAX};
  static constexpr std::array<std::uint32_t, 8> caps{
      GFJIT_ISA_BEST, GFJIT_ISA_PORTABLE, GFJIT_ISA_SSE,  GFJIT_ISA_AVX2,
      GFJIT_ISA_BEST, GFJIT_ISA_AVX512,   GFJIT_ISA_NEON, GFJIT_ISA_BEST};
  constexpr std::uint32_t features =
      GFJIT_FEATURE_VPCLMULQDQ | GFJIT_FEATURE_GFNI | GFJIT_FEATURE_EOR3;
  gfjit_options options = estimated_options();
  options.budget_bytes = take_choice(input, budgets);
  options.max_isa = take_choice(input, caps);
  options.disabled_features = static_cast<std::uint32_t>(take_number(input)) & features;
  options.constant_time = take_number(input) % 2;
  options.operations = take_number(input) % 32;
  return options;
}

bool check_arithmetic(std::string_view input) {
  gfjit_options options = options_from(input);
  std::mt19937_64 rng(take_number(input, 4));
  const std::size_t count = take_number(input) % 4 == 0 ? rng() % 150 : rng() % 20;
  const std::uint64_t kind = take_number(input) % 4;
  const std::uint64_t shape = take_number(input);
  std::string name;
  if (kind == 3) {
    options.operations &= ~GFJIT_OPERATION_SOLVE;
    field::Oef oef = extension_from(degree_from(input, {5, 11, 23, 63}), shape, rng);
    if (rng() % 2 == 0) oef = with_other_modulus(oef, oef.degree - 1, rng);
    options.quadratic = oef.degree <= 16 && rng() % 4 == 0 ? 1 : 0;
    name = oef.name();
  } else {
    options.quadratic = kind == 2 ? 1 : 0;
    const int degree = degree_from(input, {70, 200, 600, kind == 2 ? 2046U : 4095U});
    name = "0x" + modulus_from(kind == 2 ? degree | 1 : degree, shape, rng).to_hex();
  }
  try {
    const Field made(name, options);
    EXPECT(made.is_constant_time() || options.constant_time == 0);
    EXPECT(options.max_isa != GFJIT_ISA_PORTABLE ||
           gfjit_isa_in_use(made.get()) == GFJIT_ISA_PORTABLE);
    const profile::Json plan = profile::Json::parse(made.dump(GFJIT_FORMAT_JSON));
    EXPECT(plan["mapped_bytes"].number(0, 1e15) <= static_cast<double>(options.budget_bytes));
    check_field(made.get(), Reference::named(name, options.quadratic != 0), count, rng);
  } catch (const std::exception& finding) {
    throw std::runtime_error(std::string(finding.what()) + "\nin " + name +
                             (options.quadratic != 0 ? " extended" : "") + ", with budget " +
                             std::to_string(options.budget_bytes) + ", max_isa " +
                             std::to_string(options.max_isa) + ", disabled_features " +
                             std::to_string(options.disabled_features) + ", constant_time " +
                             std::to_string(options.constant_time) + ", operations " +
                             std::to_string(options.operations));
  }
  return true;
}

// Changing about half the bytes spreads even a short run over all kinds of field.
std::string redrawn(std::string input, std::mt19937_64& rng) {
  input.resize(case_bytes);
  for (char& byte : input) byte = rng() % 2 == 0 ? byte : static_cast<char>(rng());
  return input;
}

}  // namespace

Target arithmetic_target() {
  // A binary field, a quadratic extension and an extension field.
  return {check_arithmetic,
          {text_of({4, 0, 0, 0, 31, 1, 0, 0, 0, 0, 0, 3, 0, 6, 0}),
           text_of({3, 0, 0, 1, 16, 2, 0, 0, 0, 1, 2, 1, 0, 65, 0}),
           text_of({4, 0, 0, 0, 16, 3, 0, 0, 0, 1, 3, 33, 0, 4, 0})},
          {},
          case_bytes,
          redrawn};
}

}  // namespace gfjit::fuzz
