// A group from the inside, compiled for any target with any methods. Link gfjit_curve and emulator.
#pragma once

#include "curve/group/group.hpp"
#include "curve/processor_curve.hpp"

namespace gfjit::test {

inline curve::Method comb_of(int teeth) { return {curve::Method::Kind::comb, teeth}; }
inline curve::Method naf_of(int width, std::size_t streams) {
  return {curve::Method::Kind::tau_naf, width, streams};
}

struct ProcessorGroup {
  ProcessorGroup(const curve::Parameters& parameters, const Processor& processor,
                 const curve::Forced& forced, std::size_t lanes_variant = 0,
                 std::shared_ptr<jit::CodeBundle> code = {})
      : field(parameters, by_estimate(plainest_target, 512 << 10)),
        group(parameters, *field.compiled,
              backend_on(field.tools().backend.field, processor, lanes_variant), field.space,
              forced, module_on(processor, std::move(code))) {}

  curve::CurveField field;
  const curve::Group group;
};

}  // namespace gfjit::test
