// Curves under valgrind: from an element's bytes to a digest, and from a scalar's to each result.
#include <valgrind/memcheck.h>

#include <gfjit/curve.hpp>

#include "runtime/handle.hpp"
#include "support/text_stream.hpp"

namespace gfjit::test {
namespace {

bool multiset_leaks(const Curve& curve, gfjit_multiset_hash hash, std::uint32_t flags) {
  REQUIRE(RUNNING_ON_VALGRIND != 0);
  std::string secret(5000, 's');
  VALGRIND_MAKE_MEM_UNDEFINED(secret.data(), secret.size());
  Multiset set(curve, hash, flags);
  Multiset other(curve, hash, flags);
  const auto errors_before = VALGRIND_COUNT_ERRORS;
  for (const std::size_t size : {1U, 5U, 12U, 40U, 63U, 127U, 200U, 600U})
    set.add({secret.data(), size});
  for (int i = 0; i < (flags == 0 ? 12 : 1); ++i) set.remove({secret.data(), 9});
  set.add_many(std::array<std::string_view, 2>{secret, secret});
  std::array texts{TextStream{secret}, TextStream{secret}};
  const std::array streams{texts[0].stream(), texts[1].stream()};
  gfjit_multiset_add_streams(set.get(), streams.data(), streams.size());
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

// The result must still derive from the secret, or the check would have lost sight of it.
template <class Call>
bool call_leaks(const Curve& curve, Call call) {
  REQUIRE(RUNNING_ON_VALGRIND != 0);
  Curve::Bytes secret(curve.order().size(), 0x5a);
  secret[0] = 0;
  VALGRIND_MAKE_MEM_UNDEFINED(secret.data(), secret.size());
  const auto errors_before = VALGRIND_COUNT_ERRORS;
  const Curve::Bytes result = call(secret);
  if (VALGRIND_COUNT_ERRORS != errors_before) return true;
  std::uint8_t undefined_bits = 0;
  REQUIRE(VALGRIND_GET_VBITS(&result.back(), &undefined_bits, 1) == 1);
  REQUIRE(undefined_bits != 0);
  return false;
}

int copy_secret(void* bytes, std::size_t size, void* secret) {
  std::copy_n(static_cast<const char*>(secret), size, static_cast<char*>(bytes));
  return 0;
}

TEST_CASE("calls on secret scalars do not leak them, even without the option constant_time") {
  using Bytes = Curve::Bytes;
  for (const auto& [name, isa, budget] : {std::tuple("K-233", GFJIT_ISA_AVX2, 256U << 10),
                                          {"B-163", GFJIT_ISA_SSE, 0},
                                          {"K-163", GFJIT_ISA_PORTABLE, 32 << 10}}) {
    CAPTURE(name);
    gfjit_options options = estimating(budget);
    options.max_isa = isa;
    const Curve curve(name, options);
    const Bytes point = curve.multiply_base_var(Bytes{7});
    Bytes of_order_2(point.size() / 2 + 1);
    of_order_2[0] = 2;
    const Bytes outside = curve.add(point, of_order_2);
    const std::string message = "public";

    CHECK_FALSE(call_leaks(curve, [&](const Bytes& k) { return curve.multiply(k, point); }));
    CHECK_FALSE(call_leaks(curve, [&](const Bytes& k) { return curve.multiply(k, outside); }));
    CHECK_FALSE(call_leaks(curve, [&](const Bytes& k) { return curve.multiply_base(k); }));
    CHECK_FALSE(call_leaks(curve, [&](const Bytes& k) { return curve.public_key(k); }));
    CHECK_FALSE(call_leaks(curve, [&](const Bytes& k) { return curve.ecdh(k, point); }));
    CHECK_FALSE(call_leaks(curve, [&](const Bytes& k) { return curve.ecdh_plain(k, point); }));
    for (const gfjit_sha hash : {GFJIT_SHA1, GFJIT_SHA256, GFJIT_SHA512})
      CHECK_FALSE(call_leaks(curve, [&](const Bytes& k) { return curve.sign(k, hash, message); }));
    CHECK_FALSE(
        call_leaks(curve, [&](Bytes k) { return curve.generate_key(copy_secret, k.data()); }));
    if (budget > 0 && isa != GFJIT_ISA_PORTABLE)
      CHECK(call_leaks(curve, [&](const Bytes& k) { return curve.multiply_base_var(k); }));
  }
}

}  // namespace
}  // namespace gfjit::test
