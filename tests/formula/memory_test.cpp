// What formulas ask of the heap, and what they do when it or the kernel refuses.
#include <array>

#include "formula/formula_handle.hpp"
#include "formula/large_texts.hpp"
#include "formula/repeated_row.hpp"
#include "runtime/ledger.hpp"
#include "runtime/refusals.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

// It has a little of everything, and gives y = a for any a and b but 0.
constexpr const char* roundabout_text =
    "in a, b; uniform r; out y; sum s; t = frob(a^11/b, 1); y = frob(t, -1)*b*a^-10; s = r*r*t";

// On one row, in integers of any width.
bool copies_its_first_input(const gfjit_formula* formula) {
  using Operand = std::array<std::uint64_t, 4>;
  const Operand a{3};
  const Operand b{5};
  std::array<Operand, 2> results{};
  const std::array<const void*, 3> inputs{a.data(), b.data(), b.data()};
  const std::array<void*, 2> outputs{results[0].data(), results[1].data()};
  gfjit_formula_fn(formula)(outputs.data(), inputs.data(), 1);
  return results[0] == a;
}

template <class Init>
RefusedCall life_of_formula(Init init) {
  return [=] {
    gfjit_formula* formula = nullptr;
    const gfjit_status status = init(&formula);
    const bool is_right = status == GFJIT_OK ? copies_its_first_input(formula) : formula == nullptr;
    gfjit_formula_free(formula);
    return Outcome{status, is_right};
  };
}

template <class Visit>
void for_each_formula_setting(Visit visit) {
  for (const gfjit_isa isa : {GFJIT_ISA_PORTABLE, GFJIT_ISA_BEST}) {
    for (const auto& [name, bits] :
         {std::pair("aes", 8U), {"16", 16U}, {"B-163", 64U}, {"p=257,m=4,w=3", 32U}}) {
      CAPTURE(name, isa);
      visit(Handle(name, capped_at(isa)), bits);
    }
  }
}

TEST_CASE("a formula or matrix that is refused memory works or says so, and leaks nothing") {
  for_each_formula_setting([](const Handle& field, std::uint32_t bits) {
    const std::size_t words = gfjit_words(field.get());
    std::vector<std::uint64_t> entries(6 * words);
    for (std::size_t i = 0; const std::uint64_t entry : {1U, 0U, 0U, 2U, 1U, 7U})
      entries[words * i++] = entry;
    const std::array lives{life_of_formula([&](gfjit_formula** made) {
                             return gfjit_formula_init(made, field.get(), roundabout_text, bits);
                           }),
                           life_of_formula([&](gfjit_formula** made) {
                             return gfjit_formula_init_matrix(made, field.get(), entries.data(), 2,
                                                              3, bits);
                           })};
    for (const RefusedCall& life : lives) {
      check_refusals(30, life);
      if (gfjit_isa_in_use(field.get()) != GFJIT_ISA_PORTABLE) check_refused_mappings(life);
    }
  });
}

TEST_CASE("a formula's dump or a matrix's inverse that is refused memory is whole or an error") {
  const Handle field("aes", estimating(0));
  const FormulaHandle formula(field, roundabout_text, 8);
  const gfjit_formula* made = formula.get();
  for (const gfjit_format format :
       {GFJIT_FORMAT_TEXT, GFJIT_FORMAT_JSON, GFJIT_FORMAT_DOT, GFJIT_FORMAT_ASM}) {
    CAPTURE(format);
    const std::string whole = formula.dump(format);
    check_refusals(30, [&] {
      char* text = nullptr;
      const gfjit_status status = gfjit_formula_dump(&text, made, format);
      const bool is_right = status == GFJIT_OK ? whole == text : text == nullptr;
      gfjit_free_text(text);
      return Outcome{status, is_right};
    });
  }
  check_refusals(30, [&] {
    using Square = std::array<std::uint64_t, 4>;
    const Square given{0, 0x53, 1, 0};
    Square entries = given;
    const gfjit_status status = gfjit_matrix_invert(field.get(), entries.data(), entries.data(), 2);
    return Outcome{status, entries == (status == GFJIT_OK ? Square{0, 1, 0xca, 0} : given)};
  });
}

TEST_CASE("a formula's kernel uses no heap, even on its first call") {
  for (const gfjit_options& options : on_every_kind_of_lane(estimating(0))) {
    for (const char* name : {"13", "B-233", "p=257,m=4,w=3"}) {
      CAPTURE(name, options.max_isa, options.disabled_features);
      const Handle field(name, options);
      const FormulaHandle formula(field, live_text(40) + "/(a + b)");
      const gfjit_array_fn kernel = formula.kernel();
      RepeatedRow row(field.get(), is_thinned ? 100 : 1500);
      const long before = ledger.heap_requests;
      row.run(kernel);
      const long requests = ledger.heap_requests - before;
      CHECK(requests == 0);
      CHECK(row.gave(row.with_live(40) / (row.a + row.b)));
    }
  }
}

TEST_CASE("the heap that compiling takes grows no faster than the formula") {
  const std::size_t size = is_thinned ? 50 : 250;
  for (const gfjit_isa isa : {GFJIT_ISA_PORTABLE, GFJIT_ISA_BEST}) {
    const Handle field("32", capped_at(isa));
    for (const auto text_of : {horner_text, constants_text, live_text}) {
      const auto peak_for = [&](const std::string& text) {
        const std::size_t before = ledger.peak_bytes = ledger.live_bytes;
        CHECK(FormulaHandle(field, text).status == GFJIT_OK);
        return ledger.peak_bytes - before;
      };
      CAPTURE(isa, text_of(1));
      const std::size_t small = peak_for(text_of(size));
      // Arrays that double may take up to twice their share.
      CHECK(peak_for(text_of(8 * size)) <= 16 * small);
    }
  }
}

}  // namespace
}  // namespace gfjit::test
