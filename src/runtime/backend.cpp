#include "runtime/backend.hpp"

#include "jit/lanes/root_sweep.hpp"

namespace gfjit::runtime {

Backend::Backend(const CompiledField& compiled)
    : field(compiled.request.field),
      arithmetic(&compiled.operations.arithmetic()),
      target(compiled.request.problem.target),
      variant(compiled.decision.operations.square),
      lanes(compiled.decision.operations.arrays),
      root_table(compiled.operations.guest_table()) {}

Backend Backend::without_lanes() const {
  Backend single = *this;
  single.lanes.reset();
  return single;
}

GuestTable root_table_for(const Request& request) {
  const jit::Target& target = request.problem.target;
  const std::size_t bytes = jit::RootSweep(request.field, target).table_bytes();
  if (jit::sweep_variants(request.field, target).empty() ||
      bytes > request.problem.table_capacity())
    return {};
  return {bytes, [field = request.field, target](std::span<std::byte> table) {
            jit::RootSweep(field, target).write_table(table);
          }};
}

}  // namespace gfjit::runtime
