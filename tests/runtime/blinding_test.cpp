// Blinded inversion: its answers, what the leaking kernel sees, and its failures.
#include "runtime/calls/blinding.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <gfjit/gfjit.hpp>
#include <set>
#include <thread>

#include "field/names/modulus.hpp"
#include "runtime/handle.hpp"
#include "support/ntl.hpp"
#include "support/planning.hpp"
#include "support/random.hpp"

namespace gfjit::test {
namespace {

using field::Polynomial;
using Words = std::vector<std::uint64_t>;

int seeded(void* bytes, std::size_t size, void* generator) {
  std::generate_n(static_cast<unsigned char*>(bytes), size, [&] {
    return static_cast<unsigned char>((*static_cast<std::mt19937_64*>(generator))());
  });
  return 0;
}

// Each draw sets all of its bytes to the next value. The last value repeats.
struct Script {
  std::vector<int> values;
  std::size_t draws = 0;

  static int play(void* bytes, std::size_t size, void* context) {
    auto& [values, draws] = *static_cast<Script*>(context);
    std::memset(bytes, values[std::min(draws++, values.size() - 1)], size);
    return 0;
  }
};

bool last_error_has(const char* text) {
  return std::strstr(gfjit_error_message(), text) != nullptr;
}

// The inputs of a field's inversion kernel over `count` blinded inversions of `a`.
std::vector<Polynomial> seen_by_kernel(const char* name, const Polynomial& a, int count,
                                       gfjit_random_fn random, void* context) {
  const gfjit_options options = estimating();
  const auto compiled = binary_field(name, runtime::read_options(&options));
  static const runtime::Arithmetic* watched;
  static std::vector<Polynomial> seen;
  watched = &compiled->arithmetic;
  runtime::Arithmetic spied = *watched;
  spied.invert = [](std::uint64_t* out, const std::uint64_t* in) {
    seen.emplace_back(Words(in, in + watched->shape.words()));
    watched->invert(out, in);
  };
  const Polynomial inverse =
      ntl_inverse(a, compiled->planner_as<runtime::BinaryPlanner>()->field.modulus());
  for (int i = 0; i < count; ++i) {
    Words x = a.to_words(compiled->planner_as<runtime::BinaryPlanner>()->field.words());
    REQUIRE(runtime::invert_blinded(spied, x.data(), x.data(), random, context) ==
            runtime::BlindingResult::done);
    REQUIRE(Polynomial(x) == inverse);
  }
  watched = nullptr;
  return std::exchange(seen, {});
}

TEST_CASE("blinded inverses agree with NTL on every target") {
  std::mt19937_64 rng(1);
  int table_plans = 0;
  for (const char* name : {"2", "aes", "64", "65", "ghash", "polyval", "B-233", "B-571", "4096"}) {
    const Polynomial modulus = field::parse_modulus(name);
    const bool is_slow = modulus.degree() == field::max_degree;
    for (const gfjit_options& options :
         is_slow ? std::vector{estimating(0)} : on_every_target(estimating(1 << 20))) {
      INFO(name << " capped at " << options.max_isa);
      const Field field(name, options);
      table_plans += gfjit_is_constant_time(field.get()) ? 0 : 1;
      std::vector<Polynomial> inputs{{}, Polynomial::monomial(0), modulus.low(modulus.degree())};
      for (int i = 0; i < 4; ++i) inputs.push_back(random_polynomial(rng, modulus.degree()));
      for (const Polynomial& a : inputs) {
        Words x = a.to_words(static_cast<int>(field.words()));
        Words y(x.size(), ~std::uint64_t{0});
        field.invert_blinded(y.data(), x.data(), seeded, &rng);
        CHECK(Polynomial(y) == ntl_inverse(a, modulus));
        CHECK(Polynomial(x) == a);
        field.invert_blinded(x.data(), x.data());
        CHECK(x == y);
      }
    }
  }
  CHECK(table_plans > 0);
}

TEST_CASE("the inversion kernel sees a uniform nonzero element, whatever the secret") {
  std::mt19937_64 rng(2);
  constexpr int expected = 400;
  for (const char* secret : {"1", "6"}) {
    const auto seen = seen_by_kernel("3", Polynomial::from_hex(secret), 7 * expected, seeded, &rng);
    CHECK(std::ranges::count(seen, Polynomial()) == 0);
    for (std::uint64_t value = 1; value < 8; ++value) {
      // Four standard deviations. Replacing a zero r by 1 would add 300 to one count.
      CHECK(std::abs(std::ranges::count(seen, Polynomial(Words{value})) - expected) < 74);
    }
  }
}

TEST_CASE("the system's randomness varies every bit that the inversion kernel sees") {
  const auto seen = seen_by_kernel("B-233", Polynomial::monomial(0), 100, nullptr, nullptr);
  std::set<std::string> distinct;
  for (const Polynomial& value : seen) distinct.insert(value.to_hex());
  CHECK(distinct.size() == 100);
  for (int bit = 0; bit < 233; ++bit) {
    const auto ones =
        std::ranges::count_if(seen, [&](const auto& x) { return !(x >> bit).low(1).is_zero(); });
    CHECK((ones > 0 && ones < 100));
  }
}

TEST_CASE("a draw that is zero in the field is drawn again") {
  Script script{{0, 0xf8, 0, 5}};
  CHECK(seen_by_kernel("3", Polynomial::monomial(0), 1, Script::play, &script).front() ==
        Polynomial::from_hex("5"));
  CHECK(script.draws == 4);
}

TEST_CASE("bad randomness is an error that leaves the output untouched") {
  for (const char* name : {"2", "ghash", "B-233"}) {
    const Field field(name, estimating(0));
    const Words before(field.words(), 3);
    const auto check_refused = [&](gfjit_random_fn random, void* context, const char* cause) {
      Words x = before;
      CHECK(gfjit_invert_blinded(field.get(), x.data(), x.data(), random, context) ==
            GFJIT_ERROR_RANDOM);
      CHECK(last_error_has(cause));
      CHECK(x == before);
      CHECK_THROWS_AS(field.invert_blinded(x.data(), x.data(), random, context), Error);
    };
    Script zeros{{0}};
    check_refused(Script::play, &zeros, "only zeros");
    CHECK(zeros.draws * field.degree() >= 2 * std::size_t{128});
    check_refused([](void*, std::size_t, void*) { return 0; }, nullptr, "only zeros");
    check_refused([](void*, std::size_t, void*) -> int { throw 1; }, nullptr, "failed");
    check_refused(
        [](void* bytes, std::size_t size, void*) {
          std::memset(bytes, 1, size);
          return 1;
        },
        nullptr, "failed");
  }
}

TEST_CASE("unreduced and null arguments are refused before any randomness is drawn") {
  Script script{{1}};
  for (const int degree : {2, 63, 65, 233}) {
    const Field field(std::to_string(degree), estimating(0));
    const auto words = static_cast<int>(field.words());
    const Words before(field.words(), 7);
    Words out = before;
    const auto check_refused = [&](const gfjit_field* f, std::uint64_t* y, const std::uint64_t* x,
                                   const char* cause) {
      CHECK(gfjit_invert_blinded(f, y, x, Script::play, &script) == GFJIT_ERROR_ARGUMENT);
      CHECK(last_error_has(cause));
    };
    for (int bit = degree; bit < 64 * words; ++bit) {
      check_refused(field.get(), out.data(), Polynomial::monomial(bit).to_words(words).data(),
                    "not reduced");
    }
    check_refused(nullptr, out.data(), out.data(), "'field'");
    check_refused(field.get(), nullptr, out.data(), "'out'");
    check_refused(field.get(), out.data(), nullptr, "'a'");
    CHECK(out == before);
  }
  CHECK(script.draws == 0);
}

TEST_CASE("threads can blind on one field at once") {
  const Field field("B-233", estimating(1 << 20));
  std::mt19937_64 rng(3);
  std::atomic<int> failures = 0;
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      const Polynomial a = random_polynomial(rng, 233);
      const Words inverse = ntl_inverse(a, field::parse_modulus("B-233")).to_words(4);
      thread = std::jthread([&, inverse, x = a.to_words(4)] {
        Words y(4);
        for (int i = 0; i < 5000; ++i) {
          field.invert_blinded(y.data(), x.data());
          failures += y == inverse ? 0 : 1;
        }
      });
    }
  }
  CHECK(failures == 0);
}

}  // namespace
}  // namespace gfjit::test
