#include "field/names/conway.hpp"

namespace gfjit::field {
namespace {

struct ConwayEntry {
  int degree;
  const char* lower_terms;
};

constexpr ConwayEntry conway_table[] = {
#include "field/names/conway_table.inc"
};

}  // namespace

std::optional<Polynomial> conway_polynomial(int degree) {
  for (const ConwayEntry& entry : conway_table) {
    if (entry.degree == degree)
      return Polynomial::monomial(degree) + Polynomial::from_hex(entry.lower_terms);
  }
  return std::nullopt;
}

}  // namespace gfjit::field
