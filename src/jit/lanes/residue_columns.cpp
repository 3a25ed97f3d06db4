#include "jit/lanes/residue_columns.hpp"

#include <algorithm>
#include <bit>

namespace gfjit::jit {
namespace {

// A longer word is cut into limbs before it joins a column.
constexpr int most_added_bits = 62;

std::size_t limbs_for(int prime_bits, const ResidueVariant& variant) {
  if (variant.multiplies_52) return prime_bits <= 50 ? 1 : 2;
  // Products of 30 bits leave room for their sums.
  return prime_bits <= 32 ? 1 : static_cast<std::size_t>(divide_up(prime_bits + 2, 30));
}

}  // namespace

ResidueColumns::ResidueColumns(ResidueWords& out, const ResidueVariant& variant)
    : out_(out),
      variant_(variant),
      limbs_(limbs_for(out.base.bits, variant)),
      radix_bits_(variant.multiplies_52 || limbs_ == 1
                      ? limb_bits()
                      : divide_up(out.base.bits + 2, static_cast<int>(limbs_))) {}

std::vector<LaneWord> ResidueColumns::limbs_of(LaneWord a) {
  std::vector<LaneWord> limbs;
  for (; a.most > low_bits(radix_bits_); a = out_.shifted(a, radix_bits_))
    limbs.push_back(out_.low(a, radix_bits_));
  limbs.push_back(a);
  return limbs;
}

LaneWord& ResidueColumns::with_room(std::size_t index, std::uint64_t more) {
  if (columns_.size() <= index) columns_.resize(index + 1);
  if (columns_[index].most > ~more) carry(index);
  return columns_[index];
}

void ResidueColumns::add_at(std::size_t index, const LaneWord& a) {
  if (a.value == no_value) return;
  LaneWord& column = with_room(index, a.most);
  column = out_.add(column, a);
}

void ResidueColumns::carry(std::size_t index) {
  const LaneWord whole = columns_[index];
  columns_[index] = out_.low(whole, radix_bits_);
  add_at(index + 1, out_.shifted(whole, radix_bits_));
}

void ResidueColumns::shorten(int bits) {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (columns_[i].most > low_bits(bits)) carry(i);
  }
}

void ResidueColumns::add(const LaneWord& a) {
  if (a.most <= low_bits(variant_.multiplies_52 ? 54 : most_added_bits)) return add_at(0, a);
  for (std::size_t i = 0; const LaneWord& limb : limbs_of(a)) add_at(i++, limb);
}

void ResidueColumns::add_limb_product(std::size_t index, const LaneWord& a, const LaneWord& b) {
  if (!variant_.multiplies_52) return add_at(index, out_.multiply(a, b));
  const Value first = out_.clean(a, 52).value;
  const Value second = out_.clean(b, 52).value;
  const auto add_half = [&](Op op, std::size_t to, std::uint64_t most) {
    if (most == 0) return;
    LaneWord& column = with_room(to, most);
    column = {out_.emit(op, {out_.clean(column).value, first, second}), column.most + most};
  };
  const field::DoubleWord most = field::DoubleWord{a.most} * b.most;
  add_half(Op::add_low_52, index,
           static_cast<std::uint64_t>(std::min<field::DoubleWord>(most, low_bits(52))));
  add_half(Op::add_high_52, index + 1, static_cast<std::uint64_t>(most >> 52));
}

void ResidueColumns::add_product(const LaneWord& a, const LaneWord& b) {
  const std::vector<LaneWord> first = limbs_of(a);
  const std::vector<LaneWord> second = limbs_of(b);
  for (std::size_t i = 0; i < first.size(); ++i) {
    for (std::size_t j = 0; j < second.size(); ++j) add_limb_product(i + j, first[i], second[j]);
  }
}

void ResidueColumns::add_limb_multiple(std::size_t index, const LaneWord& limb,
                                       field::DoubleWord factor) {
  for (; factor != 0; factor >>= radix_bits_, ++index) {
    const std::uint64_t digit = static_cast<std::uint64_t>(factor) & low_bits(radix_bits_);
    if (digit == 1) add_at(index, limb);
    if (digit > 1) add_limb_product(index, limb, out_.constant(digit));
  }
}

void ResidueColumns::add_multiple(const LaneWord& a, std::uint64_t factor) {
  for (std::size_t i = 0; const LaneWord& limb : limbs_of(a)) add_limb_multiple(i++, limb, factor);
}

bool ResidueColumns::add_small_multiple(const ResidueColumns& other, std::uint64_t factor) {
  const bool is_run = factor > 3 && std::has_single_bit(factor + 1);
  const auto fits = [&](const LaneWord& column) {
    return column.most <= low_bits(most_added_bits) / factor;
  };
  if ((!is_run && std::popcount(factor) > 3) || !std::ranges::all_of(other.columns_, fits))
    return false;
  for (std::size_t i = 0; i < other.columns_.size(); ++i) {
    if (other.columns_[i].value == no_value) continue;
    const LaneWord column = out_.clean(other.columns_[i]);
    if (is_run) {
      const Value more = out_.code.shift_left(column.value, std::countr_one(factor));
      add_at(i, {out_.emit(Op::subtract, {more, column.value}), column.most * factor});
    }
    for (std::uint64_t rest = is_run ? 0 : factor; rest != 0; rest &= rest - 1)
      add_at(i, out_.shifted(column, -std::countr_zero(rest)));
  }
  return true;
}

}  // namespace gfjit::jit
