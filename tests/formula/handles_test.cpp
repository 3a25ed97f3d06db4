// The calls around a kernel: their arguments, and what they say of a formula.
#include <array>

#include "formula/formula_handle.hpp"
#include "support/refusal.hpp"

namespace gfjit::test {
namespace {

constexpr const char* fold_text = "in a, b; uniform r; out y; sum s; y = a + r*(b - a); s = y/a";

// `make` gets a pointer that is not null, and must leave it so.
template <class Made, class Make>
void check_bad_argument(const std::string& cause, Make make) {
  auto* made = reinterpret_cast<Made*>(&make);
  CHECK(make(&made) == GFJIT_ERROR_ARGUMENT);
  CHECK(contains(gfjit_error_message(), cause));
  CHECK(made == nullptr);
}

void check_bad_width(const char* name, std::uint32_t bits, const std::string& cause,
                     bool is_quadratic = false) {
  CAPTURE(name, bits);
  gfjit_options options = estimating(0);
  options.quadratic = is_quadratic ? 1 : 0;
  const Handle field(name, options);
  const std::array<std::uint64_t, 4> entry{1};
  check_bad_argument<gfjit_formula>(
      cause, [&](auto made) { return gfjit_formula_init(made, field.get(), fold_text, bits); });
  check_bad_argument<gfjit_formula>(cause, [&](auto made) {
    return gfjit_formula_init_matrix(made, field.get(), entry.data(), 1, 1, bits);
  });
}

TEST_CASE("a width that the field's arrays cannot have is refused") {
  check_bad_width("9", 8, "8-bit");
  check_bad_width("17", 16, "16-bit");
  check_bad_width("33", 32, "32-bit");
  check_bad_width("3", 32, "32-bit", true);
  check_bad_width("p=7,m=3,w=3", 8, "binary");
  check_bad_width("p=7,m=3,w=3", 16, "binary");
  check_bad_width("p=2^61-1,m=2,w=-1", 32, "32-bit");
  for (const std::uint32_t bits : {0U, 1U, 4U, 24U, 63U, 128U}) check_bad_width("3", bits, "64");
  for (const std::uint32_t bits : {0x108U, 0x80000040U}) check_bad_width("3", bits, "reserved");
}

TEST_CASE("null pointers are refused, or give nothing") {
  const Handle handle("aes", estimating(0));
  const gfjit_field* field = handle.get();
  std::uint64_t entry = 2;
  const auto check_null = [](auto make) { check_bad_argument<gfjit_formula>("null", make); };
  check_null([&](auto made) { return gfjit_formula_init(made, nullptr, fold_text, 8); });
  check_null([&](auto made) { return gfjit_formula_init(made, field, nullptr, 8); });
  check_null([&](auto made) { return gfjit_formula_init_matrix(made, nullptr, &entry, 1, 1, 8); });
  check_null([&](auto made) { return gfjit_formula_init_matrix(made, field, nullptr, 1, 1, 8); });
  check_bad_argument<char>("null", [](auto text) { return gfjit_formula_dump(text, nullptr, 0); });
  CHECK(gfjit_formula_init(nullptr, field, fold_text, 8) == GFJIT_ERROR_ARGUMENT);
  CHECK(gfjit_formula_init_matrix(nullptr, field, &entry, 1, 1, 8) == GFJIT_ERROR_ARGUMENT);
  CHECK(gfjit_formula_dump(nullptr, FormulaHandle(handle, fold_text).get(), 0) ==
        GFJIT_ERROR_ARGUMENT);
  CHECK(gfjit_matrix_invert(nullptr, &entry, &entry, 1) == GFJIT_ERROR_ARGUMENT);
  CHECK(gfjit_matrix_invert(field, nullptr, &entry, 1) == GFJIT_ERROR_ARGUMENT);
  CHECK(gfjit_matrix_invert(field, &entry, nullptr, 1) == GFJIT_ERROR_ARGUMENT);
  CHECK(entry == 2);

  gfjit_formula_free(nullptr);
  CHECK(gfjit_formula_fn(nullptr) == nullptr);
  CHECK(gfjit_formula_input_count(nullptr) == 0);
  CHECK(gfjit_formula_output_count(nullptr) == 0);
  CHECK(gfjit_formula_input(nullptr, 0) == nullptr);
  CHECK(gfjit_formula_output(nullptr, 0) == nullptr);
  CHECK_FALSE(gfjit_formula_is_constant_time(nullptr));
  CHECK(gfjit_status_name(GFJIT_ERROR_SINGULAR) == std::string("GFJIT_ERROR_SINGULAR"));
}

TEST_CASE("operands come in the order of their declaration, and outlast the text") {
  const Handle field("p=257,m=4,w=3", estimating(0));
  std::string text = "sum s; uniform base r; out z, y; in b, a; in base c; y = a; z = r*c; s = y";
  const FormulaHandle formula(field, text, 32);
  text.assign(text.size(), '?');
  const auto listed = [&](auto operand_at) {
    std::string list;
    for (std::size_t i = 0; const gfjit_operand* operand = operand_at(formula.get(), i); ++i) {
      list += std::array{"in ", "uniform ", "out ", "sum "}.at(operand->kind);
      list += (operand->is_base != 0 ? "base " : "") + std::string(operand->name) + ":" +
              std::to_string(operand->bytes) + ";";
    }
    return list;
  };
  CHECK(listed(gfjit_formula_input) == "uniform base r:4;in b:16;in a:16;in base c:4;");
  CHECK(listed(gfjit_formula_output) == "sum s:16;out z:16;out y:16;");
  CHECK(gfjit_formula_input(formula.get(), SIZE_MAX) == nullptr);
  CHECK(gfjit_formula_output(formula.get(), SIZE_MAX) == nullptr);
}

TEST_CASE("a formula and a matrix are dumped in every format but measurements") {
  for (const gfjit_options& options : on_every_target(estimating(0))) {
    for (const auto& [name, bits] : {std::pair("aes", 8U), {"B-163", 64U}, {"p=7,m=3,w=3", 32U}}) {
      CAPTURE(name, options.max_isa);
      const Handle field(name, options);
      const std::vector<std::uint64_t> entries(6 * gfjit_words(field.get()), 3);
      const std::array formulas{
          FormulaHandle(field, "in left; uniform r; out fold; sum s; fold = r/left; s = fold^3",
                        bits),
          FormulaHandle(field, entries, 2, 3, bits)};
      for (const FormulaHandle& formula : formulas) {
        const std::string output = gfjit_formula_output(formula.get(), 0)->name;
        CHECK(contains(formula.dump(GFJIT_FORMAT_TEXT), output));
        const nlohmann::json json = nlohmann::json::parse(formula.dump(GFJIT_FORMAT_JSON));
        CHECK(contains(json.dump(), '"' + output + '"'));
        const std::string graph = formula.dump(GFJIT_FORMAT_DOT);
        CHECK((contains(graph, "digraph") && contains(graph, output) && graph.ends_with("}\n")));
        CHECK(std::ranges::count(formula.dump(GFJIT_FORMAT_ASM), '\n') > 3);
        for (const std::uint32_t format : {std::uint32_t{GFJIT_FORMAT_MEASUREMENTS}, 99U}) {
          check_bad_argument<char>(format == 99 ? "format" : "measurements", [&](auto text) {
            return gfjit_formula_dump(text, formula.get(), format);
          });
        }
      }
    }
  }
}

}  // namespace
}  // namespace gfjit::test
