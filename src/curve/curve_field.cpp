#include "curve/curve_field.hpp"

#include <algorithm>
#include <stdexcept>

#include "runtime/backend.hpp"

namespace gfjit::curve {
namespace {

// Half of what there is, but more than 96 KiB for each word of an element would go unused.
std::size_t room_for_group(const field::BinaryField& field, std::size_t capacity) {
  const std::size_t useful = static_cast<std::size_t>(field.words()) * (96 << 10);
  return std::min(capacity / 2, useful) / jit::max_vector_bytes * jit::max_vector_bytes;
}

}  // namespace

runtime::CompiledField plan_field_of(const Parameters& parameters, runtime::Options settings,
                                     const std::function<std::string()>& read_profile) {
  if (settings.is_quadratic)
    throw std::invalid_argument("options.quadratic is set, but a curve decides its own field");
  settings.is_quadratic = parameters.a.size() == 2;
  settings.is_for_curve = true;
  for (const auto operation : {profile::Operation::quadratic_root, profile::Operation::multiply,
                               profile::Operation::arrays})
    settings.operations.bits |= 1U << static_cast<int>(operation);
  const runtime::Request request("0x" + parameters.modulus.to_hex(), settings);
  runtime::GuestTable guest = root_table_for(request);
  if (parameters.subgroup)
    guest.room = room_for_group(request.field, request.problem.table_capacity() - guest.bytes);
  return read_profile ? recall_field(request, read_profile, guest) : plan_field(request, {}, guest);
}

}  // namespace gfjit::curve
