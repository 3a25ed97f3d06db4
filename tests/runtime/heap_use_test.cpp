// How much of the heap the C API takes, and that it gives all back.
#include <array>
#include <gfjit/curve.hpp>

#include "runtime/handle.hpp"
#include "runtime/ledger.hpp"
#include "runtime/process.hpp"
#include "runtime/subjects.hpp"

namespace gfjit::test {
namespace {

TEST_CASE("ten thousand inits and frees leave the heap, mappings and descriptors as they were") {
  // Most are of the field that is quickest to make.
  const Subject smallest{"binary field", "2", subjects().front().live};
  const auto failures_in = [&](std::size_t rounds) {
    int failures = 0;
    for (std::size_t round = 0; round < rounds; ++round) {
      const bool is_varied = round % 199 == 0;
      const Subject& subject = is_varied ? subjects()[round / 199 % subjects().size()] : smallest;
      gfjit_options options = estimating(is_varied ? 4 << 20 : 0);
      options.max_isa = round % 4 == 0 ? GFJIT_ISA_BEST : GFJIT_ISA_PORTABLE;
      ledger.forbids_becoming_executable = round % 8 == 4;
      const Outcome outcome = subject.make_use_and_free(options);
      failures += outcome.status == GFJIT_OK && outcome.is_right ? 0 : 1;
    }
    ledger.forbids_becoming_executable = false;
    return failures;
  };
  const auto sealed_bytes = [] { return anonymous_bytes("r--p") + anonymous_bytes("r-xp"); };
  // The process keeps what it loads once.
  REQUIRE(subjects()[1].make_use_and_free(estimating(4 << 20)).is_right);
  const std::size_t sealed = sealed_bytes();
  const Holdings before = Holdings::now();
  const int failures = failures_in(10'000);
  const Holdings after = Holdings::now();
  CHECK(failures == 0);
  CHECK(after.blocks == before.blocks);
  CHECK(after.mapped_bytes == before.mapped_bytes);
  CHECK(after.descriptors == before.descriptors);
  CHECK(sealed_bytes() == sealed);
}

TEST_CASE("init's heap stays within its stated peak, and is freed") {
  for (const auto& [name, mib] :
       {std::pair("B-283", 16U), {"511", 16U}, {"B-571", 16U}, {"4093", 64U}}) {
    const std::size_t before = ledger.peak_bytes = ledger.live_bytes;
    const Field field(name);
    const std::size_t peak = ledger.peak_bytes - before;
    const std::size_t kept = ledger.live_bytes - before;
    CAPTURE(name);
    CHECK(peak <= mib << 20);
    CHECK(kept <= 256 << 10);
  }
}

TEST_CASE("calls on elements and arrays use no heap, blinded inversion included") {
  for (const gfjit_options& options : on_every_target(estimating())) {
    const Handle handle("B-233", options);
    const gfjit_field* field = handle.get();
    constexpr std::size_t count = 1500;
    std::vector<std::uint64_t> array(4 * count, 2);
    std::uint64_t* x = array.data();
    std::array<char, 61> text{};
    const long before = ledger.heap_requests;
    gfjit_invert_many(field, x, x, count);
    gfjit_multiply_many(field, x, x, x, count);
    gfjit_multiply_add_many(field, x, x, x, nullptr, count);
    gfjit_power(field, x, x, x, 9);
    gfjit_frobenius(field, x, x, 100);
    gfjit_dot(field, x, x + 8, x + 8, 14);  // equal terms, which cancel
    const std::array statuses{gfjit_solve_quadratic(field, x, x),
                              gfjit_invert_blinded(field, x, x, nullptr, nullptr),
                              gfjit_check_many(field, nullptr, x, count),
                              gfjit_to_hex(field, text.data(), text.size(), x),
                              gfjit_from_hex(field, x, text.data(), 60)};
    const long requests = ledger.heap_requests - before;
    CHECK(statuses == std::array<gfjit_status, 5>{});
    CHECK(requests == 0);
  }
}

TEST_CASE("calls on an extension field use no heap") {
  for (const gfjit_isa isa : {GFJIT_ISA_PORTABLE, GFJIT_ISA_BEST}) {
    gfjit_options options = estimating(64 << 10);
    options.max_isa = isa;
    const Field field("p=257,m=4,w=3", options);
    std::array<std::uint64_t, 8> x{};
    std::array<char, std::size_t{4} * GFJIT_DECIMAL_BYTES> text{};
    const long before = ledger.heap_requests;
    const gfjit_status read = gfjit_from_decimal(field.get(), x.data(), "1,2,3,4", 7);
    gfjit_frobenius(field.get(), x.data(), x.data(), 3);
    gfjit_invert_many(field.get(), x.data(), x.data(), 2);
    gfjit_square_fn(field.get())(x.data(), x.data());
    gfjit_sqrt(field.get(), x.data(), x.data());
    x[1] = gfjit_trace_residue(field.get(), x.data());
    x[0] = gfjit_norm(field.get(), x.data());
    const gfjit_status written = gfjit_to_decimal(field.get(), text.data(), text.size(), x.data());
    const long requests = ledger.heap_requests - before;
    CHECK((read == GFJIT_OK && written == GFJIT_OK && requests == 0));
  }
}

#ifdef GFJIT_CURVES
TEST_CASE("a multiset has its stated size, and its calls use no more heap") {
  for (const gfjit_options& options : on_every_target(estimating())) {
    const Curve curve("K-283", options);
    for (const std::uint32_t flags : {0U, GFJIT_MULTISET_UNBUFFERED}) {
      const std::size_t bytes_before = ledger.live_bytes;
      Multiset set(curve, GFJIT_MULTISET_BLAKE2S, flags);
      const std::size_t bytes = ledger.live_bytes - bytes_before;
      CHECK(bytes < (flags == 0 ? 500U : 2U) << 10);
      const std::string text(700, 'x');
      std::array<std::uint8_t, 36> digest{};
      const long before = ledger.heap_requests;
      for (std::size_t size = 0; size < text.size(); size += flags == 0 ? 1 : 50)
        set.add({text.data(), size});
      set.append(text);
      set.remove(text);
      set.add_times(text, 5);
      set.merge(set);
      const bool works =
          set.equals(set) &&
          gfjit_multiset_digest(set.get(), digest.data(), digest.size()) == GFJIT_OK &&
          gfjit_multiset_load_digest(set.get(), digest.data(), digest.size()) == GFJIT_OK;
      const long requests = ledger.heap_requests - before;
      CHECK(works);
      CHECK(requests == 0);
    }
  }
}

TEST_CASE("calls on keys use no heap") {
  const Curve curve("K-163", estimating(64 << 10));
  std::array<std::array<std::uint8_t, GFJIT_CURVE_MAX_BYTES>, 6> rooms{};
  int failures = 0;
  auto result = [&, room = rooms.begin()](auto call, auto... arguments) mutable {
    std::size_t size = room->size();
    failures += call(curve.get(), room->data(), &size, arguments...) == GFJIT_OK ? 0 : 1;
    return gfjit_slice{(room++)->data(), size};
  };
  const long before = ledger.heap_requests;
  const gfjit_slice key = result(gfjit_key_generate, nullptr, nullptr);
  const gfjit_slice point = result(gfjit_key_public, key);
  const gfjit_slice compressed = result(gfjit_point_convert, point, GFJIT_POINT_COMPRESSED);
  result(gfjit_ecdh, key, compressed);
  result(gfjit_point_multiply_both_var, key, key, point);
  const gfjit_slice signature = result(gfjit_ecdsa_sign, key, GFJIT_SHA384, point, GFJIT_ECDSA_DER);
  const gfjit_status status =
      gfjit_ecdsa_verify(curve.get(), signature, point, GFJIT_SHA384, point, GFJIT_ECDSA_DER);
  const long requests = ledger.heap_requests - before;
  CHECK(failures == 0);
  CHECK(status == GFJIT_OK);
  CHECK(requests == 0);
}
#endif

}  // namespace
}  // namespace gfjit::test
