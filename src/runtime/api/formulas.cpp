// The C ABI of formulas and matrices.
#include <gfjit/formula.h>

#include <cstring>

#include "field/arrays/formula_parser.hpp"
#include "runtime/api/c_boundary.hpp"
#include "runtime/arrays/matrices.hpp"
#include "runtime/extend/user_formula.hpp"

using namespace gfjit::runtime;

struct gfjit_formula {
  explicit gfjit_formula(std::unique_ptr<const UserFormula> compiled)
      : user(std::move(compiled)),
        inputs(describe(user->compiled.formula.inputs)),
        outputs(describe(user->compiled.formula.outputs)) {}

  [[nodiscard]] std::vector<gfjit_operand> describe(
      const std::vector<gfjit::field::ArrayFormula::Operand>& operands) const {
    std::vector<gfjit_operand> all;
    all.reserve(operands.size());
    for (const auto& operand : operands) {
      all.push_back({operand.name.c_str(), operand.kind, operand.is_base ? 1U : 0U,
                     operand.is_base ? user->compiled.digit_bytes : user->compiled.element_bytes});
    }
    return all;
  }

  std::unique_ptr<const UserFormula> user;
  std::vector<gfjit_operand> inputs;
  std::vector<gfjit_operand> outputs;
};

namespace {

int digit_bytes_of(const gfjit_field* field, uint32_t bits) {
  require(field, "field");
  if (bits != 8 && bits != 16 && bits != 32 && bits != 64)
    throw std::invalid_argument(
        "an integer has 8, 16, 32 or 64 bits, not " + std::to_string(bits) +
        (bits >> 8 == 0 ? "" : "; the argument's bits above the lowest eight are reserved"));
  if (lacks_digits(*field, bits / 8)) throw std::invalid_argument(gfjit_error_message());
  return static_cast<int>(bits / 8);
}

}  // namespace

std::unique_ptr<UserFormula> gfjit::runtime::compile_formula(const gfjit_field* field,
                                                             const char* text, uint32_t bits) {
  const int digit_bytes = digit_bytes_of(field, bits);
  require(text, "text");
  const std::string_view all(text, strnlen(text, GFJIT_FORMULA_MAX_TEXT_BYTES + 1));
  const Arithmetic& of = field->arithmetic();
  return UserFormula::compile(
      *field->compiled, gfjit::field::parse_formula(all, of.shape, of.characteristic), digit_bytes);
}

gfjit_status gfjit_formula_init(gfjit_formula** formula, const gfjit_field* field, const char* text,
                                uint32_t bits) {
  return hand_out(formula, "formula",
                  [&] { return new gfjit_formula(compile_formula(field, text, bits)); });
}

gfjit_status gfjit_formula_init_matrix(gfjit_formula** formula, const gfjit_field* field,
                                       const uint64_t* entries, size_t rows, size_t columns,
                                       uint32_t bits) {
  return hand_out(formula, "formula", [&] {
    const int digit_bytes = digit_bytes_of(field, bits);
    require(entries, "entries");
    return new gfjit_formula(
        UserFormula::compile(*field->compiled,
                             matrix_formula(field->arithmetic(), field->compiled->request.target,
                                            digit_bytes, entries, rows, columns),
                             digit_bytes));
  });
}

void gfjit_formula_free(gfjit_formula* formula) {
  const DeferredCancellation deferred;
  delete formula;
}

gfjit_array_fn gfjit_formula_fn(const gfjit_formula* formula) {
  return formula == nullptr ? nullptr : formula->user->function;
}

size_t gfjit_formula_input_count(const gfjit_formula* formula) {
  return formula == nullptr ? 0 : formula->inputs.size();
}

size_t gfjit_formula_output_count(const gfjit_formula* formula) {
  return formula == nullptr ? 0 : formula->outputs.size();
}

const gfjit_operand* gfjit_formula_input(const gfjit_formula* formula, size_t index) {
  return index < gfjit_formula_input_count(formula) ? &formula->inputs[index] : nullptr;
}

const gfjit_operand* gfjit_formula_output(const gfjit_formula* formula, size_t index) {
  return index < gfjit_formula_output_count(formula) ? &formula->outputs[index] : nullptr;
}

bool gfjit_formula_is_constant_time(const gfjit_formula* formula) {
  return formula != nullptr && formula->user->is_constant_time();
}

gfjit_status gfjit_formula_dump(char** text, const gfjit_formula* formula, uint32_t format) {
  return hand_out(text, "text", [&] {
    require(formula, "formula");
    return copy_of(formula->user->render(format));
  });
}

gfjit_status gfjit_matrix_invert(const gfjit_field* field, uint64_t* inverse,
                                 const uint64_t* entries, size_t n) {
  return guarded([&] {
    require(field, "field");
    require(inverse, "inverse");
    require(entries, "entries");
    if (!invert_matrix(field->arithmetic(), field->arrays(), inverse, entries, n))
      throw Failure(GFJIT_ERROR_SINGULAR, "the matrix is singular: its rows are dependent");
  });
}
