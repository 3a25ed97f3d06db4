// The C API on a heap that refuses. This program replaces malloc, which operator new calls too.
#include <malloc.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <gfjit/curve.hpp>
#include <random>

#include "runtime/handle.hpp"

namespace {

struct Heap {
  long requests = 0;
  long live_blocks = 0;
  std::size_t live_bytes = 0;
  std::size_t peak_bytes = 0;
  long first_refused = 0;
  long last_refused = -1;

  bool refuses() {
    const long number = requests++;
    if (number < first_refused || number > last_refused) return false;
    errno = ENOMEM;
    return true;
  }
  void* counted(void* block) {
    live_blocks += block == nullptr ? 0 : 1;
    live_bytes += malloc_usable_size(block);
    peak_bytes = std::max(peak_bytes, live_bytes);
    return block;
  }
  void* uncounted(void* block) {
    live_blocks -= block == nullptr ? 0 : 1;
    live_bytes -= malloc_usable_size(block);
    return block;
  }
};

constinit Heap heap;

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): glibc's own names
extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void __libc_free(void*);

void* malloc(std::size_t size) noexcept {
  return heap.refuses() ? nullptr : heap.counted(__libc_malloc(size));
}
void* calloc(std::size_t count, std::size_t size) noexcept {
  return heap.refuses() ? nullptr : heap.counted(__libc_calloc(count, size));
}
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return heap.refuses() ? nullptr : heap.counted(__libc_memalign(alignment, size));
}
void* realloc(void* block, std::size_t size) noexcept {
  if (block == nullptr) return malloc(size);
  return heap.refuses() ? nullptr : heap.counted(__libc_realloc(heap.uncounted(block), size));
}
void free(void* block) noexcept { __libc_free(heap.uncounted(block)); }
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace gfjit::test {
namespace {

// The areas that could hold a field's code or tables: anonymous, and sealed against writing.
long sealed_areas() {
  std::ifstream maps("/proc/self/maps");
  long count = 0;
  for (std::string line; std::getline(maps, line);)
    count += line.find(" r-") != std::string::npos && line.find('/') == std::string::npos ? 1 : 0;
  return count;
}

struct Outcome {
  gfjit_status status = GFJIT_OK;
  bool is_right = false;  // the result if the call worked, else a null in its place
};

// Refuses each of the call's requests in turn, or a sample of them: that one alone, and then all
// from that one on. `call` frees what it makes, and makes no request of its own.
template <class Call>
void check_refusals(long samples, Call call) {
  gfjit_init(nullptr, nullptr, 0);     // the thread keeps its error buffer
  REQUIRE(call().status == GFJIT_OK);  // and the process keeps what it loads once
  const long areas = sealed_areas();
  const long start = heap.requests;
  call();
  const long total = heap.requests - start;

  std::mt19937_64 rng(1);
  const auto stride = static_cast<std::uint64_t>(std::max(total / samples, 1L));
  long failures = 0;
  for (long n = 0; n < total; n += 1 + static_cast<long>(rng() % (2 * stride - 1))) {
    for (const long more : {0L, 1L << 40}) {
      const long blocks = heap.live_blocks;
      heap.first_refused = heap.requests + n;
      heap.last_refused = heap.first_refused + more;
      const Outcome outcome = call();
      heap.last_refused = -1;
      const long leaked = heap.live_blocks - blocks;
      CAPTURE(n, total, more, gfjit_error_message());
      REQUIRE((outcome.status == GFJIT_OK || outcome.status == GFJIT_ERROR_MEMORY));
      REQUIRE(outcome.is_right);
      REQUIRE(leaked == 0);
      failures += outcome.status == GFJIT_OK ? 0 : 1;
    }
  }
  CHECK(failures > 0);
  CHECK(sealed_areas() == areas);
}

void check_init(long samples, const char* name, const gfjit_options& options) {
  CAPTURE(name, options.max_isa, options.effort);
  using Element = std::array<std::uint64_t, 4>;
  const Element x{2};
  Element inverse{};
  gfjit_invert_fn(Handle(name, options).get())(inverse.data(), x.data());
  check_refusals(samples, [&] {
    gfjit_field* field = nullptr;
    const gfjit_status status = gfjit_init_with(&field, name, &options);
    if (status != GFJIT_OK) return Outcome{status, field == nullptr};
    Element y{};
    gfjit_invert_fn(field)(y.data(), x.data());
    gfjit_free(field);
    return Outcome{status, y == inverse};
  });
}

TEST_CASE("an init that is refused memory works or says so, and leaks nothing") {
  for (const gfjit_isa isa : {GFJIT_ISA_PORTABLE, GFJIT_ISA_BEST}) {
    gfjit_options options = estimating(64 << 10);
    options.max_isa = isa;
    check_init(200, "aes", options);
    check_init(40, "ghash", options);
    check_init(40, "127,126", options);
  }
  check_init(20, "B-163", estimating(4 << 20));
  gfjit_options options = GFJIT_OPTIONS_INIT;
  check_init(20, "31", options);
  options = estimating(64 << 10);
  options.operations = every_operation;
  options.quadratic = 1;
  check_init(60, "31", options);
}

TEST_CASE("a dump that is refused memory is whole or an error, and leaks nothing") {
  for (const gfjit_isa isa : {GFJIT_ISA_PORTABLE, GFJIT_ISA_BEST}) {
    gfjit_options options = estimating();
    options.max_isa = isa;
    for (const char* name : {"aes", "B-163"}) {
      const Handle handle(name, options);
      for (const gfjit_format format :
           {GFJIT_FORMAT_TEXT, GFJIT_FORMAT_JSON, GFJIT_FORMAT_DOT, GFJIT_FORMAT_ASM}) {
        CAPTURE(name, isa, format);
        const std::string whole = handle.dump(format);
        // The listing's few requests hide among the compiler's, so the small field tries them all.
        check_refusals(gfjit_degree(handle.get()) == 8 ? 100'000 : 200, [&] {
          char* text = nullptr;
          const gfjit_status status = gfjit_dump(&text, handle.get(), format);
          const bool is_right = status == GFJIT_OK ? whole == text : text == nullptr;
          gfjit_free_text(text);
          return Outcome{status, is_right};
        });
      }
    }
  }
}

TEST_CASE("profiles, chains, frontiers and maps that are refused memory work or say so") {
  gfjit_options options = estimating(16 << 10);
  options.require_profile = 1;
  const Field first("24", options);
  const std::string saved = first.save_profile();
  const Frontier frontier(first);
  const std::array<gfjit_step, 6> steps{
      {{2, 0, 0}, {3, 0, 0}, {5, 0, 0}, {10, 0, 0}, {20, 0, 0}, {23, 0, 0}}};
  const auto check_making = [](auto make, auto release, auto object) {
    check_refusals(150, [&] {
      const gfjit_status status = make(&object);
      const bool is_right = (status == GFJIT_OK) == (object != nullptr);
      release(object);
      return Outcome{status, is_right};
    });
  };
  gfjit_field* const field = nullptr;
  check_making([&](auto out) { return gfjit_save_profile(out, first.get()); }, gfjit_free_text,
               static_cast<char*>(nullptr));
  check_making(
      [&](auto out) {
        return gfjit_init_from_profile(out, "24", &options, saved.data(), saved.size());
      },
      gfjit_free, field);
  check_making(
      [&](auto out) {
        return gfjit_init_with_chain(out, "24", &options, steps.data(), steps.size());
      },
      gfjit_free, field);
  check_making([&](auto out) { return gfjit_init_from_frontier(out, frontier.get(), 0, 0); },
               gfjit_free, field);
  check_making([&](auto out) { return gfjit_frontier_init(out, first.get(), nullptr, nullptr); },
               gfjit_frontier_free, static_cast<gfjit_frontier*>(nullptr));
  std::array<std::uint64_t, 24> images{};
  for (std::size_t i = 0; i < images.size(); ++i) images[i] = (std::uint64_t{2} << i) - 1;
  check_making(
      [&](auto out) { return gfjit_map_init_inverse(out, first.get(), images.data(), 1 << 16); },
      gfjit_map_free, static_cast<gfjit_map*>(nullptr));
}

TEST_CASE("init's heap stays within its stated peak, and is freed") {
  for (const auto& [name, mib] :
       {std::pair("B-283", 16U), {"511", 16U}, {"B-571", 16U}, {"4093", 64U}}) {
    const std::size_t before = heap.peak_bytes = heap.live_bytes;
    const Field field(name);
    const std::size_t peak = heap.peak_bytes - before;
    const std::size_t kept = heap.live_bytes - before;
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
    const long before = heap.requests;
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
    const long requests = heap.requests - before;
    CHECK(statuses == std::array<gfjit_status, 5>{});
    CHECK(requests == 0);
  }
}

TEST_CASE("an extension field that is refused memory says so, and its calls use no heap") {
  for (const gfjit_isa isa : {GFJIT_ISA_PORTABLE, GFJIT_ISA_BEST}) {
    gfjit_options options = estimating(64 << 10);
    options.max_isa = isa;
    const Field field("p=257,m=4,w=3", options);
    const std::string saved = field.save_profile();

    constexpr long samples = 300;
    for (const std::size_t profile_bytes : {std::size_t{0}, saved.size()}) {
      check_refusals(samples, [&] {
        gfjit_field* made = nullptr;
        gfjit_status status =
            gfjit_init_from_profile(&made, "p=257,m=4,w=3", &options, saved.data(), profile_bytes);
        const bool is_right = (status == GFJIT_OK) == (made != nullptr);
        char* text = nullptr;
        if (status == GFJIT_OK)
          status = profile_bytes == 0 ? gfjit_save_profile(&text, made)
                                      : gfjit_dump(&text, made, GFJIT_FORMAT_JSON);
        gfjit_free_text(text);
        gfjit_free(made);
        return Outcome{status, is_right};
      });
    }
#ifdef GFJIT_CURVES
    const std::array<std::uint64_t, 4> one{1};
    check_refusals(samples, [&] {
      gfjit_oef_curve* made = nullptr;
      const gfjit_status status = gfjit_oef_curve_init(&made, field.get(), one.data(), one.data(),
                                                       GFJIT_COORDINATES_PROJECTIVE);
      const bool is_right = (status == GFJIT_OK) == (made != nullptr);
      gfjit_oef_curve_free(made);
      return Outcome{status, is_right};
    });
#endif
    std::array<std::uint64_t, 8> x{};
    std::array<char, std::size_t{4} * GFJIT_DECIMAL_BYTES> text{};
    const long before = heap.requests;
    const gfjit_status read = gfjit_from_decimal(field.get(), x.data(), "1,2,3,4", 7);
    gfjit_frobenius(field.get(), x.data(), x.data(), 3);
    gfjit_invert_many(field.get(), x.data(), x.data(), 2);
    x[0] = gfjit_norm(field.get(), x.data());
    const gfjit_status written = gfjit_to_decimal(field.get(), text.data(), text.size(), x.data());
    const long requests = heap.requests - before;
    CHECK((read == GFJIT_OK && written == GFJIT_OK && requests == 0));
  }
}

#ifdef GFJIT_CURVES
TEST_CASE("curves and multisets that are refused memory work or say so") {
  const gfjit_options options = estimating(16 << 10);
  const Curve curve("31,a=1,b=1", options);
  const std::string saved = Multiset(curve).save();
  check_refusals(100, [&] {
    gfjit_curve* made = nullptr;
    const gfjit_status status = gfjit_curve_init_with(&made, "31,a=1,b=1", &options);
    const bool is_right = (status == GFJIT_OK) == (made != nullptr);
    gfjit_curve_free(made);
    return Outcome{status, is_right};
  });
  check_refusals(1000, [&] {
    gfjit_multiset* set = nullptr;
    char* text = nullptr;
    gfjit_status status = gfjit_multiset_init(&set, curve.get(), GFJIT_MULTISET_BLAKE2S, 0);
    if (status == GFJIT_OK) status = gfjit_multiset_resume(set, saved.data(), saved.size());
    if (status == GFJIT_OK) status = gfjit_multiset_save(&text, set);
    const bool is_right = status == GFJIT_OK ? saved == text : text == nullptr;
    gfjit_free_text(text);
    gfjit_multiset_free(set);
    return Outcome{status, is_right};
  });
}

TEST_CASE("a multiset has its stated size, and its calls use no more heap") {
  for (const gfjit_options& options : on_every_target(estimating())) {
    const Curve curve("K-283", options);
    for (const std::uint32_t flags : {0U, GFJIT_MULTISET_UNBUFFERED}) {
      const std::size_t bytes_before = heap.live_bytes;
      Multiset set(curve, GFJIT_MULTISET_BLAKE2S, flags);
      const std::size_t bytes = heap.live_bytes - bytes_before;
      CHECK(bytes < (flags == 0 ? 400U : 2U) << 10);
      const std::string text(700, 'x');
      std::array<std::uint8_t, 36> digest{};
      const long before = heap.requests;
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
      const long requests = heap.requests - before;
      CHECK(works);
      CHECK(requests == 0);
    }
  }
}

TEST_CASE("a standard curve that is refused memory says so, and its calls on keys use no heap") {
  const gfjit_options options = estimating(64 << 10);
  check_refusals(25, [&] {
    gfjit_curve* made = nullptr;
    const gfjit_status status = gfjit_curve_init_with(&made, "K-163", &options);
    const bool is_right = (status == GFJIT_OK) == (made != nullptr);
    gfjit_curve_free(made);
    return Outcome{status, is_right};
  });

  const Curve curve("K-163", options);
  std::array<std::array<std::uint8_t, GFJIT_CURVE_MAX_BYTES>, 6> rooms{};
  int failures = 0;
  auto result = [&, room = rooms.begin()](auto call, auto... arguments) mutable {
    std::size_t size = room->size();
    failures += call(curve.get(), room->data(), &size, arguments...) == GFJIT_OK ? 0 : 1;
    return gfjit_slice{(room++)->data(), size};
  };
  const long before = heap.requests;
  const gfjit_slice key = result(gfjit_key_generate, nullptr, nullptr);
  const gfjit_slice point = result(gfjit_key_public, key);
  const gfjit_slice compressed = result(gfjit_point_convert, point, GFJIT_POINT_COMPRESSED);
  result(gfjit_ecdh, key, compressed);
  result(gfjit_point_multiply_both_var, key, key, point);
  const gfjit_slice signature = result(gfjit_ecdsa_sign, key, GFJIT_SHA384, point, GFJIT_ECDSA_DER);
  const gfjit_status status =
      gfjit_ecdsa_verify(curve.get(), signature, point, GFJIT_SHA384, point, GFJIT_ECDSA_DER);
  const long requests = heap.requests - before;
  CHECK(failures == 0);
  CHECK(status == GFJIT_OK);
  CHECK(requests == 0);
}
#endif

}  // namespace
}  // namespace gfjit::test
