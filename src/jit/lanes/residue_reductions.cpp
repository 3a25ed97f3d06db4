// Reduces a long number in each lane, in as few steps as its bound allows. Barrett's method takes
// the quotient from the number's top bits. If one product cannot hold that, the top is first folded
// down.
#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

#include "jit/lanes/residue_columns.hpp"
#include "jit/oef/bound.hpp"

namespace gfjit::jit {

using field::DoubleWord;

// It is (the number >> cut) * reciprocal >> shift, and never too great.
struct ResidueColumns::Quotient {
  int cut = 0;
  int shift = 0;
  std::uint64_t reciprocal = 0;
  DoubleWord most_rest = ~DoubleWord{0};
};

int ResidueColumns::total_bits() const {
  Bound total;
  for (std::size_t i = columns_.size(); i-- > 0;)
    total = total * (std::uint64_t{1} << radix_bits_) + columns_[i].most;
  const std::size_t words = total.words();
  return words == 0 ? 0 : 64 * static_cast<int>(words) - std::countl_zero(total.word(words - 1));
}

// The rest exceeds p by what the cut drops from each column, and by the reciprocal's own error.
ResidueColumns::Quotient ResidueColumns::plan_quotient() const {
  const field::PrimeField& base = out_.base;
  const bool has_ifma = out_.code.target().has_ifma();
  Quotient plan{.cut = std::max(total_bits() - (has_ifma ? 50 : 32), 0)};
  if (plan.cut >= base.bits) return plan;
  plan.shift = has_ifma ? 52 : base.bits + 31 - plan.cut;
  if (plan.shift > 63) plan.shift = 63;
  const DoubleWord one = DoubleWord{1} << (plan.cut + plan.shift);
  plan.reciprocal = static_cast<std::uint64_t>(one / base.p);
  DoubleWord top = 0;
  plan.most_rest = base.p;
  for (int first = 0; const LaneWord& column : columns_) {
    const int dropped = plan.cut - std::exchange(first, first + radix_bits_);
    if (column.most == 0) continue;
    top += dropped > 0 ? DoubleWord{column.most} >> dropped : DoubleWord{column.most} << -dropped;
    if (dropped > 0)
      plan.most_rest += DoubleWord{std::min(column.most, low_bits(dropped))}
                        << (plan.cut - dropped);
  }
  plan.most_rest += top * (one % base.p) >> plan.shift;
  return plan;
}

LaneWord ResidueColumns::estimate(const Quotient& plan, std::uint64_t more) {
  LaneWord top;
  for (int first = 0; const LaneWord& column : columns_)
    top = out_.add(top, out_.shifted(column, plan.cut - std::exchange(first, first + radix_bits_)));
  const auto most =
      static_cast<std::uint64_t>(DoubleWord{top.most} * plan.reciprocal >> plan.shift) + more;
  const LaneWord reciprocal = out_.constant(plan.reciprocal);
  if (out_.code.target().has_ifma()) {
    const Value high = out_.clean(top, 52).value;
    return {out_.emit(Op::add_high_52, {out_.constant(more).value, high, reciprocal.value}), most};
  }
  const LaneWord quotient = out_.shifted(out_.multiply(top, reciprocal), plan.shift);
  return more == 0 ? quotient : out_.add(quotient, out_.constant(more));
}

// The first so many columns, modulo 2^64.
Value ResidueColumns::joined(std::size_t count) {
  Value sum = out_.clean(columns_[0], static_cast<int>(count) * radix_bits_ > 32 ? 64 : 32).value;
  for (std::size_t i = 1; i < std::min(count, columns_.size()); ++i) {
    const int first = static_cast<int>(i) * radix_bits_;
    if (columns_[i].value == no_value) continue;
    const Value column = out_.clean(columns_[i], 64 - first).value;
    sum = out_.emit(Op::add_64, {sum, out_.code.shift_left(column, first)});
  }
  return sum;
}

// Only as many low bits are computed as the rest can have.
LaneWord ResidueColumns::short_remainder(const Quotient& plan) {
  const auto most = static_cast<std::uint64_t>(plan.most_rest);
  const LaneWord quotient = estimate(plan, 0);
  const bool needs_second = most > low_bits(radix_bits_);
  const bool is_whole = needs_second || columns_.size() == 1;
  const int valid = needs_second || radix_bits_ > 32 ? 64 : columns_[0].valid_bits;
  const Value low = joined(needs_second ? 2 : 1);
  const int bits = std::min(is_whole ? 64 : radix_bits_, std::max(valid, 32));
  if (out_.code.target().has_ifma()) {
    const Value negative = out_.constant((std::uint64_t{1} << 52) - out_.base.p).value;
    return {out_.emit(Op::add_low_52, {low, quotient.value, negative}), most, std::min(bits, 52)};
  }
  return {out_.emit(Op::subtract, {low, out_.multiply(quotient, out_.constant(out_.base.p)).value}),
          most, bits};
}

// Where the rest may not fit a word, it takes p once too often, and returns that if the rest is
// negative.
LaneWord ResidueColumns::long_remainder(const Quotient& plan) {
  const int bits = static_cast<int>(limbs_) * radix_bits_;
  const bool fits = plan.most_rest <= low_bits(64);
  const LaneWord quotient = estimate(plan, fits ? 0 : 1);
  add_limb_multiple(0, quotient, (DoubleWord{1} << bits) - out_.base.p);
  columns_.resize(limbs_);
  if (fits) return {joined(limbs_), static_cast<std::uint64_t>(plan.most_rest), std::min(bits, 64)};
  Value top = out_.clean(columns_[0]).value;
  for (std::size_t i = 1; i < limbs_; ++i)
    top = out_.emit(Op::add_64,
                    {out_.clean(columns_[i]).value, out_.code.shift_right(top, radix_bits_)});
  const Value is_negative = out_.sign_of(out_.code.shift_left(top, 64 - radix_bits_));
  const Value returned = out_.emit(Op::bit_and, {is_negative, out_.constant(out_.base.p).value});
  return {out_.emit(Op::add_64, {joined(limbs_), returned}), out_.base.p - 1};
}

// What lies above a cut is replaced, a piece at a time, by its product with that place's weight.
// The cut and the pieces leave a quotient that is precise enough.
void ResidueColumns::fold_top() {
  const int quotient_bits = out_.code.target().has_ifma() ? 47 : 28;
  const int cut = out_.base.bits + quotient_bits - 3;
  const int piece_bits = std::min(quotient_bits - 6, limb_bits());
  std::vector<std::pair<LaneWord, int>> pieces;
  for (int first = 0; LaneWord & column : columns_) {
    // A column that is one piece goes whole.
    const bool goes_whole = first >= static_cast<int>(limbs_) * radix_bits_ &&
                            column.most <= low_bits(piece_bits) &&
                            column.most > low_bits(cut - first);
    const int kept = goes_whole ? 0 : std::max(cut - first, 0);
    LaneWord rest = out_.shifted(column, kept);
    for (int place = first + kept; rest.value != no_value; place += piece_bits) {
      pieces.emplace_back(out_.low(rest, piece_bits), place);
      rest = out_.shifted(rest, piece_bits);
    }
    column = kept == 0 ? LaneWord() : out_.low(column, kept);
    first += radix_bits_;
  }
  if (pieces.empty()) throw std::logic_error("a sum in lanes cannot be reduced");
  while (columns_.back().value == no_value && columns_.size() > 1) columns_.pop_back();
  for (const auto& [piece, place] : pieces) add_limb_multiple(0, piece, weight_of(place));
}

// With p = 2^n - c, what lies above bit n counts c times.
bool ResidueColumns::fold_by_form() {
  const std::optional<field::PseudoMersenne> form = field::PseudoMersenne::of(out_.base.p);
  if (variant_.reduction != ResidueVariant::Reduction::folds || !form || columns_.size() > 1)
    return false;
  const LaneWord whole = columns_[0];
  // More folds than these take longer than Barrett's method does.
  const int gain = form->n - static_cast<int>(std::bit_width(form->c - 1));
  if (static_cast<int>(std::bit_width(whole.most)) > form->n + 3 * gain) return false;
  columns_[0] = out_.low(whole, form->n);
  const LaneWord high = out_.shifted(whole, form->n);
  form->c == 1 ? add_at(0, high) : add_multiple(high, form->c);
  return true;
}

LaneWord ResidueColumns::reduce() {
  const std::uint64_t p = out_.base.p;
  for (;;) {
    if (columns_.empty()) return {};
    if (columns_.size() == 1 && out_.is_near_residue(columns_[0])) return columns_[0];
    if (fold_by_form()) continue;
    const Quotient plan = plan_quotient();
    const bool is_close = plan.most_rest < DoubleWord{2} * p;
    if (is_close && limbs_ > 1) return long_remainder(plan);
    // A second correction of half words is cheaper than a fold.
    if (is_close || (plan.most_rest < DoubleWord{4} * p && plan.most_rest <= low_bits(32)))
      return short_remainder(plan);
    fold_top();
  }
}

// Montgomery, "Modular multiplication without trial division".
LaneWord ResidueColumns::reduce_by_montgomery() {
  const field::PrimeField& base = out_.base;
  const std::uint64_t room = ~(low_bits(32) * base.p);
  LaneWord& low = columns_[0];
  if (const std::uint64_t multiple = base.p << 32; low.most > room && low.most - multiple <= room)
    low = {out_.subtract_from_halves(low.value, multiple),
           std::max(multiple - 1, low.most - multiple)};
  if (low.most > room) carry(0);
  const LaneWord inverse = out_.constant((0 - base.word_inverse) & low_bits(32));
  const LaneWord quotient = out_.low(out_.multiply(out_.low(columns_[0], 32), inverse), 32);
  const LaneWord high =
      out_.shifted(out_.add(columns_[0], out_.multiply(quotient, out_.constant(base.p))), 32);
  columns_.erase(columns_.begin());
  add_at(0, high);
  return reduce();
}

}  // namespace gfjit::jit
