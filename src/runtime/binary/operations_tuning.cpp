#include "runtime/binary/operations_tuning.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "runtime/binary/linear_choice.hpp"
#include "runtime/binary/operation_formulas.hpp"

namespace gfjit::runtime {
namespace {

using field::Formula;
using jit::Reduction;
using jit::Variant;
using profile::LinearRecipe;
using profile::Operation;

// The portable path has no more tables than this for Frobenius.
constexpr int most_portable_tables = 3;

// Twice the work of an average power: every map, and the squarings that they leave.
Formula whole_ladder(const OperationFormulas& formulas, const LinearRecipe& recipe, int degree) {
  Formula formula;
  Formula::Ref value = Formula::input;
  for (const int shift : formulas.frobenius_ladder(recipe))
    value = formula.include(formulas.frobenius(degree = shift, recipe.map), value);
  formula.square(value, degree);
  return formula;
}

// Of the named linear operations, in order. An extension has the tables of its base field.
std::vector<LinearChoice> linear_choices(const profile::Problem& problem, const Variant& variant,
                                         profile::OperationSet named) {
  const OperationFormulas formulas(problem, 1, OperationFormulas::Purpose::timing);
  const int degree = problem.field.degree();
  const int doublings = static_cast<int>(std::bit_width(static_cast<unsigned>(degree))) - 1;
  std::vector<LinearChoice> choices;
  const auto offer = [&](Operation operation, const LinearChoice::Forms& forms,
                         const LinearChoice::Draw& draw) {
    if (named.has(operation)) choices.emplace_back(problem, variant, forms, draw);
  };
  offer(Operation::square_root, {.most_multi_squarings = 1},
        [=](const LinearRecipe& recipe) { return formulas.square_root(recipe); });
  offer(Operation::quadratic_root, {.has_matrix = true, .most_multi_squarings = doublings},
        [=](const LinearRecipe& recipe) { return formulas.quadratic_root(recipe); });
  const bool is_portable = problem.target.isa == jit::Isa::portable;
  offer(Operation::frobenius,
        {.most_multi_squarings = is_portable ? most_portable_tables : doublings},
        [=](const LinearRecipe& recipe) { return whole_ladder(formulas, recipe, degree); });
  return choices;
}

Variant quickest_variant(profile::FormulaTimer& timer, const Formula& formula,
                         const std::vector<Variant>& variants) {
  std::vector<profile::Trial> trials;
  trials.reserve(variants.size());
  for (const Variant& variant : variants) trials.push_back({formula, variant});
  return variants[timer.rank(trials, profile::racing_care).order.front()];
}

void tune_products(profile::FormulaTimer& timer, profile::OperationsRecipe& recipe) {
  const jit::VariantSpace space(timer.problem.field, timer.problem.target);
  if (!space.is_emitted) return;
  std::vector<Variant> products{recipe.multiply};
  std::vector<Variant> squares{recipe.square};
  for (const int width : space.vector_bytes) {
    for (const Reduction reduction : space.reductions) {
      Variant variant = recipe.square;
      variant.vector_bytes = width;
      variant.after_square = reduction;
      variant.squares_by_gfni = false;
      variant.squarings_at_once = 1;
      squares.push_back(variant);
      variant.after_product = reduction;
      variant.inline_limit = recipe.multiply.inline_limit;
      for (const int words : space.schoolbook_words) {
        variant.schoolbook_words = words;
        if (words <= 2 * space.usual_schoolbook_words(width)) products.push_back(variant);
      }
      variant.prepares = true;
      for (const int bits : space.prepared_bits) {
        variant.working_bits = bits;
        products.push_back(variant);
      }
    }
  }
  for (std::size_t i = products.size(); i-- > 0;) {
    Variant variant = products[i];
    variant.reorders = !variant.reorders;
    products.push_back(variant);
  }
  if (space.can_square_by_gfni) squares.emplace_back(recipe.square).squares_by_gfni = true;
  const OperationFormulas formulas(timer.problem, 1);
  recipe.multiply = quickest_variant(timer, formulas.multiply(), products);
  recipe.square = quickest_variant(timer, formulas.square(), squares);
}

void tune_arrays(profile::FormulaTimer& timer, profile::OperationsRecipe& recipe) {
  constexpr std::size_t length = 64;
  const profile::Problem& problem = timer.problem;
  const std::vector<jit::SweepVariant> variants =
      jit::sweep_variants(problem.field, problem.target);
  if (variants.empty()) return;
  using Access = jit::Sweep::Access;
  const Formula product = OperationFormulas(problem, 1).multiply();
  const jit::Sweep sweep{
      "multiply",
      product,
      {{Access::packed, {}, product.results()}, {Access::packed, {0}}, {Access::packed, {1}}}};
  std::vector<std::uint64_t> elements(length * static_cast<std::size_t>(problem.field.words()));
  std::vector<profile::Entrant> entrants(variants.size());
  for (std::size_t i = 0; i < variants.size(); ++i) {
    entrants[i].build = [&, i](jit::Module& code) {
      const jit::BinaryBackend backend(problem.field, problem.target, {}, variants[i]);
      const jit::Kernel& kernel = *code.add(backend, "arrays", {sweep}).front();
      code.seal();
      return profile::Stopwatch::Runner{
          .work = [run = kernel.as<jit::SweepFunction>(),
                   groups = length / backend.lanes(jit::word_bytes),
                   array = elements.data()] { run(groups, array, array, array, nullptr); }};
    };
  }
  recipe.arrays = variants[timer.rank(entrants, profile::racing_care).order.front()];
}

}  // namespace

std::size_t bytes_to_reserve(const profile::Problem& problem, profile::OperationSet named) {
  if (named.bits == 0) return 0;
  const jit::VariantSpace space(problem.field, problem.target);
  const std::vector<LinearChoice> choices =
      linear_choices(problem, space.fully_reducing(space.first()), named);
  const std::size_t capacity = problem.allowance;
  for (const std::size_t room : {capacity / 2, capacity}) {
    const std::vector<std::size_t> shares = LinearChoice::share_out(choices, room);
    if (const std::size_t total = std::reduce(shares.begin(), shares.end()); total > 0)
      return total;
  }
  return 0;
}

profile::OperationsRecipe tune_operations(const profile::Problem& problem, const Request& request,
                                          profile::OperationsRecipe recipe) {
  const profile::OperationSet named = request.operations;
  if (named.bits == 0) return recipe;
  const std::vector<LinearChoice> choices = linear_choices(problem, recipe.square, named);
  const auto choose_tables = [&](profile::FormulaTimer* timer) {
    const std::vector<std::size_t> shares = LinearChoice::share_out(choices, problem.allowance);
    // The model may have been wrong to leave some room unspent.
    const std::size_t spare = problem.allowance - std::reduce(shares.begin(), shares.end());
    for (std::size_t i = 0; const Operation operation : profile::linear_operations) {
      if (!named.has(operation)) continue;
      recipe[operation] = choices[i].best_within(shares[i] + spare / choices.size(), timer);
      ++i;
    }
  };
  choose_tables(nullptr);
  if (!request.may_time()) return recipe;
  profile::FormulaTimer timer(problem);
  request.direct(timer);
  try {
    if (named.has(Operation::multiply)) tune_products(timer, recipe);
    if (named.has(Operation::arrays)) tune_arrays(timer, recipe);
    choose_tables(&timer);
  } catch (const profile::OutOfTime&) {
    return recipe;  // each choice so far is sound
  }
  return recipe;
}

}  // namespace gfjit::runtime
