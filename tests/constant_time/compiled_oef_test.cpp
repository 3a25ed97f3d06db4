// The public calls on fields of odd order, under valgrind.
#include <valgrind/memcheck.h>

#include <gfjit/gfjit.hpp>

#include "runtime/handle.hpp"

namespace gfjit::test {
namespace {

// With their own words for an exponent. The longer batches run in lanes.
bool oef_calls_leak(const Field& field) {
  REQUIRE(RUNNING_ON_VALGRIND != 0);
  constexpr std::size_t count = 45;
  std::vector<std::uint64_t> secret(count * field.words(), 5);
  std::vector<std::uint32_t> narrow(secret.size(), 5);
  std::uint64_t* const x = secret.data();
  VALGRIND_MAKE_MEM_UNDEFINED(x, secret.size() * sizeof *x);
  VALGRIND_MAKE_MEM_UNDEFINED(narrow.data(), narrow.size() * sizeof narrow[0]);
  const auto errors_before = VALGRIND_COUNT_ERRORS;
  field.negate_fn()(x, x);
  field.subtract_fn()(x, x, x + field.words());
  gfjit_frobenius(field.get(), x, x, 1);
  gfjit_power(field.get(), x, x, x, 1);
  gfjit_invert_many(field.get(), x, x, 3);
  gfjit_invert_many(field.get(), x, x, count);
  gfjit_multiply_add_many(field.get(), x, x, x, x, count);
  gfjit_dot(field.get(), x, x, x, count);
  gfjit_invert_many_u32(field.get(), narrow.data(), narrow.data(), count);
  gfjit_invert_many_u32(field.get(), narrow.data(), narrow.data(), 3);
  *x = gfjit_norm(field.get(), x) + gfjit_trace_residue(field.get(), x);
  if (VALGRIND_COUNT_ERRORS != errors_before) return true;
  std::uint64_t undefined_bits = 0;
  REQUIRE((VALGRIND_GET_VBITS(x, &undefined_bits, sizeof *x) == 1 && undefined_bits != 0));
  return false;
}

TEST_CASE("with constant_time, the calls on an extension field do not leak") {
  for (const gfjit_isa isa : {GFJIT_ISA_PORTABLE, GFJIT_ISA_AVX2}) {
    gfjit_options options = estimating();
    options.max_isa = isa;
    CHECK(oef_calls_leak(Field("p=257,m=4,w=3", options)));
    options.constant_time = 1;
    for (const char* name :
         {"p=257,m=4,w=3", "p=2^64-2^32+1,m=2,w=7", "babybear", "GF(3^5)", "qm31"})
      CHECK_FALSE(oef_calls_leak(Field(name, options)));
  }
}

// A checked call branches once for each way in which it can fail.
TEST_CASE("a square root and a string of bytes reveal only whether they failed") {
  for (const gfjit_isa isa : {GFJIT_ISA_PORTABLE, GFJIT_ISA_AVX2}) {
    gfjit_options options = estimating();
    options.max_isa = isa;
    options.constant_time = 1;
    for (const char* name : {"goldilocks", "GF(7^12)", "qm31"}) {
      CAPTURE(name, isa);
      const Field field(name, options);
      std::vector<std::uint64_t> secret(field.words(), 5);
      std::vector<std::uint8_t> bytes(gfjit_bytes(field.get()));
      std::uint64_t* const x = secret.data();
      field.square_fn()(x, x);
      VALGRIND_MAKE_MEM_UNDEFINED(x, secret.size() * sizeof *x);
      const auto branches_of = [](auto call) {
        const auto before = VALGRIND_COUNT_ERRORS;
        gfjit_status status = call();
        VALGRIND_MAKE_MEM_DEFINED(&status, sizeof status);
        CHECK(status == GFJIT_OK);
        return VALGRIND_COUNT_ERRORS - before;
      };
      constexpr gfjit_order order = GFJIT_ORDER_BIG_ENDIAN;
      CHECK(branches_of([&] {
              return gfjit_to_bytes(field.get(), bytes.data(), bytes.size(), x, order);
            }) == 1);
      CHECK(branches_of([&] {
              return gfjit_from_bytes(field.get(), x, bytes.data(), bytes.size(), order);
            }) == 1);
      CHECK(branches_of([&] { return gfjit_sqrt(field.get(), x, x); }) == 2);
    }
  }
}

}  // namespace
}  // namespace gfjit::test
