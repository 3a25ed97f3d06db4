#include "curve/api/handle.hpp"

#include <utility>

#include "curve/group/group_report.hpp"

using namespace gfjit;

gfjit_curve::gfjit_curve(const curve::Parameters& parameters, runtime::CompiledField compiled)
    : field{std::move(compiled)},
      curve(parameters, runtime::Backend(field.binary("a curve")),
            field.binary("a curve").request.settings.constant_time) {
  auto& own = std::get<runtime::CompiledField>(field.compiled);
  own.guest.code_bytes = curve.code_bytes();
  if (parameters.subgroup) {
    const runtime::Backend backend(own);
    const curve::Group& made = group.emplace(parameters, own, backend, own.operations.guest_room());
    own.operations.close_guest_room(made.extras.free_bytes());
    own.guest.code_bytes += backend.code->instruction_bytes() + backend.code->constant_bytes();
    add_to_report(own.guest, parameters, made);
  }
  own.init_ms = own.request.elapsed_ms();
}
