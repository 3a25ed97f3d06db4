// Turns a formula into machine-like operations.
#pragma once

#include "field/formula/formula.hpp"
#include "jit/binary/context.hpp"
#include "jit/binary/variant.hpp"
#include "jit/host/functions.hpp"
#include "jit/ir/kernel_port.hpp"

namespace gfjit::jit {

// `tables` is the address that the formula's tables have.
Program lower(const field::Formula& formula, const field::BinaryField& field, const Target& target,
              const Variant& variant, const std::byte* tables,
              const Signature& signature = Convention::addresses);

// Lowers formula after formula with one arithmetic. They share the lowering of their steps, which
// is most of the work.
class Lowering {
 public:
  Lowering(field::BinaryField field, const Target& target, const Variant& variant);

  // Whether it may lower with that variant too.
  [[nodiscard]] bool serves(Variant variant) const;
  // The program lasts until the next call. It may hold routines that its kernel does not call.
  Program& lower(const field::Formula& formula, const Variant& variant,
                 const Signature& signature = Convention::addresses);

 private:
  field::BinaryField field_;
  Target target_;
  Variant variant_;
  Program program_;
  Context::Shared shared_;
};

}  // namespace gfjit::jit
