// Each limit of formula.h. A formula at the limit works, and one beyond it gets a quick refusal
// that names the limit.
#include <sys/mman.h>

#include "cli/caps.hpp"
#include "formula/formula_handle.hpp"
#include "formula/large_texts.hpp"
#include "formula/repeated_row.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

using testing::capped_call;
using testing::check_outcome;
using Words = std::vector<std::uint64_t>;
using Expected = std::function<Element(const RepeatedRow&)>;

// With 256 MiB, for work on a whole formula of the largest size. The cap counts from what is mapped
// before the call, so the child gains what it unmaps.
std::string roomily_capped_call(const std::function<gfjit_status()>& call) {
  constexpr std::size_t further_bytes = 192 << 20;
  void* const room = mmap(nullptr, further_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(room != MAP_FAILED);
  std::string outcome = capped_call([&] {
    munmap(room, further_bytes);
    return call();
  });
  munmap(room, further_bytes);
  return outcome;
}

void check_within(const char* name, const std::string& text, const Expected& expected,
                  std::initializer_list<gfjit_isa> caps = {GFJIT_ISA_PORTABLE, GFJIT_ISA_BEST}) {
  for (const gfjit_isa isa : caps) {
    CAPTURE(name, isa, text.substr(0, 80));
    const Handle field(name, capped_at(isa));
    RepeatedRow row(field.get(), 2);
    const Element y = expected(row);
    const std::string outcome = roomily_capped_call([&] {
      gfjit_formula* formula = nullptr;
      const gfjit_status status = gfjit_formula_init(&formula, field.get(), text.c_str(), 64);
      if (status != GFJIT_OK) return status;
      row.run(gfjit_formula_fn(formula));
      if (!row.gave(y)) throw std::runtime_error("a wrong result");
      return GFJIT_OK;
    });
    CHECK(outcome == "0: ");
  }
}

void check_beyond(const char* name, const std::string& text, const std::string& limit,
                  decltype(capped_call)* capped = capped_call) {
  CAPTURE(name, text.substr(0, 80));
  const Handle field(name, estimating(0));
  gfjit_formula* formula = nullptr;
  check_outcome(capped([&] { return gfjit_formula_init(&formula, field.get(), text.c_str(), 64); }),
                GFJIT_ERROR_ARGUMENT, limit);
}

// In decimal.
std::string power_of(int base, unsigned exponent) {
  std::string digits = "1";
  while (exponent-- > 0) {
    int carry = 0;
    for (char& digit : digits) {
      carry += base * (digit - '0');
      digit = static_cast<char>('0' + carry % 10);
      carry /= 10;
    }
    if (carry != 0) digits += static_cast<char>('0' + carry);
  }
  return {digits.rbegin(), digits.rend()};
}

Element just_a(const RepeatedRow& row) { return row.a; }

TEST_CASE("limits: a formula's text") {
  for (const auto& [start, filler] : {std::pair("", ' '), {"", '\n'}, {"#", 'x'}}) {
    std::string text = a_b_and_y + std::string("y = a") + start;
    text.resize(GFJIT_FORMULA_MAX_TEXT_BYTES, filler);
    if (!is_thinned || filler == 'x') check_within("aes", text, just_a);
    check_beyond("aes", text + filler, "4 MiB");
  }
  check_beyond("aes", std::string(testing::huge_bytes, '('), "4 MiB");
}

TEST_CASE("limits: a formula's nesting, which a long sum does not add to") {
  constexpr std::size_t most = GFJIT_FORMULA_MAX_NESTING;
  check_within("aes", nested_text("(", most), just_a);
  check_within("aes", nested_text("sqrt(", most), just_a);
  check_within("64", nested_text("b + a*(", most),
               [](const RepeatedRow& row) { return row.horner(most); });
  for (const std::size_t depth : {most + 1, std::size_t{400'000}}) {
    for (const char* opening : {"(", "sqrt(", "frob(", "b + a*("})
      check_beyond("aes", nested_text(opening, depth), "200");
  }
  check_within("p=257,m=4,w=3",
               a_b_and_y + ("y = " + std::string(is_thinned ? 1000 : 1'000'000, '-')) + "a",
               just_a);
  check_within("aes", a_b_and_y + ("y = a" + numbered(" + b", is_thinned ? 500 : 20'000)), just_a);
}

TEST_CASE("limits: a formula's exponents") {
  const std::string beyond = power_of(2, GFJIT_FORMULA_MAX_EXPONENT_BITS);
  std::string greatest = beyond;
  --greatest.back();
  const std::string start = a_b_and_y + std::string("y = a^");
  const Words ones(GFJIT_FORMULA_MAX_EXPONENT_BITS / 64, UINT64_MAX);
  for (const char* name : {"B-163", "p=257,m=4,w=3"}) {
    check_within(name, start + greatest, [&](const RepeatedRow& row) {
      Words y(row.field.words());
      gfjit_power(row.field.get(), y.data(), row.a.data(), ones.data(), ones.size());
      return Element::from_words(row.field, y.data());
    });
    for (const std::string& exponent : {beyond, "-" + beyond, std::string(4'000'000, '9')})
      check_beyond(name, start + exponent, "8192");
  }
  check_within("aes", start + std::string(1'000'000, '0') + "1", just_a);
}

TEST_CASE("limits: a formula's operations, as written and with its powers expanded") {
  constexpr std::size_t most = GFJIT_FORMULA_MAX_OPERATIONS;
  const std::string limit = std::to_string(most);
  check_beyond("64", horner_text(most / 2) + "*a", limit);
  if (is_thinned) return;
  check_within("64", horner_text(most / 2),
               [](const RepeatedRow& row) { return row.horner(most / 2); }, {GFJIT_ISA_BEST});
  check_beyond("64", a_b_and_y + ("y = a" + numbered("+a", 2'000'000)), limit);
  // Each of these takes over a hundred products.
  const std::string power = "t@ = (t< + b)^" + power_of(3, 640) + "\n";
  check_beyond("1024", a_b_and_y + ("t0 = a\n" + numbered(power, 10'000)) + "y = t10000", limit);
}

TEST_CASE("limits: a formula's operands") {
  constexpr std::size_t further = GFJIT_FORMULA_MAX_OPERANDS - 3;
  const std::string text = a_b_and_y + ("t0 = a\n" + numbered("in b@; t@ = t<*a + b@\n", further)) +
                           "y = t" + std::to_string(further);
  for (const char* name : {"aes", "B-163", "p=257,m=4,w=3"})
    check_within(name, text, [](const RepeatedRow& row) { return row.horner(further); });
  for (const char* more : {"; in c", "; uniform c", "; out c; c = a", "; sum c; c = a"})
    check_beyond("aes", text + more, "1024");
  check_beyond("aes", numbered("in a@;", 300'000), "1024");
}

TEST_CASE("limits: a formula's constants") {
  constexpr std::size_t most = GFJIT_FORMULA_MAX_CONSTANT_BYTES / 512;
  // The portable path takes ten seconds over so many products of this size.
  if (!is_thinned && gfjit_isa_in_use(Handle("aes", estimating(0)).get()) != GFJIT_ISA_PORTABLE) {
    check_within("4096", constants_text(most),
                 [](const RepeatedRow& row) { return row.with_constants(most); }, {GFJIT_ISA_BEST});
  }
  check_beyond("4096", constants_text(most + 1), "16 MiB");
  if (!is_thinned) check_beyond("4096", constants_text(4 * most), "16 MiB");
  // A constant is an element, however many digits it has.
  check_beyond("aes", "out y; y = 0x" + std::string(4'000'000, 'f'), "GF(2^8)");
  check_beyond("p=257,m=4,w=3", "out y; y = " + std::string(4'000'000, '9'), "257");
  check_beyond("p=257,m=4,w=3", "out y; y = [" + numbered("1,", 2'000'000) + "1]", "coefficients");
}

TEST_CASE("limits: the values that a formula needs at once") {
  for (const auto& [name, words] : {std::pair("64", 1U), {"4096", 64U}}) {
    const std::size_t most = most_live_values(words);
    // It also holds a, b and a product for a while.
    if (!is_thinned || words == 1)
      check_within(name, live_text(most - 3),
                   [&](const RepeatedRow& row) { return row.with_live(most - 3); });
    check_beyond(name, live_text(most + 1), "is " + std::to_string(most));
  }
  if (!is_thinned) check_beyond("4096", live_text(60'000), "is 64", roomily_capped_call);
}

TEST_CASE("limits: a long sum of quotients needs few values at once") {
  const std::size_t terms = most_live_values(1) + 1;
  check_within("64", a_b_and_y + ("y = a" + numbered(" + 1/(a + 0x%)", terms)),
               [&](const RepeatedRow& row) {
                 Element y = row.a;
                 for (std::size_t i = 1; i <= terms; ++i)
                   y = y + (row.a + Element(row.field, i)).inverse();
                 return y;
               });
}

TEST_CASE("limits: a matrix's rows, columns and constants") {
  constexpr std::size_t most = GFJIT_MATRIX_MAX_SIZE;
  const Handle small("aes", estimating(0));
  gfjit_formula* formula = nullptr;
  // A size is refused before any entry is read.
  std::uint64_t entry = 1;
  for (const std::size_t size : {std::size_t{0}, most + 1, std::size_t{1} << 32, SIZE_MAX}) {
    CAPTURE(size);
    for (const auto& shape : {std::array<std::size_t, 2>{size, 1}, {1, size}, {size, size}}) {
      check_outcome(capped_call([&] {
                      return gfjit_formula_init_matrix(&formula, small.get(), &entry, shape[0],
                                                       shape[1], 8);
                    }),
                    GFJIT_ERROR_ARGUMENT, "256");
    }
    check_outcome(
        capped_call([&] { return gfjit_matrix_invert(small.get(), &entry, &entry, size); }),
        GFJIT_ERROR_ARGUMENT, "256");
  }

  const Handle large("4096", estimating(0));
  Words entries(most * most * 64);
  for (std::size_t i = 0; i < most * most; ++i) entries[64 * i] = i + 2;
  check_outcome(capped_call([&] {
                  return gfjit_formula_init_matrix(&formula, large.get(), entries.data(), most,
                                                   most, 64);
                }),
                GFJIT_ERROR_ARGUMENT, "16 MiB");
}

}  // namespace
}  // namespace gfjit::test
