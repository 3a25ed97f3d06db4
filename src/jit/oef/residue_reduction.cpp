#include "jit/oef/residue_reduction.hpp"

namespace gfjit::jit {

ResidueReduction::ResidueReduction(WideWriter& out, const field::PrimeField& base, bool folds)
    : out_(out), base_(base), form_(folds ? field::PseudoMersenne::of(base.p) : std::nullopt) {}

Wide ResidueReduction::negate(const Wide& a) {
  Bound multiple = base_.p;
  while (multiple < a.most) multiple = multiple * 2;
  return out_.subtract(out_.constant(multiple), a);
}

// 2^n is c or -c. Horner's rule runs over pieces of n bits, from the first that fits a word with
// all above it. For Type I it needs no product.
Wide ResidueReduction::fold(const Wide& a, const field::PseudoMersenne& form) {
  int first = form.n;
  while (!(a.most >> first).fits_word()) first += form.n;
  Wide sum = out_.bits_of(a, first);
  while (first > 0) {
    first -= form.n;
    const Wide high = out_.times(sum, form.c);
    sum = out_.add(out_.bits_of(a, first, form.n), form.is_above ? negate(high) : high);
  }
  return sum;
}

// From Moller and Granlund, "Improved division by invariant integers", a word at a time.
Value ResidueReduction::normalised_remainder(const Wide& a) {
  const std::uint64_t divisor = base_.divisor;
  if (a.most < Bound(divisor) * 2) return out_.reduced_once(a, divisor);
  const Wide high{{normalised_remainder(out_.bits_of(a, 64))}, divisor - 1};
  const Value low = a.words[0];
  const Wide both{{low, out_.emit(Op::word_add, high.words[0], out_.word(1))},
                  Bound::all_ones(128)};
  const Wide estimate = out_.add(out_.multiply(high, out_.constant(base_.reciprocal)), both);
  const Value rest = out_.emit(Op::word_subtract, low,
                               out_.emit(Op::word_multiply, estimate.words[1], out_.word(divisor)));
  const Value raised = out_.emit(Op::word_add, rest, out_.word(divisor));
  return out_.reduced_once(
      {{out_.if_less(estimate.words[0], rest, raised, rest)}, ~std::uint64_t{0}}, divisor);
}

// One of the two roundings of 1 / p gives the exact quotient of any word: Robison, "N-bit unsigned
// division via N-bit multiply-add". For p = 2^n - 1, a - qp is the low n bits of a + q.
Wide ResidueReduction::exact_remainder(const Wide& a) {
  const int shift = base_.bits - 1;
  const field::DoubleWord power = field::DoubleWord{1} << (64 + shift);
  const auto reciprocal = static_cast<std::uint64_t>(power / base_.p);
  const auto excess = static_cast<std::uint64_t>(base_.p - power % base_.p);
  const Value word = a.words[0];
  const Value high =
      field::DoubleWord{a.most.word(0)} * excess < power
          ? out_.high_product(word, out_.word(reciprocal + 1))
          : out_.high_product(out_.emit(Op::word_add, word, out_.word(1)), out_.word(reciprocal));
  const Value quotient =
      out_.code.emit(Op::word_shift_right, 0, {high}, static_cast<std::uint64_t>(shift));
  return residue(
      is_mersenne()
          ? out_.emit(Op::word_and, out_.emit(Op::word_add, word, quotient), out_.word(base_.p))
          : out_.emit(Op::word_subtract, word,
                      out_.emit(Op::word_multiply, quotient, out_.word(base_.p))));
}

// One step, which leaves one word or a residue.
Wide ResidueReduction::divide(const Wide& a) {
  const std::uint64_t p = base_.p;
  if (a.size() == 1) {
    // Barrett's quotient is at most 1 short.
    const Value quotient = out_.high_product(a.words[0], out_.word(~std::uint64_t{0} / p));
    return {{out_.emit(Op::word_subtract, a.words[0],
                       out_.emit(Op::word_multiply, quotient, out_.word(p)))},
            Bound(p - 1) + p};
  }
  constexpr int low_bits = 63;
  if (const std::uint64_t weight = base_.power(2, low_bits);
      (a.most >> low_bits) * weight <= Bound::all_ones(low_bits))
    return out_.add(out_.bits_of(a, 0, low_bits), out_.times(out_.bits_of(a, low_bits), weight));
  const Wide remainder{{normalised_remainder(out_.shifted_up(a, base_.shift))}, base_.divisor - 1};
  return residue(out_.bits_of(remainder, base_.shift).words[0]);
}

Wide ResidueReduction::shrink(Wide a, std::uint64_t limit) {
  // For a tiny p, folds gain too little at a time.
  constexpr int most_folds = 4;
  if (a.size() == 0) return residue(out_.word(0));
  for (int steps = 0; a.most > limit; ++steps) {
    if (a.most < Bound(base_.p) * 2) return residue(out_.reduced_once(a, base_.p));
    // It takes fewer instructions than a division and a correction, or than two folds.
    const bool is_last = limit < base_.p && a.most < Bound::all_ones(64);
    if (is_last && (!form_ || (is_mersenne() && (a.most >> form_->n) >= base_.p)))
      return exact_remainder(a);
    a = form_ && steps < most_folds ? fold(a, *form_) : divide(a);
  }
  return a;
}

}  // namespace gfjit::jit
