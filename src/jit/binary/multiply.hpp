// Multiplication and squaring in the field, as the variant says. Results have the working length.
#pragma once

#include "jit/binary/context.hpp"

namespace gfjit::jit {

LanePoly to_working_bits(Context& context, const LanePoly& a);
LanePoly field_multiply(Context& context, const LanePoly& a, const LanePoly& early);
// At most the variant's `squarings_at_once`.
LanePoly field_square(Context& context, const LanePoly& a, int count);

}  // namespace gfjit::jit
