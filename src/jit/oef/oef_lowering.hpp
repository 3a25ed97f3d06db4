// Lowers a formula over a field of odd order to arithmetic on words.
#pragma once

#include "field/formula/formula.hpp"
#include "field/oef/residue_inverse.hpp"
#include "jit/host/target.hpp"
#include "jit/ir/kernel_port.hpp"
#include "jit/oef/oef_variant.hpp"

namespace gfjit::jit {

// Its first routine is the kernel, which takes the addresses of the result and of the operands.
Program lower(const field::Formula& formula, const field::Oef& field, const Target& target,
              const OefVariant& variant, const field::ResidueInverse& inverse = {},
              const Signature& signature = Convention::addresses);

}  // namespace gfjit::jit
