// Tests and choices without a branch: on the words of vectors, and on whole elements.
#pragma once

#include <cstdint>
#include <span>

#include "jit/binary/lane_poly.hpp"

namespace gfjit::jit {

// These treat each word of a vector alone.
Value negated_words(Builder& code, Value words, int width);
// 1 unless it is 0.
Value is_nonzero(Builder& code, Value words, int width);
// The sum of the bits of each words[i] under masks[i]. The words are at least as many.
Value parity_of_words(Builder& code, std::span<const Value> words,
                      std::span<const std::uint64_t> masks, int width);

// As the formula's operations. All that they test or combine is reduced.
LanePoly parity(Builder& code, const LanePoly& a, const field::Polynomial& mask);
LanePoly either(Builder& code, const LanePoly& a, const LanePoly& b);
LanePoly unless_zero(Builder& code, const LanePoly& a, const LanePoly& test);

}  // namespace gfjit::jit
