// Compiles formulas over an optimal extension field: to machine code, or for the interpreter.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "field/oef/residue_inverse.hpp"
#include "jit/module.hpp"
#include "jit/oef/oef_variant.hpp"
#include "runtime/fused.hpp"
#include "runtime/linker.hpp"

namespace gfjit::runtime {

// A formula, and all that decides its code.
struct OefKernel {
  field::Formula formula;
  jit::OefVariant variant = {};
  field::ResidueInverse inverse = {};
};

// What it compiles lasts as long as it does, even if it is moved, and can be called after `link`.
class OefCode {
 public:
  OefCode(const field::Oef& field, const jit::Target& target) : field_(field), target_(target) {}

  const Fused& compile(const OefKernel& kernel);
  void link() { linker_.link(); }
  // One that takes no context, for what is linked.
  jit::AnyFunction pointer_to(const Fused& fused, std::size_t operands);

  // Of one call, by a model of a core.
  [[nodiscard]] double estimated_cycles(const OefKernel& kernel) const;
  [[nodiscard]] std::string listing(const OefKernel& kernel) const;
  [[nodiscard]] const jit::CodeBundle& bundle() const { return linker_.bundle(); }

 private:
  [[nodiscard]] jit::Program lowered(const OefKernel& kernel) const;
  [[nodiscard]] bool is_portable() const { return target_.isa == jit::Isa::portable; }

  field::Oef field_;
  jit::Target target_;
  Linker linker_{std::make_shared<jit::CodeBundle>()};
  std::deque<Fused> fused_;
  std::vector<std::unique_ptr<jit::PooledEntry>> entries_;
};

}  // namespace gfjit::runtime
