// The public calls on fields of odd order.
#include <pthread.h>

#include <fstream>
#include <utility>

#include "field/oef/oef_name.hpp"
#include "oef/fields.hpp"
#include "profile/stored/document.hpp"
#include "support/folder.hpp"

namespace gfjit::test {
namespace {

constexpr const char* papers_field = "p=2^31-1,m=6,w=7";

Coefficients flint_power(const FlintField& flint, const Coefficients& a,
                         const Coefficients& exponent) {
  fmpz e = 0;
  fmpz_set_ui_array(&e, exponent.data(), std::ssize(exponent));
  Coefficients power =
      flint([&](auto* out, auto* base, auto* context) { fq_nmod_pow(out, base, &e, context); }, a);
  fmpz_clear(&e);
  return power;
}

template <class Digit>
void check_oef_arrays(const Field& field, const field::OddField& odd, std::size_t count,
                      std::mt19937_64& rng) {
  std::array<std::vector<Digit>, 3> digits;
  digits.fill(std::vector<Digit>(count * odd.words()));
  const Span a(field, digits[0]);
  const Span b(field, digits[1]);
  const Span out(field, digits[2]);
  const auto random = [&](int number) {
    return Element::from_words(field, awkward_element(odd, number, rng).data());
  };
  const Element c = random(2);
  Element dot(field);
  for (std::size_t i = 0; i < count; ++i) {
    a.set(i, i % 7 == 3 ? Element(field) : random(static_cast<int>(i)));
    b.set(i, random(2));
    dot += a.get(i) * b.get(i);
  }
  const auto holds = [&](auto expected) {
    for (std::size_t i = 0; i < count; ++i) {
      if (out.get(i) != expected(a.get(i), b.get(i))) return false;
    }
    return true;
  };
  CHECK(a.dot(b) == dot);
  out.multiply(a, b);
  CHECK(holds([](const Element& x, const Element& y) { return x * y; }));
  out.multiply_add(a, c, b);
  CHECK(holds([&](const Element& x, const Element& y) { return x * c + y; }));
  out.multiply(a, c);
  out.invert(out);
  CHECK(holds([&](const Element& x, const Element&) { return (x * c).inverse(); }));
  CHECK_FALSE(a.find_unreduced());
  digits[0].back() = static_cast<Digit>(odd.oef.base.p);
  CHECK(a.find_unreduced() == count - 1);
}

template <class Call>
std::uint64_t flint_residue(const FlintField& flint, Call call, const Coefficients& a) {
  fmpz number = 0;
  call(&number, FlintField::Value(flint, a).get(), flint.get());
  const std::uint64_t residue = fmpz_get_ui(&number);
  fmpz_clear(&number);
  return residue;
}

// A root is one of two, so its square and its sign fix it.
void check_root(const Element& a, const FlintField& flint) {
  const std::optional<Element> root = a.checked_sqrt();
  const std::uint64_t p = gfjit_characteristic(a.field().get());
  const std::uint64_t norm = flint_residue(flint, fq_nmod_norm, coefficients_of(a));
  REQUIRE(root.has_value() == (n_jacobi_unsigned(norm, p) >= 0));
  if (!root) return;
  const Coefficients words = coefficients_of(*root);
  CHECK(flint(fq_nmod_sqr, words) == coefficients_of(a));
  const auto first = std::ranges::find_if(words, [](std::uint64_t word) { return word != 0; });
  CHECK((first == words.end() || *first % 2 == 0));
}

void check_every_operation(const field::OddField& odd, const FlintField& flint,
                           gfjit_options options, std::mt19937_64& rng) {
  const auto degree = static_cast<long>(odd.words());
  options.constant_time = rng() % 2;
  if (degree < 9 && rng() % 3 == 0) options.effort = GFJIT_EFFORT_MEASURE;
  CAPTURE(odd.name(), options.max_isa, options.constant_time);
  const Field field(odd.name(), options);
  REQUIRE((field.characteristic() == odd.oef.base.p && field.degree() == odd.words() &&
           field.words() == odd.words() && field.name() == odd.name()));
  CHECK((field.is_constant_time() || options.constant_time == 0));
  CHECK((Element(field).inverse().is_zero() && Element(field).checked_sqrt() == Element(field)));
  for (int i = 0; i < (degree > 12 ? 1 : 4); ++i) {
    const Coefficients x = awkward_element(odd, i, rng);
    const Coefficients y = awkward_element(odd, i + 2, rng);
    const Element a = Element::from_words(field, x.data());
    const Element b = Element::from_words(field, y.data());
    CHECK(coefficients_of(a + b) == flint(fq_nmod_add, x, y));
    CHECK(coefficients_of(a - b) == flint(fq_nmod_sub, x, y));
    CHECK(coefficients_of(-a) == flint(fq_nmod_neg, x));
    CHECK(coefficients_of(a.square()) == flint(fq_nmod_sqr, x));
    CHECK(coefficients_of(a / b) == flint(fq_nmod_mul, x, flint_inverse(flint, y)));
    const Coefficients exponent{rng(), rng(), rng() % 4};
    CHECK(coefficients_of(a.power(exponent.data(), 3)) == flint_power(flint, x, exponent));
    Coefficients own_exponent = y;
    const Coefficients low(y.begin(), y.begin() + std::min(degree, 2L));
    gfjit_power(field.get(), own_exponent.data(), x.data(), own_exponent.data(), low.size());
    CHECK(own_exponent == flint_power(flint, x, low));
    const auto count = static_cast<long>(rng() % (degree > 12 ? 6 : odd.words()));
    CHECK(coefficients_of(a.frobenius(count - 2L * degree)) ==
          flint([&](auto* out, auto* of,
                    auto* context) { fq_nmod_frobenius(out, of, count, context); },
                x));
    CHECK(a.norm() == flint_residue(flint, fq_nmod_norm, x));
    CHECK(b.trace_residue() == flint_residue(flint, fq_nmod_trace, y));
    for (const Element& radicand : {a, b, b.square()}) check_root(radicand, flint);
    CHECK(Element::from_decimal(field, a.to_decimal()) == a);
    const gfjit_order order = i % 2 == 0 ? GFJIT_ORDER_BIG_ENDIAN : GFJIT_ORDER_LITTLE_ENDIAN;
    const std::vector<std::uint8_t> bytes = a.to_bytes(order);
    CHECK(Element::from_bytes(field, bytes.data(), bytes.size(), order) == a);
    if (degree > 1) continue;
    CHECK(field.multiply_u64_fn()(x[0], y[0]) == flint(fq_nmod_mul, x, y)[0]);
    CHECK(field.invert_u64_fn()(y[0]) == flint_inverse(flint, y)[0]);
  }
  const std::size_t count = 1 + (rng() % 2 == 0 ? 4200 / odd.words() : rng() % 9);
  check_oef_arrays<std::uint64_t>(field, odd, count, rng);
  if (odd.oef.base.bits <= 32) check_oef_arrays<std::uint32_t>(field, odd, count, rng);
}

void check_every_operation(const field::OddField& odd, const gfjit_options& options,
                           std::mt19937_64& rng) {
  check_every_operation(odd, FlintField(odd.oef.base.p, odd.oef.modulus, odd.n), options, rng);
}

TEST_CASE("every operation agrees with FLINT, in random fields on every target") {
  std::mt19937_64 rng(1);
  for (const int degree : {2, 2, 3, 3, 4, 5, 6, 6, 9, 12, 25, 64}) {
    for (const gfjit_options& options : on_every_target(estimating())) {
      if (!is_thinned_out(rng, 8)) check_every_operation({random_oef(degree, rng)}, options, rng);
    }
  }
}

TEST_CASE("it does in prime fields, modulo any polynomial, and with a quadratic step") {
  std::mt19937_64 rng(3);
  for (const gfjit_options& options : on_every_target(estimating())) {
    for (const char* name :
         {"GF(3)", "mersenne31", "p=2^31+11", "p=2^32-5", "p=2^32+15", "goldilocks", "p=2^64-59",
          "p=3, x^5 + 2x + 1", "koalabear, x^5 + x^2 - 1", "goldilocks, x^3 - x - 1"}) {
      if (!is_thinned_out(rng, 8))
        check_every_operation(field::parse_odd_field(name), options, rng);
    }
    for (int turn = 0; const int degree : {2, 1, 4, 3, 6, 4, 15, 10}) {
      const field::OddField odd = random_odd_field(degree, turn++ % 2 != 0, rng);
      if (!is_thinned_out(rng, 8)) check_every_operation(odd, options, rng);
    }
    // i^2 = -1 and u^2 = 2 + i.
    const FlintField qm31(0x7fffffff, {1, 0, 1}, {2, 1});
    check_every_operation(field::parse_odd_field("qm31"), qm31, options, rng);
  }
}

TEST_CASE("it does at the largest degree, with a sparse modulus, a dense one, and a step") {
  std::mt19937_64 rng(4);
  const std::vector<gfjit_options> targets = on_every_target(estimating());
  const std::array<field::OddField, 4> fields{
      {{random_modulus(UINT64_MAX - 58, 64, 256, false, rng)},
       {random_modulus(3, 64, 256, false, rng)},
       field::parse_odd_field("GF((2^31-1)^64)"),
       field::parse_odd_field("GF((2^32-5)^32)", true)}};
  for (std::size_t turn = 0; const field::OddField& odd : fields) {
    if (is_thinned_out(rng, 8)) continue;
    check_every_operation(odd, targets.front(), rng);
    check_every_operation(odd, targets[1 + turn++ % (targets.size() - 1)], rng);
  }
}

TEST_CASE("every element of a small field has its root, or is refused and leaves the output") {
  for (const char* name :
       {"GF(3)", "GF(257)", "GF(3^4)", "GF(7^2)", "GF(5^3)", "GF(3^6)", "GF(9), u^2 = x + 1"}) {
    const field::OddField odd = field::parse_odd_field(name);
    const FlintField flint(odd.oef.base.p, odd.oef.modulus, odd.n);
    const Field field(name, estimating());
    Coefficients a(odd.words());
    for (std::size_t place = 0; place < a.size();) {
      check_root(Element::from_words(field, a.data()), flint);
      for (place = 0; place < a.size() && ++a[place] == odd.oef.base.p; ++place) a[place] = 0;
    }
  }
  const Field seven("GF(7)", estimating());
  std::uint64_t word = 3;
  CHECK((gfjit_sqrt(seven.get(), &word, &word) == GFJIT_ERROR_NO_ROOT && word == 3));
  word = 9;
  CHECK((gfjit_sqrt(seven.get(), &word, &word) == GFJIT_ERROR_ARGUMENT && word == 9));
  word = 2;
  CHECK((gfjit_sqrt(seven.get(), &word, &word) == GFJIT_OK && word == 4));
  CHECK(gfjit_sqrt(seven.get(), nullptr, &word) == GFJIT_ERROR_ARGUMENT);

  const Field binary("aes", estimating());
  for (std::uint64_t bits = 0; bits < 256; ++bits) {
    const Element a(binary, bits);
    CHECK((a.square().checked_sqrt() == a && std::cmp_equal(a.trace_residue(), a.trace())));
  }
  word = 256;
  CHECK(gfjit_sqrt(binary.get(), &word, &word) == GFJIT_ERROR_ARGUMENT);
}

TEST_CASE("as bytes, each coefficient is as long as p, and the constant is least significant") {
  using Bytes = std::vector<std::uint8_t>;
  const Field field("p=65537, x^3 + x + 4", estimating());
  const Element a = Element::from_decimal(field, "258,65536,3");
  CHECK(a.to_bytes(GFJIT_ORDER_LITTLE_ENDIAN) == Bytes{2, 1, 0, 0, 0, 1, 3, 0, 0});
  CHECK(a.to_bytes(GFJIT_ORDER_BIG_ENDIAN) == Bytes{0, 0, 3, 1, 0, 0, 0, 1, 2});
  const auto fault_in = [&](const Bytes& bytes) {
    return refusal_of([&] {
      return Element::from_bytes(field, bytes.data(), bytes.size(), GFJIT_ORDER_BIG_ENDIAN);
    });
  };
  CHECK(fault_in({0, 0, 3, 1, 0, 1, 0, 1, 2}).ends_with("a coefficient is not below p"));
  CHECK(fault_in({1, 2}) == "1: the size is 2, and that of an element of GF(65537^3) is 9");
}

TEST_CASE("Frobenius takes the powers of x as in the paper's Table 1") {
  const Field field(papers_field, estimating());
  const Element all = Element::from_decimal(field, "1,1,1,1,1,1");
  CHECK(all.frobenius(1).to_decimal() == "1,1513477736,1513477735,2147483646,634005911,634005912");
  CHECK(all.frobenius(2).to_decimal() == "1,1513477735,634005911,1,1513477735,634005911");
}

TEST_CASE("PARI's results in extension fields, and the binomials that it refuses") {
  std::ifstream file(GFJIT_TEST_DATA "/oef-cases.json");
  if (!file) SKIP_TEST("oef-cases.json is absent");
  const nlohmann::json cases = nlohmann::json::parse(file);
  const auto name_of = [](const nlohmann::json& of) {
    return "p=" + of["p"].get<std::string>() + ",m=" + of["m"].dump() +
           ",w=" + of["omega"].get<std::string>();
  };
  const std::vector<gfjit_options> targets = on_every_target(estimating());
  for (std::size_t turn = 0; const nlohmann::json& given : cases["fields"]) {
    CAPTURE(name_of(given));
    const Field field(name_of(given), targets[turn++ % targets.size()]);
    const auto element = [&](const nlohmann::json& list) {
      Coefficients words;
      for (const nlohmann::json& text : list) words.push_back(std::stoull(text.get<std::string>()));
      return Element::from_words(field, words.data());
    };
    for (const nlohmann::json& known : given["elements"]) {
      const Element a = element(known["a"]);
      CHECK(a * element(known["b"]) == element(known["product"]));
      CHECK((a.square() == element(known["square"]) && a.inverse() == element(known["inverse"])));
      CHECK(std::to_string(a.norm()) == known["norm"].get<std::string>());
      for (int count = 1; const nlohmann::json& image : known["frobenius"])
        CHECK(a.frobenius(count++) == element(image));
    }
  }
  for (const nlohmann::json& refused : cases["refused"])
    CHECK(refusal_of([&] {
            return Field(name_of(refused));
          }).starts_with(refused["why"] == "p is composite" ? "1: p = " : "4: "));
}

TEST_CASE("a field has many spellings, and a bad one is refused with its cause") {
  const Field field("p=2013265921,m=4,w=11", estimating());
  for (const char* name : {" W = 11 , M=4, P = 15 * 2**27 + 1\n", "p=0x78000001 m=2^2 omega=11",
                           "p=2^31-2^27+1,m=4,w=-2013265910"})
    CHECK(gfjit_same_field(field.get(), Field(name, estimating()).get()));
  for (const char* other : {"p=2013265921,m=4,w=22", "4"}) {
    CHECK_FALSE(gfjit_same_field(field.get(), Field(other, estimating()).get()));
    CHECK_FALSE(gfjit_same_field(Field(other, estimating()).get(), field.get()));
  }
  for (const auto& [name, fault] :
       {std::pair("p=2^32-1,m=2,w=7",
                  "1: p = 4294967295 is composite, not prime: it has the factor 3"),
        {"p=3825123056546413051,m=2,w=7", "1: p = 3825123056546413051 is composite"},
        {"p=2,m=3,w=1", "1: p is 2"},
        {"p=2^64+13,m=2,w=7", "1: p must be an odd prime below 2^64"},
        {"p=9^999,m=2,w=7", "1: p is too large"},
        {"p=7,m=0,w=3", "3: the degree m"},
        {"p=131,m=65,w=2", "3: the degree m"},
        {"p=7,m=2,w=2", "4: the binomial x^m - w is reducible: 2 divides m, and w is a square"},
        {"p=7,m=5,w=3", "4: the binomial x^m - w is reducible: 5 divides m but not p - 1"},
        {"p=7,m=4,w=3", "4: the binomial x^m - w is reducible: 4 divides m"},
        {"p=7,m=2,w=0", "4: the binomial is reducible"},
        {"p=7,m=2,w=10", "1: w must be above -p and below p"},
        {"p=7,m=2", "2: w is missing"},
        {"p=7,p=7", "2: p is given twice"},
        {"p=7,m=2,w=3x", "2: expected a number at position 11"},
        {"p=7,m=2,w=3,", "2: expected 'p=', 'm=' or 'w='"}}) {
    const std::string found = refusal_of([text = name] { return Field(text); });
    CHECK(found.substr(0, std::string_view(fault).size()) == fault);
  }
}

TEST_CASE("a bad element, or an operation of binary fields, is an error that names the cause") {
  const Field field("p=7,m=3,w=2", estimating());
  const auto fault_in = [&](const char* text) {
    return refusal_of([&] { return Element::from_decimal(field, text); });
  };
  CHECK(fault_in("1, 2,06") == "0");
  CHECK(fault_in("1,2") ==
        "1: an element has 3 coefficients, joined by commas, but this one has 2");
  CHECK(fault_in("1,2,7") == "1: the coefficient of x^2 is not below p = 7");
  CHECK(fault_in("18446744073709551617,2,3") == "1: the coefficient of x^0 is not below p = 7");
  for (const char* text : {"1,,3", "1,-2,3", "1,2x,3", "1,2 2,3"})
    CHECK(fault_in(text).starts_with("2: the coefficient of x^1 is not a decimal"));
  CHECK(refusal_of([&] { return Element(field, 7); }).ends_with("not below p"));

  const Element a(field, 3);
  std::array<std::uint64_t, 3> words{};
  std::array<std::uint16_t, 3> narrow{};
  gfjit_options solving = estimating();
  solving.operations = GFJIT_OPERATION_SOLVE;
  for (const std::string& fault :
       {refusal_of([&] { return a.sqrt(); }), refusal_of([&] { return a.half_trace(); }),
        refusal_of([&] { return a.trace(); }), refusal_of([&] { return a.solve_quadratic(); }),
        refusal_of([&] { return a.to_hex(); }),
        refusal_of([&] { return a.to_bytes(GFJIT_ORDER_GHASH); }),
        refusal_of([&] { return Element::from_hex(field, "1"); }),
        refusal_of([&] { return Element::from_bytes(field, "", 0, GFJIT_ORDER_GHASH); }),
        refusal_of([&] { return Map::frobenius(field, 1); }),
        refusal_of([&] { return Frontier(field); }),
        refusal_of([&] { return Span(field, narrow); }),
        refusal_of([&] { field.invert_blinded(words.data(), a.data()); }),
        refusal_of([&] { return Field("p=7,m=3,w=2", solving); })})
    CHECK((fault.starts_with("1: ") && fault.find("only for binary fields") != std::string::npos));
  CHECK((gfjit_trace(field.get(), a.data()) == -1 && field.sqrt_fn() == nullptr &&
         field.half_trace_fn() == nullptr && field.invert_u64_fn() == nullptr));
  const Field wide("p=2^61-1,m=3,w=5", estimating());
  CHECK(gfjit_invert_many_u32(wide.get(), nullptr, nullptr, 0) == GFJIT_ERROR_ARGUMENT);

  const Field binary("B-163", estimating(0));
  const Element x = Element::from_hex(binary, "7000000000000000000000000000000000000abcd");
  CHECK((-x == x && (x - x).norm() == 0 && x.norm() == 1 && binary.characteristic() == 2));
  CHECK(refusal_of([&] { return x.to_decimal(); }).ends_with("over an odd prime"));
}

TEST_CASE("the table of inverses keeps to the budget, the price and constant time") {
  const auto plan_with = [](gfjit_options options) {
    const nlohmann::json plan =
        nlohmann::json::parse(Field("p=65371,m=10,w=2", options).dump(GFJIT_FORMAT_JSON));
    CHECK(plan["mapped_bytes"] <= options.budget_bytes);
    const bool has_table = plan["steps"][plan["steps"].size() - 2]["method"] == "table";
    CHECK(
        (has_table == (plan["table_bytes"] > 0) && !(has_table && plan["constant_time"] == true)));
    return has_table;
  };
  gfjit_options options = estimating(128 << 10);
  CHECK(plan_with(options));
  CHECK_FALSE(plan_with(estimating(124 << 10)));
  options.price_ns_per_kib = 100;
  CHECK_FALSE(plan_with(options));
  options.price_ns_per_kib = 0;
  options.constant_time = 1;
  CHECK_FALSE(plan_with(options));
}

TEST_CASE("an extension field takes a caller's chain, and its own saved profile") {
  const Field chained =
      Field::with_chain(papers_field, {{2, 0, 0}, {4, 0, 0}, {5, 0, 0}}, estimating());
  const nlohmann::json plan = nlohmann::json::parse(chained.dump(GFJIT_FORMAT_JSON));
  CHECK((plan["algorithm"] == "chain" && plan["steps"][2]["sum"] == 5 && plan["optimal"] == false));
  CHECK(refusal_of([] {
          return Field::with_chain(papers_field, {{2, 0, 0}, {4, 0, 0}});
        }).starts_with("1: "));

  const std::string saved = chained.save_profile();
  const Field again = Field::from_profile(papers_field, saved, estimating());
  CHECK((again.profile_outcome() == GFJIT_PROFILE_USED && again.save_profile() == saved));
  const auto outcome = [](const std::string& name, const std::string& text,
                          const gfjit_options& options = estimating()) {
    return Field::from_profile(name, text, options).profile_outcome();
  };
  CHECK(outcome("p=2^31-1,m=6,w=5", saved) == GFJIT_PROFILE_FOREIGN);
  CHECK(outcome("6", saved) == GFJIT_PROFILE_FOREIGN);
  CHECK(outcome(papers_field, Field("6", estimating()).save_profile()) == GFJIT_PROFILE_FOREIGN);
  CHECK(outcome(papers_field, saved.substr(0, saved.size() / 2)) == GFJIT_PROFILE_DAMAGED);
  const auto edited = [](nlohmann::json document, const char* member, const nlohmann::json& value) {
    document[nlohmann::json::json_pointer(member)] = value;
    document["checksum"] = checksum_of(profile::Json::parse(document.dump()));
    return document.dump();
  };
  const nlohmann::json document = nlohmann::json::parse(saved);
  CHECK(outcome(papers_field, edited(document, "/plan/inverse", "table")) == GFJIT_PROFILE_STALE);
  CHECK(outcome(papers_field, edited(document, "/plan/descents/0/index", 3)) ==
        GFJIT_PROFILE_STALE);
  CHECK(outcome(papers_field, edited(document, "/plan/descents", nlohmann::json::array())) ==
        GFJIT_PROFILE_STALE);

  gfjit_options for_arrays = estimating();
  for_arrays.effort = GFJIT_EFFORT_MEASURE;
  for_arrays.operations = GFJIT_OPERATION_ARRAYS;
  const std::string tuned = Field("babybear^4", for_arrays).save_profile();
  CHECK(Field::from_profile("babybear^4", tuned, for_arrays).save_profile() == tuned);
  if (const auto with_lanes = nlohmann::json::parse(tuned); with_lanes.contains("lanes")) {
    const std::string by_shoup = edited(with_lanes, "/lanes/reduction", "shoup");
    CHECK(outcome("babybear^4", edited(with_lanes, "/lanes/reduction", "other"), for_arrays) ==
          GFJIT_PROFILE_STALE);
    if (with_lanes["lanes"]["multiplies_52"] == false)
      CHECK(Field::from_profile("babybear^4", by_shoup, for_arrays)
                .dump(GFJIT_FORMAT_TEXT)
                .find("Shoup") != std::string::npos);
  }

  // As the release that brought version 3 wrote it, but for this host's name.
  gfjit_options portable = estimating();
  portable.max_isa = GFJIT_ISA_PORTABLE;
  const nlohmann::json released = nlohmann::json::parse(contents_of(GFJIT_RELEASED_PROFILE));
  CHECK(outcome(papers_field, edited(released, "/key/cpu", document["key"]["cpu"]), portable) ==
        GFJIT_PROFILE_USED);
}

TEST_CASE("a profile or a chain fits only its own prime field, modulus or step") {
  const std::array names{"GF(7)",
                         "GF(7), u^2 = 3",
                         "GF(7), u^2 = 5",
                         "p=7,m=2,w=3",
                         "p=7, x^2 + x + 3",
                         "p=7, x^2 + x + 4",
                         "p=7, x^2 + x + 3, u^2 = x"};
  for (const char* name : names) {
    const std::string saved = Field(name, estimating()).save_profile();
    for (const char* other : names)
      CHECK(Field::from_profile(other, saved, estimating()).profile_outcome() ==
            (other == name ? GFJIT_PROFILE_USED : GFJIT_PROFILE_FOREIGN));
  }
  const Field chained =
      Field::with_chain("GF(3^5)", {{2, 0, 0}, {3, 0, 0}, {4, 0, 0}}, estimating());
  CHECK(Element::from_decimal(chained, "0,1,0,0,0").inverse().to_decimal() == "2,0,0,0,1");
  CHECK(refusal_of([] {
          return Field::with_chain("GF(7)", {{2, 0, 0}});
        }) == "1: an inverse in GF(p) takes no chain");
}

TEST_CASE("the largest extension field runs on a thread with a stack of 128 KiB") {
  if (is_sanitized) SKIP_TEST("the sanitizers' frames are larger");
  std::mt19937_64 rng(2);
  for (const gfjit_isa isa : {GFJIT_ISA_PORTABLE, GFJIT_ISA_BEST}) {
    gfjit_options options = estimating();
    options.max_isa = isa;
    Field field(oef_below(UINT64_MAX, 61, 0, rng).name(), options);
    const auto work = [](void* given) -> void* {
      const Field& of = *static_cast<Field*>(given);
      Coefficients words(3 * of.words(), 5);
      gfjit_invert_many(of.get(), words.data(), words.data(), 3);
      const Element a = Element::from_words(of, words.data());
      return a.power(-3) * a.square() == a.inverse() && a.square().checked_sqrt() ? given : nullptr;
    };
    pthread_attr_t small;
    pthread_t thread{};
    void* result = nullptr;
    REQUIRE((pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 128 << 10) == 0 &&
             pthread_create(&thread, &small, work, &field) == 0 &&
             pthread_join(thread, &result) == 0));
    CHECK(result != nullptr);
  }
}

}  // namespace
}  // namespace gfjit::test
