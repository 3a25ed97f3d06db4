// Makes, uses and frees every kind of handle on several threads at once, with logging on. It needs
// only the public API, so that it can run under ThreadSanitizer against any build of the library.
// Define GFJIT_WITHOUT_CURVES for a build that has none.
#include <gfjit/gfjit.h>
#ifndef GFJIT_WITHOUT_CURVES
#include <gfjit/curve.h>
#endif

#include <array>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr unsigned thread_count = 4;

using Element = std::array<std::uint64_t, 4>;

void expect(bool holds, const char* what) {
  if (holds) return;
  std::printf("failed: %s (the last error is \"%s\")\n", what, gfjit_error_message());
  std::fflush(stdout);
  std::_Exit(EXIT_FAILURE);
}

// The threads wait for each other by relaxed loads, which hide no race from the sanitizer.
template <class Work>
void on_every_thread(Work work) {
  std::atomic<unsigned> started{0};
  std::vector<std::thread> threads;
  threads.reserve(thread_count);
  for (unsigned number = 0; number < thread_count; ++number) {
    threads.emplace_back([&, number] {
      started.fetch_add(1, std::memory_order_relaxed);
      while (started.load(std::memory_order_relaxed) < thread_count) std::this_thread::yield();
      work(number);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

// Even threads get emitted code, and odd ones the portable path.
gfjit_options options_of(unsigned thread) {
  gfjit_options options = GFJIT_OPTIONS_INIT;
  options.effort = GFJIT_EFFORT_ESTIMATE;
  options.max_isa = thread % 2 == 0 ? GFJIT_ISA_BEST : GFJIT_ISA_PORTABLE;
  return options;
}

gfjit_field* new_field(const char* name, const gfjit_options& options) {
  gfjit_field* field = nullptr;
  expect(gfjit_init_with(&field, name, &options) == GFJIT_OK, name);
  return field;
}

void use_field(const gfjit_field* field) {
  constexpr std::size_t count = 40;
  const std::size_t words = gfjit_words(field);
  std::vector<std::uint64_t> array(count * words, 3);
  std::vector<std::uint64_t> inverses(array.size());
  gfjit_invert_many(field, inverses.data(), array.data(), count);
  Element x{};
  gfjit_invert_fn(field)(x.data(), array.data());
  expect(std::memcmp(x.data(), inverses.data(), words * sizeof x[0]) == 0, "a batch inverts");
  gfjit_multiply_fn(field)(x.data(), x.data(), array.data());
  expect(x == Element{1}, "an element times its inverse is 1");

  char* text = nullptr;
  expect(gfjit_dump(&text, field, GFJIT_FORMAT_JSON) == GFJIT_OK, "a dump");
  gfjit_free_text(text);
  expect(gfjit_save_profile(&text, field) == GFJIT_OK, "a saved profile");
  gfjit_free_text(text);
}

void use_map(const gfjit_field* field) {
  gfjit_map* map = nullptr;
  expect(gfjit_map_init_frobenius(&map, field, 9, 1 << 16) == GFJIT_OK, "a map");
  Element x{7};
  Element y{};
  gfjit_map_fn(map)(y.data(), x.data());
  gfjit_frobenius(field, x.data(), x.data(), 9);
  expect(x == y, "the map is that power of Frobenius");
  gfjit_map_free(map);
}

void keep_own_error(unsigned thread) {
  expect(*gfjit_error_message() == '\0', "a new thread has had no error");
  const std::string name = "thread" + std::to_string(thread);
  for (int round = 0; round < 20; ++round) {
    gfjit_field* field = nullptr;
    expect(gfjit_init(&field, name.c_str(), 0) == GFJIT_ERROR_SYNTAX, "a bad name is refused");
    std::this_thread::yield();
    expect(std::strstr(gfjit_error_message(), name.c_str()) != nullptr, "the error is its own");
  }
}

void use_fields() {
  // These are the process's first calls, so whatever is set up on first use is raced for.
  std::array<gfjit_field*, thread_count> fields{};
  on_every_thread([&](unsigned thread) {
    fields[thread] = new_field(thread < 2 ? "ghash" : "p=2013265921,m=4,w=11", options_of(thread));
    keep_own_error(thread);
  });
  on_every_thread([&](unsigned thread) {
    keep_own_error(thread);
    for (const gfjit_field* shared : fields) use_field(shared);
    use_map(fields[thread % 2]);
    gfjit_options options = options_of(thread);
    options.effort = GFJIT_EFFORT_MEASURE;
    options.time_limit_ms = 20;
    for (const char* name : {"31", "p=257,m=4,w=3"}) {
      gfjit_field* own = new_field(name, options);
      use_field(own);
      gfjit_free(own);
    }
  });
  on_every_thread([&](unsigned thread) { gfjit_free(fields[thread_count - 1 - thread]); });
}

#ifndef GFJIT_WITHOUT_CURVES
gfjit_curve* new_curve(const char* name, gfjit_options options) {
  options.budget_bytes = 64 << 10;
  gfjit_curve* curve = nullptr;
  expect(gfjit_curve_init_with(&curve, name, &options) == GFJIT_OK, name);
  return curve;
}

void use_multisets(const gfjit_curve* curve) {
  gfjit_multiset* rising = nullptr;
  gfjit_multiset* falling = nullptr;
  expect(gfjit_multiset_init(&rising, curve, GFJIT_MULTISET_BLAKE2S, 0) == GFJIT_OK &&
             gfjit_multiset_init(&falling, curve, GFJIT_MULTISET_BLAKE2S,
                                 GFJIT_MULTISET_UNBUFFERED) == GFJIT_OK,
         "multisets");
  constexpr int last = 9;
  for (int up = 0, down = last; up <= last; ++up, --down) {
    gfjit_multiset_add(rising, &up, sizeof up);
    gfjit_multiset_add(falling, &down, sizeof down);
  }
  bool equal = false;
  expect(gfjit_multiset_equal(rising, &equal, falling) == GFJIT_OK && equal, "order is ignored");
  gfjit_multiset_free(rising);
  gfjit_multiset_free(falling);
}

struct Output {
  std::array<std::uint8_t, GFJIT_CURVE_MAX_BYTES> bytes{};
  std::size_t size = GFJIT_CURVE_MAX_BYTES;

  [[nodiscard]] gfjit_slice slice() const { return {bytes.data(), size}; }
};

void use_keys(const gfjit_curve* curve) {
  Output key;
  Output point;
  Output signature;
  const gfjit_slice message{"message", 7};
  expect(gfjit_key_generate(curve, key.bytes.data(), &key.size, nullptr, nullptr) == GFJIT_OK &&
             gfjit_key_public(curve, point.bytes.data(), &point.size, key.slice()) == GFJIT_OK &&
             gfjit_ecdsa_sign(curve, signature.bytes.data(), &signature.size, key.slice(),
                              GFJIT_SHA256, message, 0) == GFJIT_OK &&
             gfjit_ecdsa_verify(curve, signature.slice(), point.slice(), GFJIT_SHA256, message,
                                0) == GFJIT_OK,
         "a signature verifies");
}

// On y^2 = x^3 + x + 1, twice (0, 1) is (1/4, -9/8).
void use_weierstrass_curve(const gfjit_field* field) {
  const Element one{1};
  gfjit_oef_curve* curve = nullptr;
  expect(gfjit_oef_curve_init(&curve, field, one.data(), one.data(), 0) == GFJIT_OK, "a curve");
  std::array<std::uint64_t, 9> point{0, 0, 0, 0, 1, 0, 0, 0, 1};
  expect(gfjit_oef_point_add_var(curve, point.data(), point.data(), point.data()) == GFJIT_OK &&
             4 * point[0] % gfjit_characteristic(field) == 1,
         "a point doubles");
  gfjit_oef_curve_free(curve);
}

void use_curves() {
  std::array<gfjit_curve*, thread_count> curves{};
  on_every_thread([&](unsigned thread) {
    curves[thread] = new_curve(thread % 2 == 0 ? "K-163" : "31,a=1,b=1", options_of(thread));
  });
  gfjit_field* extension = new_field("p=257,m=4,w=3", options_of(0));
  on_every_thread([&](unsigned thread) {
    use_keys(curves[0]);
    for (const gfjit_curve* shared : curves) use_multisets(shared);
    use_weierstrass_curve(extension);
    gfjit_curve_free(new_curve("31,a=1,b=1", options_of(thread)));
  });
  gfjit_free(extension);
  on_every_thread([&](unsigned thread) { gfjit_curve_free(curves[thread_count - 1 - thread]); });
}
#endif

}  // namespace

int main() {
  // The log goes to a file, while the sanitizer's reports still go to descriptor 2.
  std::FILE* const log = std::tmpfile();
  expect(log != nullptr, "a temporary file");
  stderr = log;
  setenv("GFJIT_LOG", "debug", 1);

  use_fields();
#ifndef GFJIT_WITHOUT_CURVES
  use_curves();
#endif
  expect(std::fseek(log, 0, SEEK_END) == 0 && std::ftell(log) > 0, "something was logged");
  return EXIT_SUCCESS;
}
