#include "jit/oef/wide.hpp"

#include <bit>

namespace gfjit::jit {

Wide WideWriter::constant(const Bound& value) {
  Wide made{.most = value};
  for (std::size_t i = 0; i < made.size(); ++i) made.words[i] = word(value.word(i));
  return made;
}

// A constant takes no instruction, so making one between a leader and its follower is safe.
Value WideWriter::chain(Op first, Op others, Wide& result, const Wide& a, const Wide& b,
                        bool reads_carry) {
  const Value low_a = word_of(a, 0);
  const Value low_b = word_of(b, 0);
  Value last =
      result.size() > 1 || reads_carry ? code.lead(first, low_a, low_b) : emit(first, low_a, low_b);
  result.words[0] = last;
  for (std::size_t i = 1; i < result.size(); ++i)
    result.words[i] = last = code.emit(others, 0, {word_of(a, i), word_of(b, i), last});
  return last;
}

Wide WideWriter::add(const Wide& a, const Wide& b) {
  if (a.size() == 0 || b.size() == 0) return a.size() == 0 ? b : a;
  Wide sum{.most = a.most + b.most};
  chain(Op::word_add, Op::add_carry, sum, a, b, false);
  return sum;
}

Wide WideWriter::subtract(const Wide& a, const Wide& b) {
  if (b.size() == 0) return a;
  Wide difference{.most = a.most};
  chain(Op::word_subtract, Op::subtract_carry, difference, a, b, false);
  return difference;
}

Wide WideWriter::multiply(const Wide& a, const Wide& b) {
  Wide product{.most = a.most * b.most.word(0)};
  if (product.size() == 1) product.words[0] = emit(Op::word_multiply, a.words[0], b.words[0]);
  if (product.size() < 2) return product;
  product.words[0] = code.lead(Op::word_multiply_wide, a.words[0], b.words[0]);
  product.words[1] = emit(Op::high_word, product.words[0]);
  return product;
}

Value WideWriter::high_product(Value a, Value b) {
  return emit(Op::high_word, code.lead(Op::word_multiply_wide, a, b));
}

Wide WideWriter::times(const Wide& a, Word factor) {
  if (factor == 2) return add(a, a);
  if (std::has_single_bit(factor)) return shifted_up(a, std::countr_zero(factor));
  Wide product{.most = a.most * factor};
  for (std::size_t i = 0; i < a.size(); ++i) {
    const Wide carried{{product.words[i]}, i == 0 ? 0 : factor};
    const Wide piece =
        add(multiply(bits_of(a, 64 * static_cast<int>(i), 64), constant(factor)), carried);
    product.words[i] = word_of(piece, 0);
    product.words[i + 1] = word_of(piece, 1);
  }
  return product;
}

Wide WideWriter::shifted_up(const Wide& a, int bits) {
  if (bits == 0) return a;
  Wide shifted{.most = a.most * (Word{1} << bits)};
  for (std::size_t i = 0; i < shifted.size(); ++i) {
    const Value own = i < a.size()
                          ? code.emit(Op::word_shift_left, 0, {a.words[i]}, static_cast<Word>(bits))
                          : no_value;
    const Value carried =
        i > 0 ? code.emit(Op::word_shift_right, 0, {a.words[i - 1]}, static_cast<Word>(64 - bits))
              : no_value;
    shifted.words[i] = own == no_value       ? carried
                       : carried == no_value ? own
                                             : emit(Op::word_or, own, carried);
  }
  return shifted;
}

Wide WideWriter::bits_of(const Wide& a, int first, int count) {
  const Bound all = a.most >> first;
  const Bound mask = Bound::all_ones(count);
  Wide piece{.most = std::min(all, mask)};
  const auto shift = static_cast<Word>(first % 64);
  for (std::size_t i = 0, from = static_cast<std::size_t>(first / 64); i < piece.size();
       ++i, ++from) {
    Value& made = piece.words[i] = a.words[from];
    if (shift != 0) made = code.emit(Op::word_shift_right, 0, {made}, shift);
    if (shift != 0 && from + 1 < a.size() && mask.word(i) >> (64 - shift) != 0)
      made = emit(Op::word_or, made,
                  code.emit(Op::word_shift_left, 0, {a.words[from + 1]}, 64 - shift));
    if (all > mask && mask.word(i) != ~Word{0}) made = emit(Op::word_and, made, word(mask.word(i)));
  }
  return piece;
}

Value WideWriter::if_less(Value a, Value b, Value then, Value otherwise) {
  return code.emit(Op::if_carry, 0, {otherwise, then, code.lead(Op::word_subtract, a, b)});
}

Value WideWriter::reduced_once(const Wide& a, Word modulus) {
  if (a.most < modulus) return word_of(a, 0);
  Wide less{.most = a.most};
  const Value borrow =
      chain(Op::word_subtract, Op::subtract_carry, less, a, constant(modulus), true);
  return code.emit(Op::if_carry, 0, {less.words[0], a.words[0], borrow});
}

Value WideWriter::subtract_modulo(Value a, Value b, Word modulus) {
  const Value wrapped = emit(Op::word_subtract, emit(Op::word_add, a, word(modulus)), b);
  const Value difference = code.lead(Op::word_subtract, a, b);
  return code.emit(Op::if_carry, 0, {difference, wrapped, difference});
}

}  // namespace gfjit::jit
