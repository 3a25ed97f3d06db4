// The multiset hash under valgrind, from an element's bytes to the digest.
#include <valgrind/memcheck.h>

#include <gfjit/curve.hpp>

#include "runtime/handle.hpp"

namespace gfjit::test {
namespace {

bool multiset_leaks(const Curve& curve, gfjit_multiset_hash hash, std::uint32_t flags) {
  REQUIRE(RUNNING_ON_VALGRIND != 0);
  std::string secret(600, 's');
  VALGRIND_MAKE_MEM_UNDEFINED(secret.data(), secret.size());
  Multiset set(curve, hash, flags);
  Multiset other(curve, hash, flags);
  const auto errors_before = VALGRIND_COUNT_ERRORS;
  for (const std::size_t size : {1U, 5U, 12U, 40U, 63U, 127U, 200U, 600U})
    set.add({secret.data(), size});
  for (int i = 0; i < (flags == 0 ? 12 : 1); ++i) set.remove({secret.data(), 9});
  other.append(secret);
  other.add_times(secret, 5);
  set.subtract(other);
  bool is_equal = false;
  gfjit_multiset_equal(set.get(), &is_equal, other.get());
  const Multiset::Digest digest = set.digest();
  if (VALGRIND_COUNT_ERRORS != errors_before) return true;

  std::uint8_t undefined_bits = 0;
  REQUIRE(VALGRIND_GET_VBITS(digest.data(), &undefined_bits, 1) == 1);
  REQUIRE(undefined_bits != 0);
  return false;
}

TEST_CASE("with constant_time, a multiset does not leak its elements") {
  for (const auto& [name, isa] : {std::pair("GLS254", GFJIT_ISA_AVX2),
                                  {"257,a=0,b=1", GFJIT_ISA_SSE},
                                  {"67,a=0,b=1", GFJIT_ISA_PORTABLE}}) {
    CAPTURE(name);
    gfjit_options options = estimating(isa == GFJIT_ISA_AVX2 ? 8 << 10 : 0);
    options.max_isa = isa;
    if (isa == GFJIT_ISA_PORTABLE)
      CHECK(
          multiset_leaks(Curve(name, options), GFJIT_MULTISET_BLAKE2S, GFJIT_MULTISET_UNBUFFERED));
    options.constant_time = 1;
    const Curve curve(name, options);
    CHECK_FALSE(multiset_leaks(curve, GFJIT_MULTISET_BLAKE2S, 0));
    CHECK_FALSE(multiset_leaks(curve, GFJIT_MULTISET_BLAKE2B, 0));
    CHECK_FALSE(multiset_leaks(curve, GFJIT_MULTISET_BLAKE2B, GFJIT_MULTISET_UNBUFFERED));
  }
}

}  // namespace
}  // namespace gfjit::test
