// Emits arithmetic on unsigned integers of a few words. Each has just the words that its bound
// needs.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "jit/ir/builder.hpp"
#include "jit/oef/bound.hpp"

namespace gfjit::jit {

struct Wide {
  [[nodiscard]] std::size_t size() const { return most.words(); }
  // For a bound that its making does not show. Words beyond it are then never computed.
  [[nodiscard]] Wide at_most(const Bound& bound) const { return {words, std::min(most, bound)}; }

  std::array<Value, 4> words{};  // the lowest first
  Bound most = 0;
};

class WideWriter {
 public:
  using Word = std::uint64_t;

  explicit WideWriter(Builder& builder) : code(builder) {}

  Value emit(Op op, Value a, Value b = no_value) { return code.emit(op, 0, {a, b}); }
  Value word(Word value) { return code.integer_constant(value); }
  Wide constant(const Bound& value);
  // Beyond its size, 0.
  Value word_of(const Wide& a, std::size_t i) { return i < a.size() ? a.words[i] : word(0); }

  Wide add(const Wide& a, const Wide& b);
  // `a` is no less than `b`.
  Wide subtract(const Wide& a, const Wide& b);
  // Of two single words.
  Wide multiply(const Wide& a, const Wide& b);
  Value high_product(Value a, Value b);
  Wide times(const Wide& a, Word factor);
  Wide shifted_up(const Wide& a, int bits);  // by less than a word
  // So many bits from `first` on; by default all.
  Wide bits_of(const Wide& a, int first, int count = 256);

  Value if_less(Value a, Value b, Value then, Value otherwise);
  // `a` is below twice the modulus.
  Value reduced_once(const Wide& a, Word modulus);
  // a - b, plus the modulus if that is negative.
  Value subtract_modulo(Value a, Value b, Word modulus);

  Builder& code;

 private:
  // Gives the last instruction, whose carry can still be read.
  Value chain(Op first, Op others, Wide& result, const Wide& a, const Wide& b, bool reads_carry);
};

// Adds single words to each other for as long as that needs no carry.
class WideSum {
 public:
  explicit WideSum(WideWriter& out) : out_(out) {}

  void add(const Wide& term) {
    if (term.size() > 1) {
      total_ = out_.add(total_, term);
      return;
    }
    if (!(word_.most + term.most).fits_word()) total_ = out_.add(total_, std::exchange(word_, {}));
    word_ = out_.add(word_, term);
  }
  Wide finish() { return out_.add(total_, word_); }

 private:
  WideWriter& out_;
  Wide total_;
  Wide word_;
};

}  // namespace gfjit::jit
