#include "curve/curve_field.hpp"

#include <algorithm>
#include <stdexcept>

namespace gfjit::curve {
namespace {

// Half of what there is, but more than 96 KiB for each word of an element would go unused.
std::size_t room_for_group(const field::BinaryField& field, std::size_t capacity) {
  const std::size_t useful = static_cast<std::size_t>(field.words()) * (96 << 10);
  return std::min(capacity / 2, useful) / jit::max_vector_bytes * jit::max_vector_bytes;
}

}  // namespace

CurveField::CurveField(const Parameters& parameters, runtime::Options options,
                       const runtime::ReadProfile& read_profile) {
  if (options.is_quadratic)
    throw std::invalid_argument("options.quadratic is set, but a curve decides its own field");
  options.is_quadratic = parameters.a.size() == 2;
  options.is_for_curve = true;
  for (const auto operation : {profile::Operation::quadratic_root, profile::Operation::multiply,
                               profile::Operation::arrays})
    options.operations.bits |= 1U << static_cast<int>(operation);
  const auto planner =
      std::make_shared<runtime::BinaryPlanner>("0x" + parameters.modulus.to_hex(), options);
  const jit::Target& target = planner->request.target;

  field::TableArena arena(options.budget_bytes, options.pages);
  std::size_t root_bytes = runtime::StageTools::root_table_bytes(planner->field, target);
  if (root_bytes > arena.left()) root_bytes = 0;
  const field::TableArena::Claim claim = arena.claim(
      root_bytes +
      (parameters.subgroup ? room_for_group(planner->field, arena.left() - root_bytes) : 0));
  compiled = init_field(planner, {.profile = read_profile}, arena);
  space = compiled->budget.space_of(claim);
  root_table = space.take(root_bytes);
  runtime::StageTools::write_root_table(root_table, planner->field, target);
}

}  // namespace gfjit::curve
