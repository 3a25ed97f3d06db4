// What a field does to the process that holds it: mappings, memory, threads, forks and output.
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <latch>
#include <random>
#include <set>
#include <thread>

#include "field/names/modulus.hpp"
#include "runtime/handle.hpp"
#include "runtime/process.hpp"
#include "support/random.hpp"

namespace gfjit::test {
namespace {

using field::Polynomial;

// For use where Catch2's assertions may not run.
bool inverts_two(const gfjit_field* ghash) {
  std::array<std::uint64_t, 2> x{2, 0};
  gfjit_invert_fn(ghash)(x.data(), x.data());
  return x == std::array<std::uint64_t, 2>{0x43, std::uint64_t{1} << 63};
}

bool new_field_works(const gfjit_options& options) {
  gfjit_field* field = nullptr;
  const bool works = gfjit_init_with(&field, "ghash", &options) == GFJIT_OK && inverts_two(field);
  gfjit_free(field);
  return works;
}

TEST_CASE("the tables are read-only and inside the budget, by what is mapped") {
  const std::size_t before = anonymous_bytes("r--p");
  std::size_t plans_with_tables = 0;
  std::size_t plans_with_pages = 0;
  for (const char* name : {"aes", "127,63", "B-233", "B-571"}) {
    for (const std::size_t budget :
         std::initializer_list<std::size_t>{0, page_bytes - 1, page_bytes, 70'000, 1 << 20,
                                            (2 << 20) - 1, 2 << 20, 3 << 20, SIZE_MAX}) {
      INFO(name << " in " << budget);
      gfjit_options options = estimating(budget);
      if (budget % 3 == 0) options.effort = GFJIT_EFFORT_MEASURE;
      const Handle handle(name, options);
      const nlohmann::json plan = handle.plan();
      const std::size_t mapped = anonymous_bytes("r--p") - before;
      CHECK(mapped <= budget);
      const std::size_t tables = plan["table_bytes"];
      CHECK(plan["mapped_bytes"] == (tables <= page_bytes ? tables : mapped));
      CHECK(tables <= (mapped == 0 ? std::min(budget, page_bytes) : mapped));
      CHECK((mapped == 0) == (tables <= page_bytes));
      CHECK((plan["pages"] == "none") == (tables == 0));
      CHECK(anonymous_bytes("rwxp") == 0);
      plans_with_tables += tables > 0 ? 1 : 0;
      plans_with_pages += mapped > 0 ? 1 : 0;
    }
  }
  // Two of the fields gain by tables on any target, in the budgets that hold many.
  CHECK(plans_with_tables >= 10);
  CHECK(plans_with_pages > 0);
  CHECK(anonymous_bytes("r--p") == before);
}

TEST_CASE("tables that fit one small page lie among the code, and count at their own size") {
  for (const gfjit_options& options : on_every_target(estimating(1000))) {
    const std::array<gfjit_step, 4> steps{
        {{2, 0, 0}, {3, 0, 0}, {6, 3, GFJIT_METHOD_MAP}, {7, 0, 0}}};
    gfjit_field* field = nullptr;
    REQUIRE(gfjit_init_with_chain(&field, "aes", &options, steps.data(), steps.size()) == GFJIT_OK);
    std::uint64_t x = 0x53;
    gfjit_invert_fn(field)(&x, &x);
    CHECK(x == 0xca);
    char* text = nullptr;
    REQUIRE(gfjit_dump(&text, field, GFJIT_FORMAT_TEXT) == GFJIT_OK);
    const bool is_emitted = gfjit_isa_in_use(field) != GFJIT_ISA_PORTABLE;
    CHECK(std::string(text).find(is_emitted ? "bytes of tables, among the code"
                                            : "bytes of tables, on the heap") != std::string::npos);
    gfjit_free_text(text);
    gfjit_free(field);
  }
}

TEST_CASE("huge pages can be turned off") {
  gfjit_options options = estimating(4 << 20);
  options.huge_pages = GFJIT_HUGE_PAGES_OFF;
  const nlohmann::json plan = Handle("B-233", options).plan();
  CHECK(plan["pages"] == "small");
  CHECK(plan["mapped_bytes"].get<std::size_t>() - plan["table_bytes"].get<std::size_t>() <
        page_bytes);
}

TEST_CASE("a kernel touches no byte outside its operands, even for an unreduced input") {
  // Three pages, of which only the middle one can be used.
  auto* region = static_cast<char*>(
      mmap(nullptr, 3 * page_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  REQUIRE(mprotect(region + page_bytes, page_bytes, PROT_READ | PROT_WRITE) == 0);
  const std::span page(reinterpret_cast<std::uint64_t*>(region + page_bytes), page_bytes / 8);
  std::mt19937_64 rng(1);
  for (const int degree : {5, 64, 65, 163, 233, 283, 330, 409, 512, 571, 700}) {
    const field::BinaryField field(field::low_weight_modulus(degree));
    const auto words = static_cast<std::size_t>(field.words());
    for (const gfjit_options& options : on_every_target(estimating(1 << 20))) {
      const Handle handle(std::to_string(degree), options);
      const gfjit_unary_fn invert = gfjit_invert_fn(handle.get());
      for (const auto& [out, in] : {std::pair(page.first(words), page.last(words)),
                                    {page.last(words), page.first(words)}}) {
        std::ranges::fill(page, ~std::uint64_t{0});
        invert(out.data(), in.data());
        const Polynomial a = random_polynomial(rng, degree);
        std::ranges::copy(a.to_words(field.words()), in.begin());
        invert(out.data(), in.data());
        CHECK(Polynomial(out) == field.invert(a));
        CHECK(Polynomial(in) == a);
        CHECK(std::ranges::all_of(page.subspan(words, page.size() - 2 * words),
                                  [](std::uint64_t word) { return ~word == 0; }));
      }
    }
  }
  munmap(region, 3 * page_bytes);
}

TEST_CASE("no kernel starts its mapping, since a sanitized caller reads what lies before") {
  const auto starts_mapping = [](auto kernel) {
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
      if (std::stoull(line, nullptr, 16) == reinterpret_cast<std::uintptr_t>(kernel)) return true;
    }
    return false;
  };
  const Handle handle("aes", estimating());
  CHECK_FALSE(starts_mapping(gfjit_invert_fn(handle.get())));
  gfjit_map* map = nullptr;
  REQUIRE(gfjit_map_init_frobenius(&map, handle.get(), 1, 0) == GFJIT_OK);
  CHECK_FALSE(starts_mapping(gfjit_map_fn(map)));
  gfjit_map_free(map);
}

TEST_CASE("hundreds of fields can be alive on every path, and come and go") {
  for (const gfjit_isa isa : {GFJIT_ISA_PORTABLE, GFJIT_ISA_BEST}) {
    gfjit_options options = estimating(0);
    options.max_isa = isa;
    std::vector<Handle> handles;
    handles.reserve(512);
    for (int i = 0; i < 512; ++i) handles.emplace_back(std::to_string(2 + i % 9), options);
    for (int i = 511; i >= 0; --i) {
      // x * (f >> 1) = f + 1
      REQUIRE(handles.back().invert(Polynomial::monomial(1)) ==
              field::low_weight_modulus(2 + i % 9) >> 1);
      handles.pop_back();
    }
  }
}

TEST_CASE("500 portable fields can be alive with every operation named") {
  if (is_thinned) SKIP_TEST("it is too slow in this build");
  gfjit_options options = estimating(1 << 20);
  options.max_isa = GFJIT_ISA_PORTABLE;
  options.operations = every_operation;
  std::vector<Handle> handles;
  while (handles.size() < 500) handles.emplace_back("B-163", options);
  CHECK(handles.back().invert("1") == "1");
}

TEST_CASE("a pointer serves many threads and a forked child while other fields come and go") {
  for (const gfjit_options& options : on_every_target(estimating(2 << 20))) {
    const Handle shared("ghash", options);
    std::atomic<int> failures = 0;
    {
      std::vector<std::jthread> threads;
      threads.reserve(4);
      for (int t = 0; t < 4; ++t) {
        threads.emplace_back([&] {
          failures += new_field_works(options) ? 0 : 1;
          for (int i = 0; i < 1000; ++i) failures += inverts_two(shared.get()) ? 0 : 1;
        });
      }
    }
    CHECK(failures == 0);
    CHECK(in_child([&] { return new_field_works(options) && inverts_two(shared.get()) ? 0 : 1; }) ==
          0);
    CHECK(inverts_two(shared.get()));
  }
}

TEST_CASE("nothing is printed unless GFJIT_LOG asks") {
  const auto output_with = [](const char* level) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::tmpfile(), std::fclose);
    std::fflush(nullptr);
    REQUIRE(in_child([&] {
              dup2(fileno(file.get()), STDOUT_FILENO);
              dup2(fileno(file.get()), STDERR_FILENO);
              setenv("GFJIT_LOG", level, 1);
              gfjit_field* field = nullptr;
              const bool is_right =
                  gfjit_init(&field, "x^4+1", 0) != GFJIT_OK && new_field_works(GFJIT_OPTIONS_INIT);
              std::fflush(nullptr);
              return is_right ? 0 : 1;
            }) == 0);
    std::string text(1 << 16, '\0');
    REQUIRE(std::fseek(file.get(), 0, SEEK_SET) == 0);
    text.resize(std::fread(text.data(), 1, text.size(), file.get()));
    return text;
  };
  CHECK(output_with("").empty());
  CHECK(output_with("info").find("target") != std::string::npos);
  CHECK(output_with("debug").size() > output_with("info").size());
  CHECK(output_with("Off").empty());
  CHECK(output_with("DEBUG").find("[debug]") != std::string::npos);
  const std::string unknown = output_with("loud");
  CHECK(unknown.find("GFJIT_LOG is 'loud'") != std::string::npos);
  CHECK(unknown.find("target") != std::string::npos);
  CHECK(unknown.find("[debug]") == std::string::npos);
}

TEST_CASE("a request to cancel a thread waits until the call has returned") {
  // With huge pages in reach, init reads files; those reads and getrandom are cancellation points.
  const auto work = [](void* finished) -> void* {
    pthread_cancel(pthread_self());
    const gfjit_options options = estimating(4 << 20);
    gfjit_field* field = nullptr;
    std::array<std::uint64_t, 4> x{2};
    *static_cast<bool*>(finished) =
        gfjit_init_with(&field, "B-233", &options) == GFJIT_OK &&
        gfjit_invert_blinded(field, x.data(), x.data(), nullptr, nullptr) == GFJIT_OK;
    gfjit_free(field);
    pthread_testcancel();
    return nullptr;
  };
  static bool finished = false;
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, nullptr, work, &finished) == 0);
  void* result = nullptr;
  REQUIRE(pthread_join(thread, &result) == 0);
  CHECK(finished);
  CHECK(result == PTHREAD_CANCELED);
}

TEST_CASE("each of a thousand threads has its own last error, and a later thread has none") {
  // More are alive at once than the library has room for in its own image.
  constexpr std::ptrdiff_t count = 1100;
  std::atomic<int> failures = 0;
  std::latch all_have_failed(count);
  const auto fail_and_look = [&](std::size_t size) {
    gfjit_options options = GFJIT_OPTIONS_INIT;
    options.size = static_cast<std::uint32_t>(size);
    gfjit_field* field = nullptr;
    failures += *gfjit_error_message() == '\0' ? 0 : 1;
    gfjit_init_with(&field, "aes", &options);
    const char* const message = gfjit_error_message();
    all_have_failed.arrive_and_wait();
    failures +=
        std::string(message).starts_with("options.size is " + std::to_string(size) + ";") ? 0 : 1;
  };
  {
    std::vector<std::jthread> threads;
    while (std::ssize(threads) < count) threads.emplace_back(fail_and_look, 2 * threads.size() + 1);
  }
  std::jthread([&] { failures += *gfjit_error_message() == '\0' ? 0 : 1; }).join();
  CHECK(failures == 0);
}

TEST_CASE("a thread keeps its last error across a fork, whatever the child's other threads do") {
  REQUIRE(gfjit_init(nullptr, "aes", 0) == GFJIT_ERROR_ARGUMENT);
  const char* const held = gfjit_error_message();
  const std::string cause = held;
  CHECK(in_child([&] {
          bool other_has_its_own = false;
          std::jthread([&] {
            const bool had_none = *gfjit_error_message() == '\0';
            gfjit_field* field = nullptr;
            gfjit_init(&field, "x^2+1", 0);
            other_has_its_own = had_none && gfjit_error_message() != held;
          }).join();
          return other_has_its_own && held == cause && gfjit_error_message() == cause;
        }) == 1);
}

TEST_CASE("threads that have ended leave no room taken for their errors") {
  std::set<const char*> places;
  for (int i = 0; i < 200; ++i) {
    std::jthread([&] {
      gfjit_init(nullptr, nullptr, 0);
      places.insert(gfjit_error_message());
    }).join();
  }
  // The kernel may know a thread for a little while after it is joined.
  CHECK(places.size() < 100);
}

}  // namespace
}  // namespace gfjit::test
