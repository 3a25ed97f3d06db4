// The public calls on optimal extension fields.
#include <pthread.h>

#include <fstream>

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
void check_oef_arrays(const Field& field, const field::Oef& oef, std::size_t count,
                      std::mt19937_64& rng) {
  std::array<std::vector<Digit>, 3> digits;
  digits.fill(std::vector<Digit>(count * oef.words()));
  const Span a(field, digits[0]);
  const Span b(field, digits[1]);
  const Span out(field, digits[2]);
  const auto random = [&](int number) {
    return Element::from_words(field, awkward_element(oef, number, rng).data());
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
  digits[0].back() = static_cast<Digit>(oef.base.p);
  CHECK(a.find_unreduced() == count - 1);
}

TEST_CASE("every operation agrees with FLINT, in random fields on every target") {
  std::mt19937_64 rng(1);
  for (const int degree : {2, 2, 3, 3, 4, 5, 6, 6, 9, 12, 25, 64}) {
    for (gfjit_options options : on_every_target(estimating())) {
      if (is_thinned_out(rng, 8)) continue;
      const field::Oef oef = random_oef(degree, rng);
      options.constant_time = rng() % 2;
      if (degree < 9 && rng() % 3 == 0) options.effort = GFJIT_EFFORT_MEASURE;
      CAPTURE(oef.name(), options.max_isa, options.constant_time);
      const Field field(oef.name(), options);
      REQUIRE((field.characteristic() == oef.base.p && field.degree() == oef.words() &&
               field.words() == oef.words()));
      CHECK((field.is_constant_time() || options.constant_time == 0));
      const FlintField flint(oef.base.p, degree, oef.binomial_w());
      for (int i = 0; i < (degree > 12 ? 1 : 4); ++i) {
        const Coefficients x = awkward_element(oef, i, rng);
        const Coefficients y = awkward_element(oef, i + 2, rng);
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
        gfjit_power(field.get(), own_exponent.data(), x.data(), own_exponent.data(), 2);
        CHECK(own_exponent == flint_power(flint, x, {y[0], y[1]}));
        const auto count = static_cast<long>(rng() % (degree > 12 ? 6 : oef.words()));
        CHECK(coefficients_of(a.frobenius(count - 2L * degree)) ==
              flint([&](auto* out, auto* of,
                        auto* context) { fq_nmod_frobenius(out, of, count, context); },
                    x));
        fmpz norm = 0;
        fq_nmod_norm(&norm, FlintField::Value(flint, x).get(), flint.get());
        CHECK(a.norm() == fmpz_get_ui(&norm));
        fmpz_clear(&norm);
        CHECK(Element::from_decimal(field, a.to_decimal()) == a);
      }
      const std::size_t count = 1 + (rng() % 2 == 0 ? 4200 / oef.words() : rng() % 9);
      check_oef_arrays<std::uint64_t>(field, oef, count, rng);
      if (oef.base.bits <= 32) check_oef_arrays<std::uint32_t>(field, oef, count, rng);
    }
  }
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
        {"p=7,m=1,w=3", "3: the degree m"},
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
  gfjit_options quadratic = estimating();
  quadratic.quadratic = 1;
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
        refusal_of([&] { return Field("p=7,m=3,w=2", quadratic); })})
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

  // As the release that brought version 3 wrote it, but for this host's name.
  gfjit_options portable = estimating();
  portable.max_isa = GFJIT_ISA_PORTABLE;
  const nlohmann::json released = nlohmann::json::parse(contents_of(GFJIT_RELEASED_PROFILE));
  CHECK(outcome(papers_field, edited(released, "/key/cpu", document["key"]["cpu"]), portable) ==
        GFJIT_PROFILE_USED);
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
      return a.power(-3) * a.square() == a.inverse() ? given : nullptr;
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
