#include "runtime/oef/oef_request.hpp"

#include <stdexcept>

#include "field/oef/oef_name.hpp"

namespace gfjit::runtime {

OefRequest::OefRequest(std::string_view field_name, const Options& given)
    : field(field::parse_oef(field_name)),
      settings(given),
      host(jit::choose_target(given.allowed)) {
  if (given.is_quadratic)
    throw std::invalid_argument("the quadratic extension by u^2 + u + 1 is only for binary fields");
  if (given.operations.has(profile::Operation::square_root) ||
      given.operations.has(profile::Operation::quadratic_root))
    throw std::invalid_argument("the operations sqrt and solve are only for binary fields");
}

bool OefRequest::allows(field::InverseMethod method) const {
  if (method == field::InverseMethod::fixed_euclid) return true;
  if (settings.constant_time) return false;
  return method == field::InverseMethod::euclid ||
         (field.base.bits <= field::ResidueInverse::most_table_bits &&
          field::ResidueInverse::table_bytes(field.base) <=
              field::table_capacity(settings.budget_bytes));
}

field::TablePages OefRequest::pages_for(field::InverseMethod method) const {
  if (method != field::InverseMethod::table) return {};
  field::TablePages pages(field::ResidueInverse::table_bytes(field.base), settings.budget_bytes,
                          settings.pages);
  field::ResidueInverse::write_table(pages.bytes(), field.base);
  pages.seal();
  return pages;
}

}  // namespace gfjit::runtime
