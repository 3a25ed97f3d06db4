#include "runtime/extend/multi_squarings.hpp"

#include <stdexcept>
#include <string>

#include "profile/prediction.hpp"
#include "runtime/binary/linear_choice.hpp"
#include "runtime/binary/operation_formulas.hpp"

namespace gfjit::runtime {

MultiSquarings::MultiSquarings(FieldExtras& extras, Secrecy secrecy, std::size_t most_bytes)
    : extras_(extras),
      planner_(extras.planner),
      secrecy_(secrecy),
      estimates_(estimate_profile(planner_.problem, planner_.decision.plan.recipe.variant)) {
  if (most_bytes == 0) return;
  const profile::Problem problem = extras.within(planner_.plain_problem(0), secrecy, most_bytes);
  const jit::Variant& variant = planner_.decision.operations.square;
  const OperationFormulas formulas(problem, 1, OperationFormulas::Purpose::timing);
  const auto draw = [&](const profile::LinearRecipe& recipe) {
    return formulas.frobenius(extras.field().degree() / 4, recipe.map);
  };
  const profile::LinearRecipe recipe =
      LinearChoice(problem, variant, {.most_multi_squarings = 1}, draw)
          .best_within(problem.allowance, nullptr);
  const field::Formula formula = draw(recipe);
  shape_ = recipe.map;
  bytes_ = formula.table_bytes();
  ns_ = predict(formula, variant, estimate_profile(problem, variant), problem).ns;
}

// The squarings of several coordinates overlap.
double MultiSquarings::squarings_ns(std::size_t count) const {
  return 0.7 * static_cast<double>(count) * extras_.profile().square;
}

std::optional<double> MultiSquarings::own_ns(int shift) const {
  // A second table of the same method would gain less than it costs the first in the caches.
  const field::Formula::Table* shared = shared_table(shift);
  if (shape_ && shared != nullptr && shared->layout.method == shape_->method) return std::nullopt;
  if (!shape_ || bytes_ > extras_.tables.left()) return std::nullopt;
  // The model cannot tell two maps apart more finely than this, and a new one takes memory.
  constexpr double margin = 1.1;
  return margin * ns_ + planner_.request.rent(bytes_);
}

// A mirror field's tables are those of another modulus.
const field::Formula::Table* MultiSquarings::shared_table(int shift) const {
  if (planner_.problem.is_mirror) return nullptr;
  for (const field::Formula::Table& table : planner_.decision.plan.formula.tables()) {
    if (table.map == field::LinearMap{shift} &&
        (secrecy_ == Secrecy::none || table.layout.is_constant_time()))
      return &table;
  }
  return nullptr;
}

std::optional<double> MultiSquarings::shared_ns(int shift) const {
  const field::Formula::Table* table = shared_table(shift);
  if (table == nullptr) return std::nullopt;
  return map_ns(table->layout, table->layout.bytes(), estimates_, planner_.problem);
}

const jit::Kernel& MultiSquarings::compile_shared(int shift) {
  const field::Formula::Table* table = shared_table(shift);
  if (table == nullptr) throw std::logic_error("the inversion has no such table");
  field::Formula formula;
  formula.map(field::Formula::input, table->map, table->layout);
  formula.name = "Frobenius " + std::to_string(shift);
  return extras_.code.add(jit::BinaryBackend(planner_.field, planner_.request.target,
                                             planner_.decision.plan.recipe.variant),
                          formula, extras_.compiled.inversion().tables.subspan(table->offset));
}

const jit::Kernel& MultiSquarings::compile_own(int shift) {
  field::Formula formula = OperationFormulas(planner_.plain_problem(0), 1).frobenius(shift, shape_);
  formula.name = "Frobenius " + std::to_string(shift);
  return extras_.code.add(planner_.binary_backend(), std::move(formula), extras_.tables);
}

}  // namespace gfjit::runtime
