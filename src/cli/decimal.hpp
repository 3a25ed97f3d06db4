// Whole numbers of any size, in decimal, as exponents.
#pragma once

#include <cstdint>
#include <gfjit/element.hpp>
#include <string_view>

namespace gfjit::cli {

// The text may have a sign. Both throw std::invalid_argument, naming the cause.

// From 0 up to the modulus.
std::int64_t decimal_modulo(std::string_view text, std::int64_t modulus);
// A negative exponent raises the inverse.
Element decimal_power(const Element& base, std::string_view text);

}  // namespace gfjit::cli
