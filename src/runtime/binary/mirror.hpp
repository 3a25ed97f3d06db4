// A modulus whose terms crowd at the top is slow to reduce by, while its reciprocal is quick. With
// y = 1/x the two fields are the same, and an element's bits only come in the opposite order.
#pragma once

#include <optional>

#include "field/binary_field.hpp"
#include "field/formula/formula.hpp"

namespace gfjit::runtime {

// With its coefficients in the opposite order.
field::Polynomial reciprocal(const field::Polynomial& modulus);

// The field of the reciprocal modulus, if it is much the quicker to work in.
std::optional<field::BinaryField> quicker_mirror(const field::BinaryField& field);

// What an inverse in the mirror is multiplied by, before its bits are reversed.
field::Polynomial mirror_scale(const field::BinaryField& mirror);

// These go before and after an inversion in the mirror, so that it serves the field itself.
field::Formula::Ref enter_mirror(field::Formula& formula);
void leave_mirror(field::Formula& formula, const field::BinaryField& mirror);

}  // namespace gfjit::runtime
