// Kernels in their host process: on small stacks, on many threads, after a fork, and in great
// numbers.
#include <pthread.h>

#include <latch>
#include <thread>

#include "formula/checks.hpp"
#include "formula/large_texts.hpp"
#include "formula/repeated_row.hpp"
#include "runtime/process.hpp"
#include "support/refusal.hpp"

namespace gfjit::test {
namespace {

// The guard is as large as the stack, so that no frame can step over it.
void on_128_kib_stack(std::function<void()> work) {
  constexpr std::size_t bytes = 128 << 10;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  REQUIRE(pthread_attr_setstacksize(&attributes, bytes) == 0);
  REQUIRE(pthread_attr_setguardsize(&attributes, bytes) == 0);
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, start, &work) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST_CASE("a formula at the limits is compiled, run and dumped on a 128 KiB stack") {
  if (is_sanitized) SKIP_TEST("the sanitizers enlarge the stack");
  std::mt19937_64 rng(41);
  for (const gfjit_options& options : on_every_kind_of_lane(estimating(0))) {
    for (const char* name : {"13", "ghash", "B-571", "4096", "p=2^64-2^32+1,m=64,w=7"}) {
      if (is_thinned_out(rng, 12)) continue;
      CAPTURE(name, options.max_isa, options.disabled_features);
      const Handle field(name, options);
      const std::size_t words = gfjit_words(field.get());
      RepeatedRow row(field.get(), words > 2 ? 9 : 70);
      const auto check = [&](const std::string& text, const Element& y) {
        std::optional<FormulaHandle> formula;
        on_128_kib_stack([&] { formula.emplace(field, text); });
        const gfjit_formula* made = formula.value().get();
        char* dump = nullptr;
        on_128_kib_stack([&] {
          row.run(gfjit_formula_fn(made));
          gfjit_formula_dump(&dump, made, GFJIT_FORMAT_TEXT);
        });
        CHECK(row.gave(y));
        CHECK(dump != nullptr);
        gfjit_free_text(dump);
      };
      // The division adds its own scratch.
      const std::size_t values = most_live_values(words) - 4;
      check(live_text(values) + "/(a + b)", row.with_live(values) / (row.a + row.b));
      if (words <= 2) {
        check(nested_text("b + a*(", GFJIT_FORMULA_MAX_NESTING),
              row.horner(GFJIT_FORMULA_MAX_NESTING));
      }
    }
  }
}

TEST_CASE("a matrix in the largest field is inverted on a 128 KiB stack") {
  if (is_sanitized) SKIP_TEST("the sanitizers enlarge the stack");
  const Handle field("4096", estimating(0));
  constexpr std::size_t n = 20;
  Words entries(n * n * 64);
  for (std::size_t i = 0; i < n; ++i) entries[64 * (i * n + n - 1 - i)] = 1;
  Words inverse(entries.size());
  on_128_kib_stack([&] { gfjit_matrix_invert(field.get(), inverse.data(), entries.data(), n); });
  CHECK((inverse == entries));
}

// With each thing that needs scratch: a uniform to prepare, a division and a sum.
Script script_with_scratch(const ReferenceField& reference) {
  Script script(reference);
  const Expression a = script.in("a");
  const Expression r = script.uniform("r");
  script.sum("s", script.out("y", r * r / (a + r)) * a);
  return script;
}

TEST_CASE("threads share a kernel while they compile their own, and a forked child does too") {
  std::mt19937_64 rng(42);
  for_each_kind_of_field([&](const ReferenceField& reference) {
    const Script script = script_with_scratch(reference);
    const std::string text = script.text();
    const std::uint32_t bits = reference.widths().front();
    // Each has a uniform of its own.
    std::array<Answers, 4> answers;
    for (Answers& each : answers) each = script.answers(7, rng);
    for (const gfjit_isa isa : {GFJIT_ISA_PORTABLE, GFJIT_ISA_BEST}) {
      if (is_thinned_out(rng, 4)) continue;
      INFO(describe(reference, capped_at(isa)));
      const Handle field = field_for(reference, capped_at(isa));
      const FormulaHandle shared(field, text, bits);
      const gfjit_array_fn kernel = shared.kernel();
      const auto fault_in = [&](std::size_t worker) {
        std::mt19937_64 own_rng(worker);
        CallChecker checker(answers[worker], own_rng);
        gfjit_formula* own = nullptr;
        if (gfjit_formula_init(&own, field.get(), text.c_str(), bits) != GFJIT_OK)
          return std::string(gfjit_error_message());
        std::string fault;
        for (int round = 0; round < 6; ++round) {
          fault += checker.fault_of(round == 0 ? gfjit_formula_fn(own) : kernel, bits,
                                    answers[worker].any_rows(500, own_rng));
        }
        gfjit_formula_free(own);
        return fault;
      };

      std::array<std::string, answers.size()> faults;
      std::latch start(answers.size());
      std::vector<std::thread> threads;
      threads.reserve(answers.size());
      for (std::size_t worker = 0; worker < answers.size(); ++worker) {
        threads.emplace_back([&, worker] {
          start.arrive_and_wait();
          faults[worker] = fault_in(worker);
        });
      }
      for (std::thread& thread : threads) thread.join();
      for (const std::string& fault : faults) CHECK(fault == no_fault);
      CHECK(in_child([&] { return fault_in(0).empty(); }) == 1);
    }
  });
}

TEST_CASE("the portable path holds over a thousand formulas, and says when it holds no more") {
  const Handle field("32", capped_at(GFJIT_ISA_PORTABLE));
  const auto constant = [&](std::size_t value) {
    return FormulaHandle(field, "out y; y = 0x" + field::Polynomial({&value, 1}).to_hex());
  };
  const auto value_of = [](const FormulaHandle& formula) {
    std::uint64_t y = 0;
    void* const output = &y;
    formula.kernel()(&output, nullptr, 1);
    return y;
  };
  std::deque<FormulaHandle> all;
  while (all.size() < 20'000 && all.emplace_back(constant(all.size())).status == GFJIT_OK) continue;
  CHECK(all.back().status == GFJIT_ERROR_MEMORY);
  CHECK(contains(all.back().message, "portable"));
  all.pop_back();
  REQUIRE(all.size() >= 1024);
  for (std::size_t i = 0; i < all.size(); ++i) REQUIRE(value_of(all[i]) == i);
  all.pop_front();
  CHECK(value_of(constant(0xabcdef)) == 0xabcdef);
  CHECK(value_of(all.front()) == 1);
}

}  // namespace
}  // namespace gfjit::test
