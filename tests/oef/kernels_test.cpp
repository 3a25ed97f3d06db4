// Each way to multiply and invert, on each target, against FLINT.
#include "jit/module.hpp"
#include "oef/fields.hpp"
#include "runtime/oef/oef_formulas.hpp"
#include "search/search.hpp"

namespace gfjit::test {
namespace {

// On x86, word arithmetic differs only with and without BMI.
std::vector<jit::Target> word_targets() {
  std::vector<jit::Target> targets{{jit::Isa::portable}};
  for (const jit::Isa isa : {jit::Isa::sse, jit::Isa::avx2, jit::Isa::neon}) {
    if (jit::choose_target({isa}).target.isa == isa) targets.push_back({isa});
  }
  return targets;
}

std::vector<profile::OefDescent> random_descents(int degree, std::mt19937_64& rng) {
  std::vector<profile::OefDescent> descents;
  while (degree > 1) {
    const int index = 2 + static_cast<int>(rng() % static_cast<std::uint64_t>(degree - 1));
    if (degree % index != 0) continue;
    descents.push_back({index, search::quick_plan(index, {10, 1, {1, 1, 1, 1}}).steps});
    degree /= index;
  }
  return descents;
}

void check_random_kernels(const field::OddField& odd, const jit::Target& target,
                          std::mt19937_64& rng) {
  const field::Oef& oef = odd.oef;
  const runtime::MaybeStep step = odd.step();
  const jit::OefVariant variant{rng() % 3 != 0, rng() % 2 == 0,
                                rng() % 2 == 0 ? 0 : 1 + static_cast<int>(rng() % 4)};
  const auto inverse = static_cast<field::InverseMethod>(rng() % (oef.base.bits <= 17 ? 3 : 2));
  const jit::OefBackend backend(oef, target, variant, inverse);
  std::vector<std::byte> table(backend.table_bytes(field::Formula()));
  field::TableSpace space(table);
  INFO(odd.name() << " on " << jit::name_of(target.isa) << ", " << variant.describe(oef)
                  << ", inverse " << static_cast<int>(inverse));
  jit::Module code;
  const jit::Kernel& multiply =
      code.add(backend, runtime::binary_formula(field::Formula::Kind::multiply, step));
  const jit::Kernel& square = code.add(backend, runtime::square_formula(step));
  const jit::Kernel& invert = code.add(
      backend, runtime::tower_inversion(oef.degree, random_descents(oef.degree, rng), step), space);
  code.seal();

  const FlintField flint(oef.base.p, oef.modulus, odd.n);
  const auto in_place = [](const jit::Kernel& kernel, Coefficients a, const Coefficients& b) {
    kernel(a.data(), a.data(), b.data());
    return a;
  };
  int wrong = 0;
  for (int i = 0; i < (oef.degree > 16 ? 4 : 16); ++i) {
    const Coefficients a = awkward_element(odd, i, rng);
    const Coefficients b = awkward_element(odd, i / 2, rng);
    wrong += in_place(multiply, a, b) != flint(fq_nmod_mul, a, b);
    wrong += in_place(square, a, a) != flint(fq_nmod_sqr, a);
    wrong += in_place(invert, a, a) != flint_inverse(flint, a);
    // An unreduced element must only not hang, or leave the table.
    Coefficients unreduced(odd.words());
    std::ranges::generate(unreduced, [&] { return i == 0 ? oef.base.p : rng(); });
    in_place(invert, unreduced, a);
  }
  CHECK(wrong == 0);
}

TEST_CASE("every kind of kernel agrees with FLINT, in random fields of every degree") {
  std::mt19937_64 rng(1);
  for (int degree = 2; degree <= field::most_oef_degree; ++degree) {
    for (const jit::Target& target : word_targets()) {
      for (int round = 0; round < (degree <= 6 ? 150 : degree <= 16 ? 20 : 2); ++round) {
        if (!is_thinned_out(rng, 25)) check_random_kernels({random_oef(degree, rng)}, target, rng);
      }
    }
  }
}

TEST_CASE("they do in prime fields, modulo any polynomial, and with a quadratic step") {
  std::mt19937_64 rng(3);
  for (const int degree : {1, 2, 3, 4, 5, 6, 7, 8, 11, 12, 17, 24}) {
    for (const jit::Target& target : word_targets()) {
      for (int round = 0; round < (degree <= 6 ? 60 : degree <= 12 ? 9 : 3); ++round) {
        if (!is_thinned_out(rng, 25))
          check_random_kernels(random_odd_field(degree, round % 3 == 2, rng), target, rng);
      }
    }
  }
}

// Powers of two and their neighbours take the most and the fewest of Euclid's steps and shifts.
TEST_CASE("the inverse in GF(p) is right at the ends of its ranges, and for all of small fields") {
  std::mt19937_64 rng(2);
  field::Formula formula;
  formula.invert_residue(field::Formula::input);
  for (int bits = 2; bits <= 64; ++bits) {
    const std::uint64_t top = ~std::uint64_t{0} >> (64 - bits);
    for (const std::uint64_t p :
         {oef_below(top, 2, 0, rng).base.p, std::uint64_t{n_nextprime(top / 2 + 1, 1)}}) {
      std::vector<std::uint64_t> residues;
      for (std::uint64_t a = 1; a < std::min<std::uint64_t>(p, is_thinned ? 20 : 1024); ++a)
        residues.insert(residues.end(), {a, p - a});
      for (int shift = 0; shift < 3 * 64; ++shift) {
        const std::uint64_t near =
            (std::uint64_t{1} << shift / 3) + static_cast<std::uint64_t>(shift % 3) - 1;
        if (near % p != 0)
          residues.insert(residues.end(), {near % p, p - near % p, n_invmod(near % p, p)});
      }
      for (const jit::Target& target : word_targets()) {
        jit::Module code;
        const auto inverse_by = [&](field::InverseMethod method) {
          return &code.add(jit::OefBackend({field::PrimeField(p), 2, 1}, target, {}, method),
                           formula);
        };
        const std::array kernels{inverse_by(field::InverseMethod::fixed_euclid),
                                 inverse_by(field::InverseMethod::euclid)};
        code.seal();
        CAPTURE(p, target.isa);
        CHECK(std::ranges::all_of(residues, [&](std::uint64_t a) {
          return std::ranges::all_of(kernels, [&](const jit::Kernel* invert) {
            std::array<std::uint64_t, 2> x{a};
            (*invert)(x.data(), x.data());
            return x[0] == n_invmod(a, p);
          });
        }));
      }
    }
  }
}

TEST_CASE("Karatsuba's forms for degrees 2 and 5 take the paper's 6 and 18 products") {
  for (const auto& [degree, products] : {std::pair(3, 6), {6, 18}}) {
    const auto products_with = [&, m = degree](int karatsuba_above) {
      // With p = 2^13 - 1 and w = 2, no other product is a single word. The binomial need not be
      // irreducible.
      const jit::OefBackend backend({field::PrimeField(8191), m, 2}, {jit::Isa::avx2},
                                    {true, false, karatsuba_above});
      const std::string listing =
          jit::Module()
              .add(backend, runtime::binary_formula(field::Formula::Kind::multiply))
              .listing();
      int count = 0;
      for (std::size_t at = 0; (at = listing.find("imul", at)) != std::string::npos; ++at) ++count;
      return count;
    };
    CHECK(products_with(0) == degree * degree);
    CHECK(products_with(1) == products);
  }
}

}  // namespace
}  // namespace gfjit::test
