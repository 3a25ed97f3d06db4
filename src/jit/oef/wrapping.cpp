#include "jit/oef/wrapping.hpp"

#include <algorithm>

namespace gfjit::jit {
namespace {

using WrapTerms = std::vector<field::Oef::Image>;

// Where each power from x^m on goes. Fully reduced powers wait for no other. Shifts of x^m may land
// on x^m or above and wrap again, but stay as sparse as the modulus.
std::vector<WrapTerms> wraps_of(const field::Oef& field, std::size_t count) {
  const std::size_t m = field.words();
  std::vector<WrapTerms> reduced;
  std::vector<WrapTerms> shifted;
  std::size_t reduced_terms = 0;
  for (std::size_t k = m; k + 1 < 2 * m; ++k) {
    WrapTerms& terms = reduced.emplace_back(field.wrapped(k));
    std::erase_if(terms, [&](const field::Oef::Image& term) { return term.place >= count; });
    reduced_terms += terms.size();
    for (field::Oef::Image& term : shifted.emplace_back(field.wrapped(m))) term.place += k - m;
  }
  return 4 * reduced_terms <= 5 * shifted.size() * shifted[0].size() ? reduced : shifted;
}

}  // namespace

std::vector<Residue> wrap_product(ResidueSums& sums, const field::Oef& field,
                                  std::vector<Wide> product, std::size_t count,
                                  bool reduces_first) {
  // Beyond these, one reduction is less work than scaling a wide sum for each term.
  constexpr std::size_t most_wide_terms = 4;
  constexpr std::uint64_t largest_wide_factor = 16;
  const std::size_t m = field.words();
  // It keeps sums that wrap again and again from growing without end.
  const Bound largest_wide = Bound(field.base.p) * field.base.p * (largest_wide_factor * m);
  const std::vector<WrapTerms> wraps = wraps_of(field, count);
  for (std::size_t k = product.size(); k-- > m;) {
    const WrapTerms& terms = wraps[k - m];
    Wide high = product[k];
    if (terms.empty() || high.size() == 0) continue;
    if (reduces_first || terms.size() > most_wide_terms || high.most > largest_wide ||
        std::ranges::any_of(terms, [&](const field::Oef::Image& term) {
          return sums.size_of(term.factor) > largest_wide_factor;
        }))
      high = sums.reduction.residue(sums.reduction.reduce(high));
    for (const auto& [place, factor] : terms)
      product[place] = sums.out.add(product[place], sums.scale(high, factor));
  }
  std::vector<Residue> result(m);
  for (std::size_t k = 0; k < count; ++k) {
    if (product[k].size() > 0) result[k] = {1, sums.reduction.reduce(product[k])};
  }
  return result;
}

}  // namespace gfjit::jit
