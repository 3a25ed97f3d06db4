// Checks compiled code under valgrind, which reports any branch or address that depends on bytes
// marked as undefined. Each test meets lookups too, whose reports are expected.
#include <valgrind/memcheck.h>

#include <random>
#include <set>
#include <vector>

#include "constant_time/plans.hpp"
#include "field/names/modulus.hpp"
#include "field/portable_arithmetic.hpp"
#include "formula/formula_handle.hpp"
#include "runtime/handle.hpp"
#include "support/catch.hpp"
#include "support/kernels.hpp"

namespace gfjit::test {
namespace {

using field::BinaryField;
using field::Formula;
using Words = std::vector<std::uint64_t>;

constexpr jit::Target portable{};

// Calls `work(out, secret)`. Its result must come out undefined, or valgrind has lost the secret.
template <class Work>
bool leaks(int degree, Work work) {
  REQUIRE(RUNNING_ON_VALGRIND != 0);
  std::mt19937_64 rng(1);
  Words secret = random_polynomial(rng, degree).to_words((degree + 63) / 64);
  Words out(secret.size());
  const std::size_t bytes = secret.size() * sizeof secret[0];
  VALGRIND_MAKE_MEM_UNDEFINED(secret.data(), bytes);
  const auto errors_before = VALGRIND_COUNT_ERRORS;
  work(out.data(), secret.data());
  if (VALGRIND_COUNT_ERRORS != errors_before) return true;

  Words undefined_bits(out.size());
  REQUIRE(VALGRIND_GET_VBITS(out.data(), undefined_bits.data(), bytes) == 1);
  REQUIRE(undefined_bits != Words(out.size()));
  return false;
}

bool public_pointer_leaks(const char* name, const gfjit_options& options) {
  INFO(name << " with max_isa " << options.max_isa);
  const Handle handle(name, options);
  const bool has_leaked =
      leaks(static_cast<int>(gfjit_degree(handle.get())), gfjit_invert_fn(handle.get()));
  CHECK(gfjit_is_constant_time(handle.get()) == !has_leaked);
  CHECK(handle.plan().at("constant_time") == !has_leaked);
  return has_leaked;
}

TEST_CASE("the public pointer leaks only where the API says so") {
  for (const gfjit_isa isa : {GFJIT_ISA_PORTABLE, GFJIT_ISA_SSE, GFJIT_ISA_AVX2}) {
    gfjit_options options = estimating();
    options.max_isa = isa;
    // On the portable path, division steps beat lookups.
    CHECK(public_pointer_leaks("127,63", options) == (isa != GFJIT_ISA_PORTABLE));
    options.constant_time = 1;
    CHECK_FALSE(public_pointer_leaks("127,63", options));
    if (isa != GFJIT_ISA_PORTABLE) continue;
    for (const char* name : {"aes", "64", "ghash", "163,160,157,156", "B-233", "B-571"})
      CHECK_FALSE(public_pointer_leaks(name, options));
    options.budget_bytes = 0;
    CHECK_FALSE(public_pointer_leaks("B-163", options));
  }
}

// Only the bits that an element may have are secret, so that a check of the others reveals nothing.
template <class Work>
bool call_leaks(const gfjit_field* field, Work work) {
  constexpr std::size_t count = 45;
  const std::size_t words = gfjit_words(field);
  Words secret(count * words, 3);
  Words undefined(secret.size(), ~std::uint64_t{0});
  for (std::size_t i = words; i <= undefined.size(); i += words)
    undefined[i - 1] >>= 64 * words - gfjit_degree(field);
  REQUIRE(VALGRIND_SET_VBITS(secret.data(), undefined.data(), 8 * secret.size()) == 1);
  Words out(secret.size());
  const auto errors_before = VALGRIND_COUNT_ERRORS;
  work(out.data(), secret.data(), count);
  return VALGRIND_COUNT_ERRORS != errors_before;
}

TEST_CASE("with constant_time, the calls on elements and arrays do not leak") {
  using Word = std::uint64_t;
  for (const gfjit_isa isa : {GFJIT_ISA_PORTABLE, GFJIT_ISA_AVX2}) {
    for (const char* name : {"aes", "127,63"}) {
      CAPTURE(name, isa);
      gfjit_options options = estimating();
      options.max_isa = isa;
      const Handle open(name, options);
      options.constant_time = 1;
      options.operations = every_operation;
      const Handle handle(name, options);
      const gfjit_field* field = handle.get();
      const auto raising = [](const gfjit_field* in) {
        return [in](Word* out, const Word* a, std::size_t) { gfjit_power(in, out, a, a, 3); };
      };
      CHECK_FALSE(call_leaks(field, raising(field)));
      CHECK(call_leaks(open.get(), raising(open.get())));
      CHECK_FALSE(call_leaks(field, [&](Word* out, const Word* a, std::size_t count) {
        gfjit_sqrt_fn(field)(out, a);
        gfjit_divide(field, out, out, a);
        gfjit_frobenius(field, out, out, 45);
        out[0] = static_cast<Word>(gfjit_trace(field, out));
        for (const std::size_t length : {count, std::size_t{3}}) {
          gfjit_check_many(field, nullptr, a, length);
          gfjit_invert_many(field, out, a, length);
          gfjit_multiply_many(field, out, out, a, length);
          gfjit_multiply_add_many(field, out, a, a, out, length);
          gfjit_dot(field, out, out, a, length);
          auto* bytes = reinterpret_cast<std::uint8_t*>(out);
          gfjit_invert_many_u8(field, bytes, bytes, length);
          gfjit_multiply_add_many_u8(field, bytes, bytes, bytes[0], nullptr, length);
        }
      }));
      CHECK_FALSE(call_leaks(field, [&](Word* out, const Word* a, std::size_t) {
        std::array<char, 40> text{};
        for (const gfjit_order order : {GFJIT_ORDER_BIG_ENDIAN, GFJIT_ORDER_GHASH}) {
          gfjit_to_bytes(field, text.data(), gfjit_bytes(field), a, order);
          gfjit_from_bytes(field, out, text.data(), gfjit_bytes(field), order);
        }
        gfjit_to_hex(field, text.data(), text.size(), a);
      }));
    }
  }
}

TEST_CASE("with constant_time, a formula does not leak, and a matrix's inverse only if it fails") {
  using Word = std::uint64_t;
  for (const gfjit_isa isa : {GFJIT_ISA_PORTABLE, GFJIT_ISA_AVX2}) {
    for (const auto& [name, bits] : {std::pair("aes", 8U), {"32", 32U}, {"127,63", 64U}}) {
      CAPTURE(name, isa);
      gfjit_options options = estimating();
      options.max_isa = isa;
      options.constant_time = 1;
      const Handle handle(name, options);
      const gfjit_field* field = handle.get();
      const FormulaHandle formula(
          handle, "in a; uniform r; out y; sum s; y = sqrt(a)/(a + r^-3); s = y^5 + 1", bits);
      CHECK_FALSE(call_leaks(
          field, [kernel = formula.kernel()](Word* out, const Word* a, std::size_t count) {
            std::array<Word, 2> sum{};
            const std::array<void*, 2> outputs{out, sum.data()};
            const std::array<const void*, 2> inputs{a, a};
            for (const std::size_t length : {count, std::size_t{1}})
              kernel(outputs.data(), inputs.data(), length);
          }));
      auto errors = VALGRIND_COUNT_ERRORS;
      call_leaks(field, [&](Word* out, const Word* a, std::size_t) {
        errors = VALGRIND_COUNT_ERRORS;
        gfjit_matrix_invert(field, out, a, 4);
      });
      CHECK(VALGRIND_COUNT_ERRORS - errors == 1);
    }
  }
}

// Whether the text is valid may be revealed, and takes one branch however long it is.
TEST_CASE("reading hex branches once on its digits") {
  const Handle handle("ghash", estimating(0));
  std::string text(32, 'c');
  std::array<std::uint64_t, 2> out{};
  VALGRIND_MAKE_MEM_UNDEFINED(text.data(), text.size());
  const auto errors_before = VALGRIND_COUNT_ERRORS;
  gfjit_from_hex(handle.get(), out.data(), text.data(), text.size());
  CHECK(VALGRIND_COUNT_ERRORS - errors_before == 1);
}

TEST_CASE("portable products and squares do not leak, with any kind of modulus") {
  using field::Polynomial;
  std::mt19937_64 rng(2);
  for (const int m : {2, 8, 64, 127, 163, 233, 283, 409, 571, 4096}) {
    const Polynomial ends = Polynomial::monomial(m) + Polynomial::monomial(0);
    for (const Polynomial& modulus :
         {field::low_weight_modulus(m), ends + Polynomial::monomial(m - 1),
          ends + random_polynomial(rng, m)}) {
      INFO(modulus.to_string());
      const field::PortableArithmetic arithmetic(modulus);
      CHECK_FALSE(leaks(m, [&](std::uint64_t* out, const std::uint64_t* a) {
        arithmetic.square(out, a);
        arithmetic.multiply(out, out, a);
      }));
    }
  }
}

TEST_CASE("the portable kernel of two inputs does not leak") {
  const BinaryField field(field::parse_modulus("B-233"));
  Formula formula(2);
  formula.multiply(Formula::input, Formula::input + 1);
  const CompiledFormula kernel(formula, field, portable,
                               jit::VariantSpace(field, portable).first());
  CHECK_FALSE(leaks(field.degree(), [&](std::uint64_t* out, const std::uint64_t* a) {
    kernel.binary()(out, a, a);
  }));
}

TEST_CASE("portable norm plans leak only with lookups, whole or split") {
  for (const char* name : {"ghash", "162", "254"}) {
    INFO(name);
    const BinaryField field(field::parse_modulus(name));
    std::set<bool> outcomes;
    for (const Planned& plan :
         plan_norms(field, portable, jit::VariantSpace(field, portable).first())) {
      const CompiledFormula compiled(plan.formula, field, portable, plan.variant);
      const bool has_leaked = leaks(field.degree(), compiled.unary());
      CHECK(has_leaked == !plan.formula.is_constant_time());
      outcomes.insert(has_leaked);
    }
    CHECK(outcomes.size() == 2);
  }
}

}  // namespace
}  // namespace gfjit::test
