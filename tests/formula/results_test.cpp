// Formulas against NTL and FLINT, through the public API.
#include <numeric>

#include "field/names/modulus.hpp"
#include "field/oef/oef_name.hpp"
#include "formula/checks.hpp"
#include "formula/random_formula.hpp"
#include "oef/fields.hpp"
#include "support/random.hpp"

namespace gfjit::test {
namespace {

void check_random_formulas(const ReferenceField& reference, int formulas, unsigned thinning,
                           std::mt19937_64& rng, const FormulaSize& size = {}) {
  std::vector<Script> scripts;
  while (std::ssize(scripts) < formulas) scripts.push_back(random_formula(reference, rng, size));
  check_scripts(reference, scripts, varied_targets(rng, thinning), rng);
}

TEST_CASE("random formulas equal NTL's in every field of up to 16 bits") {
  std::mt19937_64 rng(1);
  for (int degree = 2; degree <= 16; ++degree) {
    check_random_formulas(ReferenceField(field::low_weight_modulus(degree)), 4, 18, rng);
    check_random_formulas(ReferenceField(random_dense_modulus(rng, degree)), 4, 18, rng);
  }
}

TEST_CASE("random formulas equal NTL's in fields of a few words") {
  std::mt19937_64 rng(2);
  for (const int degree : {17, 24, 31, 32, 33, 63, 64, 65, 127, 128, 129, 163, 192, 256, 283}) {
    check_random_formulas(ReferenceField(field::low_weight_modulus(degree)), 4, 24, rng);
    check_random_formulas(ReferenceField(random_dense_modulus(rng, degree)), 2, 24, rng);
  }
  // These two are worked in their mirrors.
  for (const char* name : {"polyval", "127,126"})
    check_random_formulas(ReferenceField(field::parse_modulus(name)), 4, 6, rng);
}

TEST_CASE("random formulas equal NTL's in large fields") {
  std::mt19937_64 rng(3);
  for (const int degree : {409, 571, 1024})
    check_random_formulas(ReferenceField(field::low_weight_modulus(degree)), 2, 12, rng, {4, 3, 1});
  check_random_formulas(ReferenceField(random_dense_modulus(rng, 521)), 2, 12, rng, {4, 3, 1});
  check_random_formulas(ReferenceField(field::low_weight_modulus(4096)), 2, 12, rng, {3, 2, 0});
}

TEST_CASE("random formulas equal NTL's in quadratic extensions") {
  std::mt19937_64 rng(4);
  for (const int degree : {3, 7, 13, 31, 63, 65, 127, 233}) {
    check_random_formulas(ReferenceField(field::low_weight_modulus(degree), true), 3, 12, rng);
    check_random_formulas(ReferenceField(random_dense_modulus(rng, degree), true), 1, 12, rng);
  }
}

TEST_CASE("random formulas equal FLINT's over odd primes") {
  std::mt19937_64 rng(5);
  check_random_formulas(ReferenceField(3, 2, 2), 8, 4, rng);
  check_random_formulas(ReferenceField(0xfffffffb, 2, 2), 6, 4, rng);
  check_random_formulas(ReferenceField(UINT64_MAX - 58, 2, 2), 6, 4, rng);
  for (const int degree : {2, 3, 3, 4, 4, 5, 6, 7, 8, 12, 17, 64}) {
    const field::Oef oef = random_oef(degree, rng);
    check_random_formulas(ReferenceField(oef.base.p, degree, oef.binomial_w()), degree > 8 ? 1 : 4,
                          10, rng, {.long_powers = degree > 8 ? 0U : 2U});
  }
}

TEST_CASE("random formulas equal FLINT's in prime fields, modulo any polynomial, and in towers") {
  std::mt19937_64 rng(15);
  for (const char* name :
       {"GF(3)", "babybear", "mersenne31", "p=2^32-5", "p=2^32+15", "goldilocks", "p=2^64-59",
        "GF(3^5)", "koalabear, x^5 + x^2 - 1", "goldilocks, x^3 - x - 1", "qm31"})
    check_random_formulas(ReferenceField(field::parse_odd_field(name)), 3, 10, rng);
  for (int turn = 0; const int degree : {1, 1, 2, 2, 3, 3, 4, 6, 12}) {
    const field::OddField odd = random_odd_field(degree, turn++ % 2 != 0, rng);
    check_random_formulas(ReferenceField(odd), degree > 4 ? 1 : 3, 10, rng,
                          {.long_powers = degree > 4 ? 0U : 2U});
  }
}

TEST_CASE("formulas with more values than registers equal the reference") {
  std::mt19937_64 rng(6);
  for_each_kind_of_field([&](const ReferenceField& reference) {
    Script script(reference);
    std::vector<Expression> values;
    for (int i = 0; i < 20; ++i) {
      const std::string number = std::to_string(i);
      const Expression term = script.in("a" + number) * script.uniform("r" + number);
      values.push_back(script.let("t" + number, i == 0 ? term : term + raised(values.back(), 2)));
      values.push_back(script.let("u" + number, values.back() * values.front()));
    }
    Expression last = values.back();
    for (; !values.empty(); values.pop_back()) {
      const std::string number = std::to_string(values.size());
      last = script.out("y" + number, last * last + values.back());
      if (values.size() % 2 == 0) script.sum("s" + number, last * values.back());
    }
    std::vector<gfjit_options> targets = varied_targets(rng, 12);
    std::erase_if(targets, [&](const gfjit_options&) { return rng() % 2 == 0; });
    check_scripts(reference, {script}, targets, rng);
  });
}

// Those that a compiler is likely to treat specially, and that chance would seldom draw.
std::vector<Script> common_shapes(const ReferenceField& reference, std::mt19937_64& rng) {
  Script blank(reference);
  const Expression a = blank.in("a");
  const Expression b = blank.in("b");
  const Expression r = blank.uniform("r");
  const Expression zero = blank.constant(0);
  const Expression one = blank.constant(1);
  const Expression c = blank.constant(reference.random(rng));
  std::vector<Script> all;
  for (const Expression& value : {a * b, a * r + b, c * a + b, a / b})
    all.emplace_back(blank).out("y", value);
  all.emplace_back(blank).sum("s", a * b);

  Script& fold = all.emplace_back(blank);
  const Expression folded = fold.out("y", a + r * (b - a));
  fold.sum("s", folded * folded + a * b);

  // A row of zeros adds to these, so the lanes past the end must not.
  Script& padded = all.emplace_back(blank);
  for (int i = 0; const Expression& term : {one, r, a + c, raised(a, 0), one / (a * b + one)})
    padded.sum("s" + std::to_string(i++), term);

  Script& trivial = all.emplace_back(blank);
  for (int i = 0;
       const Expression& value :
       {b, a, a, r, zero, c, joined(a, '-', a), joined(a, '/', a), a * b / b, a / zero,
        raised(zero, 0), raised(a, reference.size() - 1), raised(a, 1 - reference.size())})
    trivial.out("y" + std::to_string(i++), value);
  return all;
}

TEST_CASE("common and trivial formulas equal the reference") {
  std::mt19937_64 rng(7);
  for_each_kind_of_field([&](const ReferenceField& reference) {
    const std::vector<Script> scripts = common_shapes(reference, rng);
    check_scripts(reference, scripts, varied_targets(rng, 12), rng);
  });
}

TEST_CASE("divisions in arrays of several blocks equal the reference, whatever is zero") {
  std::mt19937_64 rng(8);
  for_each_kind_of_field([&](const ReferenceField& reference) {
    Script nested(reference);
    const Expression a = nested.in("a");
    const Expression b = nested.in("b");
    const Expression r = nested.uniform("r");
    Script plain = nested;
    plain.out("y", plain.constant(1) / a);
    const Expression inner = nested.out("y", (a + r) / (a - b));
    nested.out("z", b / (inner + a / b) + raised(a, -3) / r);
    nested.sum("s", r / (inner + nested.constant(1)));
    const std::size_t count = (reference.words == 1 ? 8200 : 2100) + rng() % 100;
    check_scripts(reference, {plain, nested}, varied_targets(rng, 12), rng, {count});
  });
}

TEST_CASE("linear formulas equal FLINT's, whether or not they treat both parts alike") {
  std::mt19937_64 rng(12);
  for (const char* name : {"qm31", "GF(7), u^2 = 3", "goldilocks, u^2 = 7"}) {
    const ReferenceField reference(field::parse_odd_field(name, false));
    Script alike(reference);
    const Expression a = alike.in("a");
    const Expression b = alike.in("b");
    const Expression scaled = a * alike.uniform("c", true) - b * alike.constant(3);
    Script crossed = alike;
    Script conjugated = alike;
    Words u(reference.words);
    u[reference.words / 2] = 1;
    alike.out("y", scaled);
    crossed.out("y", scaled * crossed.constant(u));
    conjugated.out("y", frob(scaled, static_cast<int>(reference.words / 2)) + b);
    check_scripts(reference, {alike, crossed, conjugated}, varied_targets(rng, 4), rng);
  }
}

TEST_CASE("long sums of the greatest products do not overflow their lanes") {
  std::mt19937_64 rng(11);
  for (const char* name : {"GF(3^2)", "mersenne31", "babybear^4", "qm31", "GF((2^31-1)^16)",
                           "GF((2^32-5)^3)", "p=2^32+15", "GF((2^52-47)^2)", "GF((2^64-59)^5)"}) {
    const ReferenceField reference(field::parse_odd_field(name, false));
    Script script(reference);
    const Expression a = script.in("a");
    const Expression b = script.in("b");
    script.sum("s", a * b + a * a + b);
    script.sum("t", a - a * b);
    const Answers answers = script.answers(500, rng);
    const Words greatest(reference.words, reference.p - 1);
    const auto has_greatest = [&](std::size_t row) {
      return std::ranges::all_of(answers.inputs, [&](const Column& column) {
        return std::equal(greatest.begin(), greatest.end(), &column.values[row * column.digits]);
      });
    };
    std::size_t row = 0;
    while (!has_greatest(row)) REQUIRE(++row < 500);
    CallChecker checker(answers, rng);
    for (const gfjit_options& options : varied_targets(rng, 4)) {
      INFO(describe(reference, options));
      const Handle field = field_for(reference, options);
      for (const std::uint32_t bits : reference.widths()) {
        const FormulaHandle formula(field, script.text(), bits);
        CHECK(checker.fault_of(formula.kernel(), bits, std::vector(9001, row), {}).empty());
      }
    }
  }
}

TEST_CASE("arrays of every short length equal the reference, with two outputs swapped in place") {
  std::mt19937_64 rng(9);
  for_each_kind_of_field([&](const ReferenceField& reference) {
    Script script(reference);
    const Expression a = script.in("a");
    const Expression b = script.in("b");
    script.out("y", b);
    script.out("z", a);
    script.sum("s", a * b + script.constant(1));
    const Answers answers = script.answers(17, rng);
    CallChecker checker(answers, rng);
    for (const gfjit_options& options : varied_targets(rng, 12)) {
      const Handle field = field_for(reference, options);
      for (const std::uint32_t bits : reference.widths()) {
        INFO(describe(reference, options) << ", " << bits << " bits");
        const FormulaHandle formula(field, script.text(), bits);
        for (std::size_t count = 0; count <= 8 + 2048 / bits; ++count) {
          CAPTURE(count);
          REQUIRE(checker.fault_of(formula.kernel(), bits, answers.any_rows(count, rng),
                                   {{0, 0}, {1, 1}}) == no_fault);
        }
      }
    }
  });
}

NTL::GF2X small_polynomial(std::uint64_t bits) { return to_ntl(field::Polynomial({&bits, 1})); }
std::uint64_t bits_of(const NTL::GF2X& a) { return from_ntl(a).to_words(1)[0]; }

Answers every_inverse(const field::Polynomial& modulus) {
  const NTL::GF2X f = to_ntl(modulus);
  Answers all{2, std::size_t{1} << modulus.degree(), {{"a"}}, {{"y", GFJIT_OPERAND_OUT}}};
  for (std::uint64_t a = 0; a < all.rows; ++a) {
    all.inputs[0].values.push_back(a);
    all.outputs[0].values.push_back(a == 0 ? 0 : bits_of(NTL::InvMod(small_polynomial(a), f)));
  }
  return all;
}

Answers every_product(const field::Polynomial& modulus) {
  const NTL::GF2XModulus f(to_ntl(modulus));
  const std::uint64_t size = std::uint64_t{1} << modulus.degree();
  Answers all{2, size * size, {{"a"}, {"b"}}, {{"y", GFJIT_OPERAND_OUT}}};
  for (std::uint64_t pair = 0; pair < all.rows; ++pair) {
    const std::uint64_t a = all.inputs[0].values.emplace_back(pair % size);
    const std::uint64_t b = all.inputs[1].values.emplace_back(pair / size);
    all.outputs[0].values.push_back(
        bits_of(NTL::MulMod(small_polynomial(a), small_polynomial(b), f)));
  }
  return all;
}

void check_every_row(const field::Polynomial& modulus, const char* text,
                     Answers (*tabulate)(const field::Polynomial&), std::mt19937_64& rng) {
  if (is_thinned_out(rng, 10)) return;
  const ReferenceField reference(modulus);
  const Answers answers = tabulate(modulus);
  std::vector<std::size_t> rows(answers.rows);
  std::iota(rows.begin(), rows.end(), 0);
  CallChecker checker(answers, rng);
  for (const gfjit_options& options : varied_targets(rng, 3)) {
    const Handle field = field_for(reference, options);
    for (const std::uint32_t bits : reference.widths()) {
      if (bits > 16) break;
      INFO(describe(reference, options) << ", " << bits << " bits");
      CHECK(checker.fault_of(FormulaHandle(field, text, bits).kernel(), bits, rows) == no_fault);
    }
  }
}

std::vector<field::Polynomial> several_moduli(int degree, std::mt19937_64& rng) {
  std::vector all{field::low_weight_modulus(degree), random_dense_modulus(rng, degree)};
  if (degree == 8) all.push_back(field::parse_modulus("0x11d"));
  if (degree == 16) all.push_back(field::parse_modulus("0x1100b"));
  return all;
}

TEST_CASE("every inverse of up to 16 bits equals NTL's") {
  std::mt19937_64 rng(10);
  for (int degree = 2; degree <= 16; ++degree) {
    for (const field::Polynomial& modulus : several_moduli(degree, rng))
      check_every_row(modulus, "in a; out y; y = 1/a", every_inverse, rng);
  }
}

TEST_CASE("every product of up to 8 bits equals NTL's") {
  std::mt19937_64 rng(11);
  for (int degree = 2; degree <= 8; ++degree) {
    for (const field::Polynomial& modulus : several_moduli(degree, rng))
      check_every_row(modulus, "in a, b; out y; y = a*b", every_product, rng);
  }
}

}  // namespace
}  // namespace gfjit::test
