#include "runtime/binary/binary_kernels.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "field/field_constants.hpp"
#include "runtime/binary/binary_check.hpp"
#include "runtime/binary/operation_formulas.hpp"
#include "runtime/binary/plan_builder.hpp"

namespace gfjit::runtime {
namespace {

using profile::Operation;

template <class Function>
PlannedKernel::Bind bind_to(Function Arithmetic::*pointer) {
  return [pointer](Arithmetic& arithmetic, const jit::Kernel& kernel) {
    arithmetic.*pointer = kernel.as<Function>();
  };
}

field::Formula inversion_formula(const Request& request, const Decision& decision) {
  if (!request.settings.is_quadratic) return decision.plan.formula;
  profile::Problem within = request.problem;
  within.is_mirror = false;
  return quadratic_inversion(
      PlanBuilder(within, decision.profile).build(decision.plan.recipe).formula, request.problem);
}

std::size_t end_of_tables(const std::vector<PlannedKernel>& kernels) {
  return kernels.back().table_offset + kernels.back().formula.table_bytes();
}

// The trace of a + bu is that of b.
std::vector<std::uint64_t> trace_mask(const Request& request) {
  const auto skipped = static_cast<int>(request.shape().words() - request.shape().part_words());
  return (field::trace_bits(request.field) << 64 * skipped)
      .to_words(skipped + request.field.words());
}

}  // namespace

std::vector<PlannedKernel> plan_kernels(const Request& request, const Decision& decision) {
  const profile::Problem problem = request.plain_problem(0);
  const profile::OperationsRecipe& recipe = decision.operations;
  const OperationFormulas formulas(problem, request.shape().parts);
  std::vector<PlannedKernel> kernels;
  kernels.push_back({"invert", bind_to(&Arithmetic::invert), inversion_formula(request, decision),
                     request.problem.field, decision.plan.recipe.variant});
  const bool is_one_word = request.shape().words() == 1;
  if (is_one_word) kernels.back().bind_on_words = bind_to(&Arithmetic::invert_word);
  const auto plan = [&](std::string name, PlannedKernel::Bind bind, field::Formula formula,
                        const jit::Variant& variant, std::optional<Operation> tuned_by) {
    kernels.push_back({std::move(name), std::move(bind), std::move(formula), request.field, variant,
                       tuned_by, end_of_tables(kernels)});
  };
  // A square root's one product is by a constant, which a subroutine would not know.
  jit::Variant for_square_root = recipe.square;
  for_square_root.inline_limit = recipe.multiply.inline_limit;
  // Beside its long runs of squarings, a root without tables gains nothing from longer code.
  jit::Variant for_root = recipe.square;
  if (!recipe[Operation::quadratic_root].map) {
    for_root.inline_limit = 0;
    for_root.reorders = false;
  }
  plan("add", bind_to(&Arithmetic::add), formulas.add(), recipe.square, {});
  plan("multiply", bind_to(&Arithmetic::multiply), formulas.multiply(), recipe.multiply,
       Operation::multiply);
  if (is_one_word) kernels.back().bind_on_words = bind_to(&Arithmetic::multiply_words);
  plan("square", bind_to(&Arithmetic::square), formulas.square(), recipe.square,
       Operation::multiply);
  plan("square root", bind_to(&Arithmetic::square_root),
       formulas.square_root(recipe[Operation::square_root]), for_square_root,
       Operation::square_root);
  plan("quadratic root", bind_to(&Arithmetic::quadratic_root),
       formulas.quadratic_root(recipe[Operation::quadratic_root]), for_root,
       Operation::quadratic_root);
  for (const int shift : formulas.frobenius_ladder(recipe[Operation::frobenius])) {
    const auto add_rung = [shift](Arithmetic& arithmetic, const jit::Kernel& kernel) {
      arithmetic.frobenius_ladder.push_back({static_cast<std::size_t>(shift), kernel.unary()});
    };
    plan("Frobenius " + std::to_string(shift), add_rung,
         formulas.frobenius(shift, recipe[Operation::frobenius].map), recipe.square,
         Operation::frobenius);
  }
  const auto leaks = [](const PlannedKernel& kernel) { return !kernel.formula.is_constant_time(); };
  if (problem.constant_time && std::ranges::any_of(kernels, leaks))
    throw std::invalid_argument("it would break constant time");
  if (end_of_tables(kernels) > problem.table_capacity())
    throw std::invalid_argument("it would break the budget");
  return kernels;
}

Operations::Operations(const Request& request, const Decision& decision, const GuestTable& guest)
    : planned_(plan_kernels(request, decision)),
      pages_(end_of_tables(planned_) + guest.all_bytes(), request.problem.budget_bytes,
             request.problem.pages),
      guest_bytes_(guest.bytes),
      unused_bytes_(guest.room),
      arithmetic_{request.shape(), request.settings.constant_time, trace_mask(request)} {
  const jit::Target& target = request.problem.target;
  const field::ElementShape shape = request.shape();
  std::vector<const PlannedKernel::Bind*> binds;
  for (PlannedKernel& kernel : planned_) {
    const std::span tables = pages_.bytes().subspan(kernel.table_offset);
    kernel.formula.write_tables(tables, kernel.field);
    kernel.formula.forget_columns();
    kernel.formula.name = kernel.name;
    for (const auto& [bind, convention] : {std::pair(&kernel.bind, jit::Convention::addresses),
                                           {&kernel.bind_on_words, jit::Convention::words}}) {
      if (!*bind) continue;
      kernels_.emplace_back(kernel.formula, kernel.field, target, kernel.variant, tables.data(),
                            code_, convention);
      binds.push_back(bind);
    }
  }
  if (guest.bytes > 0) guest.write(pages_.bytes().last(guest.all_bytes()).first(guest.bytes));
  if (guest.room == 0) pages_.seal();

  std::array<std::vector<std::size_t>, std::tuple_size_v<decltype(Arithmetic::sweeps)>>
      sweep_offsets;
  for (std::size_t i = 0; i < sweep_offsets.size() && decision.operations.arrays; ++i) {
    const jit::SweepVariant& variant = decision.operations.arrays.value();
    const int digit_bytes = 1 << i;
    if (!shape.allows_digits(static_cast<std::size_t>(digit_bytes))) continue;
    const bool is_word = digit_bytes == jit::word_bytes;
    sweep_offsets[i] = code_->add(
        jit::lower(array_sweeps(shape.parts, is_word), request.field, target, variant, digit_bytes),
        target);
    arithmetic_.sweeps[i].group = jit::group_size(target, variant, digit_bytes);
  }
  code_->seal();

  for (std::size_t i = 0; i < kernels_.size(); ++i) (*binds[i])(arithmetic_, kernels_[i]);
  for (std::size_t i = 0; i < sweep_offsets.size(); ++i) {
    std::ranges::transform(sweep_offsets[i], arithmetic_.sweeps[i].functions.begin(),
                           [&](std::size_t offset) {
                             return reinterpret_cast<jit::SweepFunction>(code_->at(offset));
                           });
  }
  check_arithmetic(arithmetic_, request.field);
}

std::span<const std::byte> Operations::guest_table() const {
  return pages_.bytes().subspan(end_of_tables(planned_), guest_bytes_);
}

void Operations::close_guest_room(std::size_t unused_bytes) {
  unused_bytes_ = unused_bytes;
  pages_.seal();
}

bool Operations::is_constant_time() const {
  return std::ranges::all_of(planned_, &field::Formula::is_constant_time, &PlannedKernel::formula);
}

}  // namespace gfjit::runtime
