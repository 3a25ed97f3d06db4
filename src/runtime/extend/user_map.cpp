#include "runtime/extend/user_map.hpp"

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "field/subfield.hpp"
#include "runtime/binary/binary_check.hpp"
#include "runtime/binary/linear_choice.hpp"
#include "runtime/binary/operation_formulas.hpp"
#include "runtime/calls/element_calls.hpp"
#include "runtime/request/portable_fallback.hpp"

namespace gfjit::runtime {
namespace {

using field::Polynomial;
using profile::LinearRecipe;
using Purpose = OperationFormulas::Purpose;

// The bits of all parts, side by side.
Polynomial bits_of(const std::uint64_t* element, const field::ElementShape& shape) {
  Polynomial bits;
  for (std::size_t part = 0; part < shape.parts; ++part) {
    bits.add_shifted(Polynomial({element + part * shape.part_words(), shape.part_words()}),
                     static_cast<int>(part) * shape.part_degree);
  }
  return bits;
}

std::vector<Polynomial> parts_of(const Polynomial& bits, const field::ElementShape& shape) {
  std::vector<Polynomial> parts{bits.low(shape.part_degree)};
  if (shape.parts == 2) parts.push_back(bits >> shape.part_degree);
  return parts;
}

std::vector<Polynomial> inverse_of(const std::vector<Polynomial>& columns) {
  std::vector<Polynomial> bits;
  while (bits.size() < columns.size())
    bits.push_back(Polynomial::monomial(static_cast<int>(bits.size())));
  try {
    return field::map_on_span(columns, bits).columns;
  } catch (const field::DependentElements& fault) {
    throw std::invalid_argument("the map has no inverse: image " + std::to_string(fault.index) +
                                " is zero, or a sum of those before it");
  }
}

// `draw` gives the formula of a recipe.
template <class Draw>
UserMap compile_map_for(const jit::Target& target, const jit::Variant& variant,
                        const CompiledField& compiled, std::uint64_t budget_bytes,
                        const LinearChoice::Forms& forms, Draw draw) {
  const Request& request = compiled.request;
  const auto deadline = request.settings.deadline_from(profile::FormulaTimer::Clock::now());
  profile::Problem problem = request.plain_problem(0);
  problem.target = target;
  problem.budget_bytes = usable_budget(budget_bytes);
  const OperationFormulas for_timing(problem, request.shape().parts, Purpose::timing);
  const LinearChoice choice(problem, variant, forms,
                            [&](const LinearRecipe& recipe) { return draw(for_timing, recipe); });
  if (choice.is_empty()) {
    throw std::invalid_argument("the map's matrix needs a budget of " +
                                std::to_string(field::least_budget(choice.least_bytes())) +
                                " bytes");
  }
  LinearRecipe recipe = choice.best_within(problem.table_capacity(), nullptr);
  if (request.settings.effort > profile::Effort::estimate) {
    profile::FormulaTimer timer(problem);
    timer.deadline = deadline;
    recipe = choice.best_within(problem.table_capacity(), &timer);
  }

  field::Formula formula = draw(OperationFormulas(problem, request.shape().parts), recipe);
  field::TablePages pages(formula.table_bytes(), problem.budget_bytes, problem.pages);
  formula.write_tables(pages.bytes(), problem.field);
  pages.seal();
  formula.forget_columns();
  formula.name = "map";
  jit::Kernel kernel(formula, problem.field, problem.target, variant, pages.bytes().data());
  return {std::move(pages), std::move(kernel), formula.is_constant_time()};
}

template <class Draw>
UserMap compile_map(const CompiledField& compiled, std::uint64_t budget_bytes,
                    const LinearChoice::Forms& forms, Draw draw) {
  return with_portable_fallback(
      [&] {
        return compile_map_for(compiled.target(), compiled.decision.operations.square, compiled,
                               budget_bytes, forms, draw);
      },
      [&](const std::string& /*reason*/) {
        const jit::Target portable;
        return compile_map_for(portable,
                               jit::VariantSpace(compiled.request.field, portable).first(),
                               compiled, budget_bytes, forms, draw);
      });
}

}  // namespace

UserMap compile_matrix(const CompiledField& compiled, const std::uint64_t* images, bool is_inverted,
                       std::uint64_t budget_bytes) {
  const field::ElementShape shape = compiled.request.shape();
  std::vector<Polynomial> columns;
  for (; columns.size() < shape.degree(); images += shape.words()) {
    if (!shape.is_reduced(images))
      throw std::invalid_argument("image " + std::to_string(columns.size()) +
                                  " is not reduced: its degree is too high");
    columns.push_back(bits_of(images, shape));
  }
  if (is_inverted) columns = inverse_of(columns);
  std::vector<std::vector<Polynomial>> by_part;
  by_part.reserve(columns.size());
  for (const Polynomial& column : columns) by_part.push_back(parts_of(column, shape));

  UserMap map = compile_map(compiled, budget_bytes, {.needs_no_table = false, .has_matrix = true},
                            [&](const OperationFormulas& formulas, const LinearRecipe& recipe) {
                              return formulas.matrix(by_part, recipe.map.value());
                            });
  check_map(map.kernel.unary(), shape, [&](const Words& input) {
    Polynomial image;
    for (const int bit : bits_of(input.data(), shape).exponents())
      image += columns[static_cast<std::size_t>(bit)];
    Words words;
    for (const Polynomial& part : parts_of(image, shape))
      std::ranges::copy(part.to_words(static_cast<int>(shape.part_words())), back_inserter(words));
    return words;
  });
  return map;
}

UserMap compile_frobenius(const CompiledField& compiled, std::int64_t count,
                          std::uint64_t budget_bytes) {
  const Arithmetic& arithmetic = compiled.operations.arithmetic();
  const auto power = static_cast<int>(least_frobenius_count(arithmetic.shape, count));
  UserMap map = compile_map(compiled, budget_bytes, {.most_multi_squarings = 1},
                            [&](const OperationFormulas& formulas, const LinearRecipe& recipe) {
                              return formulas.frobenius(power, recipe.map);
                            });
  check_map(map.kernel.unary(), arithmetic.shape, [&](Words input) {
    frobenius(arithmetic, input.data(), input.data(), count);
    return input;
  });
  return map;
}

}  // namespace gfjit::runtime
