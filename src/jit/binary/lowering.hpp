// Turns a formula into machine-like operations.
#pragma once

#include "field/formula/formula.hpp"
#include "jit/binary/variant.hpp"
#include "jit/host/functions.hpp"
#include "jit/ir/program.hpp"

namespace gfjit::jit {

// `tables` is the address that the formula's tables have.
Program lower(const field::Formula& formula, const field::BinaryField& field, const Target& target,
              const Variant& variant, const std::byte* tables,
              Convention convention = Convention::addresses);

}  // namespace gfjit::jit
