#include "runtime/oef/oef_code.hpp"

#include "field/formula/scratch_places.hpp"
#include "field/oef/oef_interpreter.hpp"
#include "jit/oef/oef_lowering.hpp"

namespace gfjit::runtime {

jit::Program OefCode::lowered(const OefKernel& kernel) const {
  return lower(kernel.formula, field_, target_, kernel.variant, kernel.inverse);
}

const Fused& OefCode::compile(const OefKernel& kernel) {
  // The interpreter's limit on live values bounds the stack of emitted code too.
  field::place_results(kernel.formula, field_.words());
  Fused& fused = fused_.emplace_back();
  if (is_portable()) {
    fused.interpreter = field::OefInterpreter(field_, kernel.formula, kernel.inverse);
  } else {
    linker_.emit(lowered(kernel), target_, fused.function);
  }
  return fused;
}

jit::AnyFunction OefCode::pointer_to(const Fused& fused, std::size_t operands) {
  if (!is_portable()) return fused.function;
  return entries_
      .emplace_back(std::make_unique<jit::PooledEntry>(fused.interpreter, operands,
                                                       jit::Convention::addresses))
      ->function();
}

double OefCode::estimated_cycles(const OefKernel& kernel) const {
  constexpr double interpreters_slowdown = 4;
  const double cycles = lowered(kernel).routines.front().estimated_cycles;
  return is_portable() ? interpreters_slowdown * cycles : cycles;
}

std::string OefCode::listing(const OefKernel& kernel) const {
  return is_portable() ? jit::listing(kernel.formula) : jit::listing(lowered(kernel), target_);
}

}  // namespace gfjit::runtime
