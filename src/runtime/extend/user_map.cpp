#include "runtime/extend/user_map.hpp"

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "field/subfield.hpp"
#include "runtime/binary/binary_check.hpp"
#include "runtime/binary/binary_planner.hpp"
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
UserMap compile_map_for(const BinaryPlanner& planner, const Request& request,
                        const LinearChoice::Forms& forms, Draw draw) {
  const profile::Problem problem(planner.field, request);
  const jit::Variant variant = request.target == planner.request.target
                                   ? planner.decision.operations.square
                                   : jit::VariantSpace(problem.field, problem.target).first();
  const OperationFormulas for_timing(problem, planner.shape().parts, Purpose::timing);
  const LinearChoice choice(problem, variant, forms,
                            [&](const LinearRecipe& recipe) { return draw(for_timing, recipe); });
  if (choice.is_empty()) {
    throw std::invalid_argument("the map's matrix needs a budget of " +
                                std::to_string(field::least_budget(choice.least_bytes())) +
                                " bytes");
  }
  const LinearRecipe recipe = [&] {
    if (!request.may_time()) return choice.best_within(problem.allowance, nullptr);
    profile::FormulaTimer timer(problem);
    request.direct(timer);
    return choice.best_within(problem.allowance, &timer);
  }();
  field::Formula formula = draw(OperationFormulas(problem, planner.shape().parts), recipe);
  formula.name = "map";

  UserMap map{{request.budget_bytes, request.pages}};
  map.is_constant_time = formula.is_constant_time();
  const field::TableArena::Claim claim = map.budget.claim(formula.table_bytes());
  map.budget.map();
  map.code.carry_if_small(map.budget, problem.target);
  field::TableSpace space = map.budget.space_of(claim);
  jit::Kernel& kernel = map.code.add(jit::BinaryBackend(problem.field, problem.target, variant),
                                     std::move(formula), space);
  map.budget.seal();
  map.code.seal();
  map.function = kernel.pointer<jit::UnaryFunction>();
  return map;
}

template <class Draw>
UserMap compile_map(const CompiledField& compiled, std::uint64_t budget_bytes,
                    const LinearChoice::Forms& forms, Draw draw) {
  Options options = compiled.request;
  options.budget_bytes = usable_budget(budget_bytes);
  return with_portable_fallback(options, [&](const Options& tried) {
    return compile_map_for(*compiled.planner_as<BinaryPlanner>(), Request(tried), forms, draw);
  });
}

}  // namespace

UserMap compile_matrix(const CompiledField& compiled, const std::uint64_t* images, bool is_inverted,
                       std::uint64_t budget_bytes) {
  const field::ElementShape shape = compiled.arithmetic.shape;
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
  check_map(map.function, shape, [&](const Words& input) {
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
  const Arithmetic& arithmetic = compiled.arithmetic;
  const auto power = static_cast<int>(least_frobenius_count(arithmetic.shape, count));
  UserMap map = compile_map(compiled, budget_bytes, {.most_multi_squarings = 1},
                            [&](const OperationFormulas& formulas, const LinearRecipe& recipe) {
                              return formulas.frobenius(power, recipe.map);
                            });
  check_map(map.function, arithmetic.shape, [&](Words input) {
    frobenius(arithmetic, input.data(), input.data(), count);
    return input;
  });
  return map;
}

}  // namespace gfjit::runtime
