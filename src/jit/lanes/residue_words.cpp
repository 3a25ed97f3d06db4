#include "jit/lanes/residue_words.hpp"

#include <algorithm>
#include <bit>

#include "jit/binary/bit_logic.hpp"

namespace gfjit::jit {

LaneWord ResidueWords::clean(const LaneWord& a, int bits) {
  if (a.value == no_value) return constant(0);
  if (a.valid_bits >= bits) return a;
  return {emit(Op::bit_and, {a.value, constant(low_bits(a.valid_bits)).value}), a.most};
}

LaneWord ResidueWords::low(const LaneWord& a, int bits) {
  return a.most <= low_bits(bits) ? a : LaneWord{a.value, low_bits(bits), bits};
}

LaneWord ResidueWords::shifted(const LaneWord& a, int bits) {
  if (a.value == no_value || bits == 0) return a;
  if (bits < 0) return {code.shift_left(clean(a, 64 + bits).value, -bits), a.most << -bits};
  if (bits >= 64 || a.most >> bits == 0) return {};
  return {code.shift_right(clean(a).value, bits), a.most >> bits};
}

LaneWord ResidueWords::add(const LaneWord& a, const LaneWord& b) {
  if (a.value == no_value || b.value == no_value) return a.value == no_value ? b : a;
  const auto bits = static_cast<int>(std::bit_width(a.most + b.most));
  const LaneWord first = clean(a, bits);
  const LaneWord second = clean(b, bits);
  return {emit(Op::add_64, {first.value, second.value}), a.most + b.most,
          std::min(first.valid_bits, second.valid_bits)};
}

LaneWord ResidueWords::multiply(const LaneWord& a, const LaneWord& b) {
  const auto operand = [&](const LaneWord& factor) {
    const Value words = clean(factor, 32).value;
    return code.target().multiplies_narrowed_words() ? emit(Op::narrow_32, {words}) : words;
  };
  const Value first = operand(a);
  return {emit(Op::multiply_32, {first, operand(b)}), a.most * b.most};
}

Value ResidueWords::sign_of(Value words) {
  if (code.target().has_signed_shifts())
    return code.emit(Op::shift_right_signed, width, {words}, 63);
  return negated_words(code, code.shift_right(words, 63), width);
}

Value ResidueWords::subtract_from_halves(Value halves, std::uint64_t word) {
  return emit(Op::minimum_32, {halves, emit(Op::subtract_32, {halves, constant(word).value})});
}

// Where the operands' top bits differ, the borrow is that of b. Elsewhere it is the difference's.
Value ResidueWords::subtract_with_return(Value a, Value b, std::uint64_t returned) {
  const Value difference = emit(Op::subtract, {a, b});
  const Value differs = emit(Op::bit_xor, {a, b});
  const Value borrow =
      code.target().has_bit_select()
          ? emit(Op::bit_select, {b, difference, differs})
          : emit(Op::bit_xor,
                 {difference, emit(Op::bit_and, {differs, emit(Op::bit_xor, {b, difference})})});
  return emit(Op::add_64,
              {difference, emit(Op::bit_and, {sign_of(borrow), constant(returned).value})});
}

// A difference that wraps round is greater than what it came from.
LaneWord ResidueWords::subtract_if_possible(const LaneWord& a, std::uint64_t multiple) {
  const std::uint64_t most = std::max(multiple - 1, a.most - multiple);
  if (a.most <= low_bits(32)) {
    const LaneWord half = clean(a, 32);
    return {subtract_from_halves(half.value, multiple), most, half.valid_bits};
  }
  const Value whole = clean(a).value;
  const Value amount = constant(multiple).value;
  const Value difference = emit(Op::subtract, {whole, amount});
  if (code.target().has_word_minimum()) return {emit(Op::minimum_64, {whole, difference}), most};
  if (most > low_bits(63)) return {subtract_with_return(whole, amount, multiple), most};
  return {emit(Op::add_64, {difference, emit(Op::bit_and, {sign_of(difference), amount})}), most};
}

LaneWord ResidueWords::to_residue(LaneWord a) {
  if (a.most / 2 >= base.p) a = subtract_if_possible(a, 2 * base.p);
  return a.most >= base.p ? subtract_if_possible(a, base.p) : a;
}

LaneWord ResidueWords::negate(LaneWord a) {
  const std::uint64_t room = low_bits(base.bits <= 32 ? 32 : 64);
  if (a.most > base.p && (a.most - base.p > base.p || base.p > room / 2)) a = to_residue(a);
  const std::uint64_t multiple = a.most > base.p ? 2 * base.p : base.p;
  a = clean(a, static_cast<int>(std::bit_width(multiple)));
  return {emit(Op::subtract, {constant(multiple).value, a.value}), multiple, a.valid_bits};
}

// It stays within half a word where it can, since halves have the cheapest corrections.
LaneWord ResidueWords::combine(LaneWord a, LaneWord b, bool subtracts) {
  if (a.value == no_value) return subtracts ? negate(b) : b;
  const field::DoubleWord room = std::min<field::DoubleWord>(low_bits(base.bits <= 31 ? 32 : 64),
                                                             field::DoubleWord{4} * base.p - 1);
  const auto fits = [&] {
    return field::DoubleWord{a.most} + (subtracts ? base.p : b.most) <= room;
  };
  if (subtracts || !fits()) b = to_residue(b);
  if (!fits()) a = to_residue(a);
  if (fits()) return add(a, subtracts ? negate(b) : b);
  const Value taken = clean(subtracts ? b : negate(b)).value;
  return {subtract_with_return(clean(a).value, taken, base.p), base.p - 1};
}

LaneWord ResidueWords::half_of(Value pair, bool is_high) {
  return {is_high ? code.shift_right(pair, 32) : pair, base.p - 1, is_high ? 64 : 32, pair};
}

// The two share their last correction.
Value ResidueWords::pair_of(LaneWord low, LaneWord high) {
  if (low.pair != no_value && low.pair == low.value && high.pair == low.value &&
      high.value != low.value)
    return low.pair;
  for (LaneWord* word : {&low, &high}) {
    if (word->most > std::min(2 * base.p - 1, low_bits(32))) *word = to_residue(*word);
    *word = clean(*word, 32);
  }
  // Word i takes half 2i of each vector.
  const auto source = [&](int i) { return i % 4 != 0 ? 0 : i / 8 * 2 + i / 4 % 2 * width / 4; };
  const Value both =
      code.target().has_full_permutes()
          ? emit(Op::permute_halves_2, {code.constant(width, source), low.value, high.value})
          : emit(Op::bit_or, {clean(low).value, code.shift_left(high.value, 32)});
  return std::max(low.most, high.most) < base.p ? both
                                                : subtract_from_halves(both, base.p << 32 | base.p);
}

Value ResidueWords::combine_pairs(Value a, Value b, bool subtracts) {
  const std::uint64_t both = base.p << 32 | base.p;
  if (!subtracts) return subtract_from_halves(emit(Op::add_32, {a, b}), both);
  const Value difference = emit(Op::subtract_32, {a, b});
  return emit(Op::minimum_32, {difference, emit(Op::add_32, {difference, constant(both).value})});
}

}  // namespace gfjit::jit
