#include "jit/oef/residue_sums.hpp"

#include <algorithm>

namespace gfjit::jit {

void ResidueSums::merge(ResidueTerms& terms) const {
  const auto values_of = [](const ResidueTerm& term) {
    return std::pair(std::min(term.x, term.y), std::max(term.x, term.y));
  };
  std::ranges::stable_sort(terms, {}, values_of);
  ResidueTerms merged;
  for (const ResidueTerm& term : terms) {
    if (!merged.empty() && values_of(merged.back()) == values_of(term)) {
      merged.back().factor = base.add(merged.back().factor, term.factor);
    } else {
      merged.push_back(term.x == no_value ? ResidueTerm{term.factor, term.y} : term);
    }
  }
  std::erase_if(merged, [](const ResidueTerm& term) { return term.factor == 0; });
  terms = std::move(merged);
}

bool ResidueSums::scales_freely(std::uint64_t size) const {
  const Bound scaled = Bound(base.p) * size;
  return scaled.fits_word() && (scaled * base.p).words() == (Bound(base.p) * base.p).words();
}

Wide ResidueSums::times(const Wide& a, std::uint64_t factor) {
  const std::uint64_t size = size_of(factor);
  return out.times(size == factor ? a : reduction.negate(a), size);
}

Wide ResidueSums::scale(Wide a, std::uint64_t factor) {
  const std::uint64_t size = size_of(factor);
  if ((a.most * size).words() > a.size()) {
    // Where products are single words, it should leave room for some beside it.
    const std::uint64_t limit =
        base.bits <= 32 ? (std::uint64_t{1} << 62) / size : ~std::uint64_t{0};
    a = reduction.shrink(a, std::max(limit, base.p - 1));
  }
  return times(a, factor);
}

Value ResidueSums::value_of(const Residue& a) {
  if (a.factor == 0 || a.value == no_value) return out.word(a.factor);
  if (a.factor == 1) return a.value;
  const auto [entry, is_new] = scaled_.try_emplace({a.value, a.factor});
  if (is_new) entry->second = reduction.reduce(times(reduction.residue(a.value), a.factor));
  return entry->second;
}

Wide ResidueSums::operand(Value value, std::uint64_t factor) {
  if (factor == 1) return reduction.residue(out.code.reloaded(value));
  const std::uint64_t size = size_of(factor);
  if (!scales_freely(size) && size != 1) return reduction.residue(value_of({factor, value}));
  return times(reduction.residue(value), factor);
}

Residue ResidueSums::sum(const ResidueTerms& terms) {
  if (terms.empty()) return {};
  if (terms.size() == 1 && terms[0].y == no_value) return {terms[0].factor, terms[0].x};
  const auto is_plain = [&](const ResidueTerm& term) {
    return term.y == no_value && term.x != no_value && size_of(term.factor) == 1;
  };
  if (terms.size() == 2 && std::ranges::all_of(terms, is_plain) &&
      terms[0].factor != terms[1].factor) {
    const std::size_t plus = terms[0].factor == 1 ? 0 : 1;
    return {1, out.subtract_modulo(terms[plus].x, terms[1 - plus].x, base.p)};
  }
  return {1, reduction.reduce(wide_sum(terms))};
}

Wide ResidueSums::wide_sum(const ResidueTerms& terms) {
  // The terms of one size are added before they are scaled. They have further to go, so come first.
  const auto late_size = [&](const ResidueTerm& term) {
    const std::uint64_t size = size_of(term.factor);
    return term.y == no_value || scales_first_ || scales_freely(size) ? 1 : size;
  };
  ResidueTerms ordered = terms;
  std::ranges::stable_sort(ordered, std::greater(), late_size);
  std::vector<Wide> scaled_sums;
  WideSum total(out);
  for (auto term = ordered.begin(); term != ordered.end();) {
    const std::uint64_t size = late_size(*term);
    WideSum own(out);
    for (; term != ordered.end() && late_size(*term) == size; ++term) {
      const std::uint64_t factor = size == 1 ? term->factor : term->factor == size ? 1 : base.p - 1;
      WideSum& into = size == 1 ? total : own;
      if (term->x == no_value) {
        into.add(out.constant(factor));
      } else if (term->y == no_value) {
        into.add(scale(reduction.residue(term->x), factor));
      } else {
        into.add(out.multiply(reduction.residue(term->x), operand(term->y, factor)));
      }
    }
    if (size != 1) scaled_sums.push_back(scale(own.finish(), size));
  }
  for (const Wide& scaled : scaled_sums) total.add(scaled);
  return total.finish();
}

}  // namespace gfjit::jit
