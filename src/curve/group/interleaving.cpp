#include "curve/group/interleaving.hpp"

#include <algorithm>
#include <cstdlib>

#include "runtime/calls/batch_inversion.hpp"

namespace gfjit::curve {
namespace {

// A Lopez-Dahab point, with a branch for each exception of its formulas.
class RunningSum {
 public:
  RunningSum(const PointCode& code, const PointCode::LopezDahab& formulas)
      : code_(code), formulas_(formulas) {}

  void step() {
    if (!is_identity_) formulas_.frobenius(sum_.data(), sum_.data());
  }

  void add(const Point& affine) {
    if (is_identity_) return start_at(affine);
    formulas_.add_affine(sum_.data(), sum_.data(), affine.data());
    if (!is_zero(2)) return;
    is_identity_ = true;
    if (!is_zero(0)) return;
    start_at(affine);
    formulas_.double_point(sum_.data(), sum_.data());
  }

  void finish(Point& extended) const {
    if (is_identity_) {
      extended = code_.identity;
    } else {
      formulas_.to_extended(extended.data(), sum_.data());
    }
  }

 private:
  [[nodiscard]] bool is_zero(std::size_t part) const {
    return field::mask_unless_zero(&sum_[part * code_.words], code_.words) == 0;
  }

  void start_at(const Point& affine) {
    sum_ = {};
    *std::copy_n(affine.begin(), 2 * code_.words, sum_.begin()) = 1;
    is_identity_ = false;
  }

  const PointCode& code_;
  const PointCode::LopezDahab& formulas_;
  Point sum_{};
  bool is_identity_ = true;
};

}  // namespace

Interleaving::Interleaving(const PointCode& code, const Scalars& scalars, const BasePowers& powers,
                           int width, std::size_t streams)
    : code_(code),
      formulas_(code.lopez_dahab.value()),
      powers_(powers),
      recoding_(scalars, code.base, width),
      streams_(streams),
      gap_(code.base.degree / streams) {}

std::size_t Interleaving::table_words() const {
  return points_for(recoding_.width, streams_) * 2 * code_.words;
}

void Interleaving::fetch(Word* multiple, const Word* table, std::size_t stream,
                         int u) const noexcept {
  const std::size_t words = code_.words;
  const Word* entry =
      table +
      (points_for(recoding_.width, stream) + static_cast<std::size_t>(std::abs(u)) / 2) * 2 * words;
  const Word is_negative = 0 - Word{u < 0};
  for (std::size_t i = 0; i < words; ++i) {
    multiple[i] = entry[i];
    multiple[words + i] = entry[words + i] ^ (entry[i] & is_negative);
  }
}

// Section 3.4: the sums are affine, and those of a round share an inversion.
void Interleaving::make_table(Word* table, const Word* point) const noexcept {
  const std::size_t words = code_.words;
  const std::size_t stream_words = table_words() / streams_;
  const auto entry_of = [&](int u) { return table + static_cast<std::size_t>(u) / 2 * 2 * words; };
  std::copy_n(point, 2 * words, table);
  for (const std::vector<DigitSet::Sum>& round : recoding_.digit_set.rounds) {
    std::array<Word, (std::size_t{1} << (widest_naf - 2)) * most_coordinate_words> inverses;
    Point first{};
    Point second{};
    // The shifted term waits in the place of the sum.
    for (Word* inverse = inverses.data(); const DigitSet::Sum& sum : round) {
      fetch(entry_of(sum.made), table, 0, sum.shifted);
      powers_.raise(entry_of(sum.made), 2, static_cast<std::size_t>(sum.shift));
      code_.slope_divisor(inverse, entry_of(sum.made), entry_of(std::abs(sum.other)));
      inverse += words;
    }
    runtime::invert_batch(code_.field, inverses.data(), inverses.data(), round.size());
    for (const Word* inverse = inverses.data(); const DigitSet::Sum& sum : round) {
      std::copy_n(inverse, words, std::copy_n(entry_of(sum.made), 2 * words, first.begin()));
      fetch(second.data(), table, 0, sum.other);
      code_.affine_sum(entry_of(sum.made), first.data(), second.data());
      inverse += words;
    }
  }
  for (Word* next = table + stream_words; next != table + table_words(); next += stream_words) {
    std::copy(next - stream_words, next, next);
    powers_.raise(next, stream_words / words, gap_);
  }
}

std::size_t Interleaving::columns_of(const Naf& naf) const {
  return std::max(naf.length, streams_ * gap_) - (streams_ - 1) * gap_;
}

void Interleaving::sum(Point& total, std::initializer_list<const Term*> terms) noexcept {
  const Interleaving& first = (*terms.begin())->method;
  RunningSum sum(first.code_, first.formulas_);
  std::size_t columns = 0;
  for (const Term* term : terms) columns = std::max(columns, term->method.columns_of(term->naf));
  Point multiple{};
  for (std::size_t column = columns; column-- > 0;) {
    sum.step();
    for (const Term* term : terms) {
      const Interleaving& method = term->method;
      for (std::size_t stream = column < method.gap_ ? 0 : method.streams_ - 1;
           stream < method.streams_; ++stream) {
        const std::size_t place = stream * method.gap_ + column;
        if (place >= term->naf.length || term->naf.digits[place] == 0) continue;
        method.fetch(multiple.data(), term->table, stream, term->naf.digits[place]);
        sum.add(multiple);
      }
    }
  }
  sum.finish(total);
}

}  // namespace gfjit::curve
