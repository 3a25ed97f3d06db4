#include "jit/binary/bit_logic.hpp"

#include <algorithm>
#include <bit>
#include <vector>

namespace gfjit::jit {
namespace {

// Folding a word takes six shifts, so no more bits than that are shifted down one by one.
constexpr int most_lone_bits = 6;

// The first `bits` bits, in lanes that each start with `step` bytes of them.
std::vector<Value> in_lanes(Builder& code, const LanePoly& a, int bits, int step = lane_bytes) {
  std::vector<Positions> requests;
  for (int first = 0; 8 * first < bits; first += step) {
    Positions& request = requests.emplace_back(lane_bytes);
    request.require_zeros(first_bytes(step));
    if (first < a.bytes()) request.set({0, std::min(step, a.bytes() - first), first});
  }
  return gather(code, a, requests);
}

}  // namespace

Value negated_words(Builder& code, Value words, int width) {
  return code.emit(Op::subtract, width, {code.in_every_word(0, width), words});
}

// Of a word and its negative, one has the top bit, unless they are zero.
Value is_nonzero(Builder& code, Value words, int width) {
  const Value negative = negated_words(code, words, width);
  return code.shift_right(code.emit(Op::bit_or, width, {words, negative}), 63);
}

Value parity_of_words(Builder& code, std::span<const Value> words,
                      std::span<const std::uint64_t> masks, int width) {
  int bits = 0;
  for (const std::uint64_t mask : masks) bits += std::popcount(mask);
  const bool folds = bits > most_lone_bits;
  std::vector<Value> terms;
  for (std::size_t i = 0; i < masks.size(); ++i) {
    if (folds && masks[i] != 0)
      terms.push_back(
          code.emit(Op::bit_and, width, {words[i], code.in_every_word(masks[i], width)}));
    for (std::uint64_t rest = folds ? 0 : masks[i]; rest != 0; rest &= rest - 1) {
      const int bit = std::countr_zero(rest);
      terms.push_back(bit == 0 ? words[i] : code.shift_right(words[i], bit));
    }
  }
  Value sum = code.sum(terms, width);
  for (int shift = 32; folds && shift > 0; shift /= 2)
    sum = code.sum(sum, code.shift_right(sum, shift), width);
  return code.emit(Op::bit_and, width, {sum, code.in_every_word(1, width)});
}

LanePoly parity(Builder& code, const LanePoly& a, const field::Polynomial& mask) {
  const std::vector<Value> words = in_lanes(code, a, mask.degree() + 1, word_bytes);
  Positions low_byte(lane_bytes);
  low_byte.set(0, 0);
  return {{{parity_of_words(code, words, mask.words(), lane_bytes), low_byte}}, {}, 1};
}

LanePoly either(Builder& code, const LanePoly& a, const LanePoly& b) {
  const int bits = std::max(a.bits, b.bits);
  std::vector<Value> lanes = in_lanes(code, a, bits);
  for (auto lane = lanes.begin(); const Value other : in_lanes(code, b, bits)) {
    *lane = code.emit(Op::bit_or, lane_bytes, {*lane, other});
    ++lane;
  }
  return from_vectors(code, lanes, bits);
}

LanePoly unless_zero(Builder& code, const LanePoly& a, const LanePoly& test) {
  if (test.bits == 0) return {};
  Value any = no_value;
  for (const Value lane : in_lanes(code, test, test.bits))
    any = any == no_value ? lane : code.emit(Op::bit_or, lane_bytes, {any, lane});
  const bool has_two_words = test.words() > 1;
  const Value other = code.emit(Op::select_words, lane_bytes, {any, any}, has_two_words ? 1 : 0);
  any = has_two_words ? code.emit(Op::bit_or, lane_bytes, {any, other}) : other;
  const Value mask =
      negated_words(code, test.bits == 1 ? any : is_nonzero(code, any, lane_bytes), lane_bytes);
  std::vector<Value> lanes = in_lanes(code, a, a.bits);
  for (Value& lane : lanes) lane = code.emit(Op::bit_and, lane_bytes, {lane, mask});
  return from_vectors(code, lanes, a.bits);
}

}  // namespace gfjit::jit
