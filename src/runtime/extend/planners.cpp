#include "runtime/extend/planners.hpp"

#include "field/names/modulus.hpp"
#include "field/oef/oef_name.hpp"
#include "runtime/binary/binary_planner.hpp"
#include "runtime/oef/oef_planner.hpp"

namespace gfjit::runtime {

std::shared_ptr<FieldPlanner> planner_of(std::string_view name, Options options) {
  field::check_name_length(name, "field");
  if (field::names_oef(name)) return std::make_shared<OefPlanner>(name, options);
  const std::optional<std::string_view> base = field::base_of_quadratic(name);
  options.is_quadratic = options.is_quadratic || base;
  name = base.value_or(name);
  try {
    return std::make_shared<BinaryPlanner>(name, options);
  } catch (const field::ModulusError& refusal) {
    const std::string note = field::note_on_prime(name, true);
    if (note.empty()) throw;
    throw field::ModulusError(refusal.kind(), refusal.what() + ("; " + note));
  }
}

}  // namespace gfjit::runtime
