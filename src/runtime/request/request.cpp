#include "runtime/request/request.hpp"

#include <optional>
#include <utility>

#include "field/names/modulus.hpp"
#include "runtime/binary/mirror.hpp"

namespace gfjit::runtime {
namespace {

void check_extensible(int degree) {
  using field::ModulusError;
  const std::string base = "GF(2^" + std::to_string(degree) + ")";
  if (degree % 2 == 0) {
    throw ModulusError(
        ModulusError::Kind::reducible,
        "u^2 + u + 1 has roots in " + base + ": the quadratic extension needs an odd degree");
  }
  if (2 * degree > field::max_degree) {
    throw ModulusError(ModulusError::Kind::degree, "the quadratic extension of " + base +
                                                       " has a degree above " +
                                                       std::to_string(field::max_degree));
  }
}

}  // namespace

Request::Request(std::string_view field_name, const Options& given)
    : field(field::parse_modulus(field_name)), settings(given), problem{field,
                                                                        {},
                                                                        given.budget_bytes,
                                                                        given.pages,
                                                                        given.constant_time,
                                                                        given.price_ns_per_kib} {
  if (given.is_quadratic) check_extensible(field.degree());
  jit::TargetChoice choice = jit::choose_target(given.allowed);
  problem.target = choice.target;
  notes = std::move(choice.reasons);
  if (std::optional<field::BinaryField> mirror = quicker_mirror(field)) {
    problem.field = std::move(*mirror);
    problem.is_mirror = true;
  }
}

profile::Problem Request::plain_problem(std::size_t reserved_bytes) const {
  profile::Problem plain = problem;
  plain.field = field;
  plain.is_mirror = false;
  plain.reserved_bytes = reserved_bytes;
  return plain;
}

}  // namespace gfjit::runtime
