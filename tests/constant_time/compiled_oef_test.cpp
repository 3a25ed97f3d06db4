// The public calls on optimal extension fields, under valgrind.
#include <valgrind/memcheck.h>

#include <gfjit/gfjit.hpp>

#include "runtime/handle.hpp"

namespace gfjit::test {
namespace {

// On three elements, and with their own words for an exponent.
bool oef_calls_leak(const Field& field) {
  REQUIRE(RUNNING_ON_VALGRIND != 0);
  std::vector<std::uint64_t> secret(3 * field.words(), 5);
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
  gfjit_multiply_add_many(field.get(), x, x, x, x, 3);
  gfjit_dot(field.get(), x, x, x, 3);
  gfjit_invert_many_u32(field.get(), narrow.data(), narrow.data(), 3);
  *x = gfjit_norm(field.get(), x);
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
    for (const char* name : {"p=257,m=4,w=3", "p=2^64-2^32+1,m=2,w=7"})
      CHECK_FALSE(oef_calls_leak(Field(name, options)));
  }
}

}  // namespace
}  // namespace gfjit::test
