// The operations on single elements, through the public API, against NTL's and by field laws.
#include <gfjit/element.hpp>

#include "runtime/handle.hpp"
#include "support/inverts.hpp"
#include "support/ntl_field.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

using field::Polynomial;

NTL::ZZ number_of(const Words& words) {
  NTL::ZZ number;
  for (std::size_t i = words.size(); i-- > 0;)
    number = (number << 64) + NTL::conv<NTL::ZZ>(words[i]);
  return number;
}

void check_roots(const NtlField& ntl, const Element& a) {
  const Words c = words_of(a);
  REQUIRE(a.trace() == ntl.trace(c));
  const bool is_odd = ntl.shape.degree() % 2 == 1;
  if (is_odd) REQUIRE(words_of(a.half_trace()) == ntl.half_trace(c));
  Words root = c;
  const gfjit_status status = gfjit_solve_quadratic(a.field().get(), root.data(), root.data());
  REQUIRE(status == (ntl.trace(c) == 0 ? GFJIT_OK : GFJIT_ERROR_NO_ROOT));
  if (status != GFJIT_OK) {
    REQUIRE(root == c);
    return;
  }
  // Either rule leaves one root, so it is the same on every plan.
  REQUIRE(ntl.add(ntl.multiply(root, root), root) == c);
  REQUIRE((is_odd ? root == ntl.half_trace(c) : root[0] % 2 == 0));
}

void check_operations(const Polynomial& modulus, const gfjit_options& options,
                      std::mt19937_64& rng) {
  INFO(modulus.to_string().substr(0, 60));
  CAPTURE(options.max_isa, options.disabled_features, options.budget_bytes, options.constant_time,
          options.operations, options.quadratic);
  const Field field("0x" + modulus.to_hex(), options);
  const NtlField ntl(modulus, options.quadratic != 0);
  REQUIRE(plan_of(field)["mapped_bytes"] <= options.budget_bytes);
  REQUIRE((field.is_constant_time() || options.constant_time == 0));
  const auto degree = static_cast<long>(field.degree());
  const bool is_large = degree > 600;
  for (const Words& x : ntl.samples(rng, is_large ? 1 : 3)) {
    const Words y = ntl.random(rng);
    const Element a = Element::from_words(field, x.data());
    const Element b = Element::from_words(field, y.data());
    REQUIRE(words_of(a + b) == ntl.add(x, y));
    REQUIRE(words_of(a * b) == ntl.multiply(x, y));
    REQUIRE(words_of(b * a) == ntl.multiply(x, y));
    REQUIRE(words_of(a.square()) == ntl.multiply(x, x));
    REQUIRE(words_of(a.inverse()) == ntl.invert(x));
    REQUIRE(ntl.multiply(words_of(a.sqrt()), words_of(a.sqrt())) == x);
    Words quotient = x;
    gfjit_divide(field.get(), quotient.data(), y.data(), quotient.data());
    REQUIRE(quotient == ntl.multiply(y, ntl.invert(x)));
    if (field.words() == 1) {
      REQUIRE(Words{field.multiply_u64_fn()(x[0], y[0])} == ntl.multiply(x, y));
      REQUIRE(Words{field.invert_u64_fn()(x[0])} == ntl.invert(x));
    }
    if (!is_large || x[0] > 1) check_roots(ntl, a);
  }

  const Words x = ntl.random(rng);
  const Element a = Element::from_words(field, x.data());
  check_roots(ntl, a.square() + a);
  const long k = static_cast<long>(rng() % static_cast<std::uint64_t>(6 * degree)) - 3 * degree;
  for (const long count : {k, -2L})
    REQUIRE(words_of(a.frobenius(count)) == ntl.frobenius(x, count));
  Words exponent(rng() % (is_large ? 3 : 2 * field.words() + 2));
  std::ranges::generate(exponent, std::ref(rng));
  REQUIRE(words_of(a.power(exponent.data(), exponent.size())) == ntl.power(x, number_of(exponent)));
}

// The kinds of plan take turns, on a sparse and a dense modulus, on every target.
void check_at_degree(int degree) {
  std::mt19937_64 rng(static_cast<std::uint64_t>(degree));
  for (const Polynomial& modulus :
       {field::low_weight_modulus(degree), random_dense_modulus(rng, degree)}) {
    for (gfjit_options options : on_every_target(estimating())) {
      options.budget_bytes = std::array{0U, 8U << 10, 128U << 10, 2U << 20}[rng() % 4];
      options.constant_time = rng() % 3 == 0 ? 1 : 0;
      options.operations = rng() % 3 == 0 ? 0 : static_cast<std::uint32_t>(rng() % 32);
      options.quadratic = degree % 2 == 1 && degree < 2048 && rng() % 2 == 0 ? 1 : 0;
      if (is_thinned_out(rng, 25) || (degree > 1100 && rng() % 2 == 0)) continue;
      check_operations(modulus, options, rng);
    }
  }
}

TEST_CASE("every operation equals NTL's for degrees 2 to 70") {
  for (int degree = 2; degree <= 70; ++degree) check_at_degree(degree);
}

TEST_CASE("every operation equals NTL's for a sample of degrees to 4096") {
  for (const int degree : {96,  127, 128, 129, 163, 192, 193,  233,  254,  255,
                           256, 257, 283, 321, 409, 571, 1023, 1025, 2047, 4096})
    check_at_degree(degree);
}

TEST_CASE("operations that are timed, in a mirror field or an extension, equal NTL's") {
  std::mt19937_64 rng(1);
  for (const char* name : {"aes", "polyval", "127,63", "127,126", "163,160,157,156"}) {
    const Polynomial modulus = field::parse_modulus(name);
    for (gfjit_options options : on_every_target(GFJIT_OPTIONS_INIT)) {
      options.operations = every_operation;
      options.quadratic = static_cast<std::uint32_t>(modulus.degree() % 2);
      options.constant_time = rng() % 2 == 0 ? 1 : 0;
      if (options.max_isa != isas.back() || options.disabled_features != 0)
        options.effort = GFJIT_EFFORT_ESTIMATE;
      if (!is_thinned_out(rng, 8)) check_operations(modulus, options, rng);
    }
  }
}

TEST_CASE("the field laws hold for seeded random elements") {
  std::mt19937_64 rng(2);
  for (const auto& [name, is_quadratic] : {std::pair("3", false),
                                           {"3", true},
                                           {"64", false},
                                           {"127,63", true},
                                           {"B-283", false},
                                           {"640", false}}) {
    INFO(name);
    gfjit_options options = estimating();
    options.quadratic = is_quadratic ? 1 : 0;
    const Field field(name, options);
    const NtlField source(field::parse_modulus(name), is_quadratic);
    const auto draw = [&] { return Element::from_words(field, source.random(rng).data()); };
    for (int i = 0; i < 30; ++i) {
      const Element a = draw();
      const Element b = draw();
      const Element c = draw();
      const auto j = static_cast<std::int32_t>(rng());
      const auto k = static_cast<std::int32_t>(rng());
      REQUIRE((a * b) * c == a * (b * c));
      REQUIRE(a * (b + c) == a * b + a * c);
      REQUIRE((b.is_zero() || a / b * b == a));
      REQUIRE((a * b).sqrt() == a.sqrt() * b.sqrt());
      REQUIRE(a.frobenius(j).frobenius(k) == a.frobenius(std::int64_t{j} + k));
      REQUIRE((a + b).trace() == (a.trace() ^ b.trace()));
      REQUIRE((a.is_zero() || a.power(j) * a.power(k) == a.power(std::int64_t{j} + k)));
    }
  }
}

TEST_CASE("powers of zero, and exponents that are multiples of the group's order, are right") {
  for (const std::uint32_t constant_time : {0U, 1U}) {
    gfjit_options options = estimating();
    options.constant_time = constant_time;
    for (const char* name : {"2", "aes", "64", "ghash"}) {
      const Field field(name, options);
      const Element zero(field);
      const Element one(field, 1);
      const Words ones(6, ~std::uint64_t{0});  // 2^m - 1 divides it
      CHECK(zero.power(0) == one);
      CHECK(zero.power(nullptr, 0) == one);
      CHECK(zero.power(Words(5).data(), 5) == one);
      CHECK(zero.power(ones.data(), ones.size()) == zero);
      CHECK(Element(field, 2).power(ones.data(), ones.size()) == one);
      CHECK(Element(field, 2).frobenius(INT64_MIN) == Element(field, 2));
    }
  }
}

TEST_CASE("naming an operation buys it tables from the one budget, and else it has none") {
  const auto tables_of = [](const Field& field, const std::string& name) {
    std::size_t bytes = 0;
    for (const auto& operation :
         plan_of(field).at("operations").get<std::vector<nlohmann::json>>()) {
      if (operation["name"].get<std::string>().starts_with(name))
        bytes += operation["table_bytes"].get<std::size_t>();
    }
    return bytes;
  };
  for (const char* name : {"B-233", "ghash", "1279"}) {
    for (gfjit_options options : on_every_target(estimating(256 << 10))) {
      CAPTURE(name, options.max_isa);
      CHECK(tables_of(Field(name, options), "") == 0);
      options.operations = GFJIT_OPERATION_SOLVE | GFJIT_OPERATION_FROBENIUS;
      const Field field(name, options);
      CHECK(tables_of(field, "quadratic root") > 0);
      CHECK(tables_of(field, "Frobenius") > 0);
      CHECK(tables_of(field, "square root") == 0);
      CHECK((tables_of(field, "") < plan_of(field)["table_bytes"]) ==
            !plan_of(field)["tables"].empty());
      CHECK(plan_of(field)["mapped_bytes"] <= options.budget_bytes);
      CHECK(contains(field.dump(), "operation      quadratic root: "));
    }
  }
}

TEST_CASE("what a field lacks is null, or an error that names the cause") {
  gfjit_options options = estimating();
  const Field even("ghash", options);
  CHECK(even.half_trace_fn() == nullptr);
  CHECK(even.multiply_u64_fn() == nullptr);
  CHECK(even.invert_u64_fn() == nullptr);
  CHECK(gfjit_multiply_fn(nullptr) == nullptr);
  CHECK(gfjit_half_trace_fn(nullptr) == nullptr);
  CHECK(contains(refusal(GFJIT_ERROR_ARGUMENT, [&] { return Element(even).half_trace(); }),
                 "even degree"));

  const Field small("5", options);
  std::uint64_t word = 32;
  CHECK(gfjit_solve_quadratic(small.get(), &word, &word) == GFJIT_ERROR_ARGUMENT);
  CHECK(contains(gfjit_error_message(), "'c' is not reduced"));
  CHECK(gfjit_solve_quadratic(small.get(), nullptr, &word) == GFJIT_ERROR_ARGUMENT);
  CHECK(contains(gfjit_error_message(), "'out' is null"));

  options.quadratic = 1;
  CHECK(
      contains(refusal(GFJIT_ERROR_REDUCIBLE, [&] { return Field("64", options); }), "odd degree"));
  CHECK(
      contains(refusal(GFJIT_ERROR_DEGREE, [&] { return Field("2049", options); }), "above 4096"));
  options.operations = 32;
  CHECK(contains(refusal(GFJIT_ERROR_ARGUMENT, [&] { return Field("5", options); }),
                 "options.operations"));
}

TEST_CASE("the extension of GF(2^127) is GF(2^254), and inverts under blinding too") {
  gfjit_options options = estimating();
  options.quadratic = 1;
  const Field field("127,63", options);
  CHECK(field.degree() == 254);
  CHECK(field.words() == 4);
  const Element u = Element::from_words(field, Words{0, 0, 1, 0}.data());
  CHECK((u * u + u + Element(field, 1)).is_zero());
  Words inverse(4);
  field.invert_blinded(inverse.data(), u.data());
  CHECK(inverse == Words{1, 0, 1, 0});
}

}  // namespace
}  // namespace gfjit::test
