#include "jit/lanes/residue_terms.hpp"

#include <bit>
#include <map>
#include <utility>

namespace gfjit::jit {
namespace {

// More words than these are added up first, and reduced once.
constexpr std::size_t most_corrected_words = 3;

bool is_product(const LaneTerm& term) { return term.y.value != no_value; }

}  // namespace

// The products by the size of their factor, and the words that need no product.
struct ResidueTermWriter::Groups {
  struct Summand {
    LaneWord word;
    bool is_negative = false;
  };

  std::map<std::uint64_t, ResidueColumns> by_size;
  std::vector<Summand> words;
};

void ResidueTermWriter::add(LaneSum& sum, const LaneSum& more, std::uint64_t factor) const {
  for (LaneTerm term : more) {
    term.factor = factor == 1 ? term.factor : base_.multiply(term.factor, factor);
    const auto same = std::ranges::find_if(sum, [&](const LaneTerm& other) {
      return std::minmax(other.x.value, other.y.value) == std::minmax(term.x.value, term.y.value);
    });
    if (same == sum.end()) {
      sum.push_back(term);
      continue;
    }
    same->factor = base_.add(same->factor, term.factor);
    if (same->factor == 0) sum.erase(same);
  }
}

bool ResidueTermWriter::is_montgomerys(std::uint64_t factor) const {
  return variant_.reduction == ResidueVariant::Reduction::montgomery &&
         (factor << 32) % base_.p == 1;
}

// Harvey, "Faster arithmetic for number-theoretic transforms", after Shoup.
LaneWord ResidueTermWriter::by_shoup(const LaneTerm& term) {
  const LaneWord quotient =
      out.shifted(out.multiply(term.x, {term.quotient, low_bits(32), 32}), 32);
  const Value whole = out.multiply(term.x, term.y).value;
  return {out.emit(Op::subtract, {whole, out.multiply(quotient, out.constant(base_.p)).value}),
          2 * base_.p - 1};
}

ResidueTermWriter::Groups ResidueTermWriter::group(const LaneSum& sum) {
  Groups groups;
  const auto columns = [&](std::uint64_t size) -> ResidueColumns& {
    return groups.by_size.try_emplace(size, out, variant_).first->second;
  };
  const bool has_one_product = std::ranges::count_if(sum, is_product) == 1;
  // IFMA's products add themselves to what is there, so other words go first.
  const bool adds_words_first = variant_.multiplies_52 && std::ranges::any_of(sum, is_product);
  LaneSum ordered = sum;
  if (adds_words_first) std::ranges::stable_sort(ordered, {}, is_product);
  for (const LaneTerm& term : ordered) {
    const std::uint64_t size = size_of(term.factor);
    const bool is_negative = size != term.factor;
    if (term.x.value == no_value) {
      groups.words.push_back({out.constant(term.factor)});
    } else if (!is_product(term) && size == 1 && out.is_near_residue(term.x) && adds_words_first) {
      columns(1).add(is_negative ? out.negate(term.x) : term.x);
    } else if (!is_product(term) && size == 1 && out.is_near_residue(term.x)) {
      groups.words.push_back({term.x, is_negative});
    } else if (!is_product(term)) {
      // A small factor has fewer limbs than its negative.
      const bool negates = is_negative && size <= low_bits(16) && out.is_near_residue(term.x);
      columns(1).add_multiple(negates ? out.negate(term.x) : term.x, negates ? size : term.factor);
    } else if (term.quotient != no_value && has_one_product && size == 1) {
      groups.words.push_back({by_shoup(term), is_negative});
    } else {
      const std::uint64_t opposite = base_.p - term.factor;
      const bool negates = (is_negative && size <= low_bits(16)) || is_montgomerys(opposite);
      const LaneWord x = negates ? out.negate(term.x) : term.x;
      const std::uint64_t factor = negates ? opposite : term.factor;
      // A square's doubled terms are added twice.
      const bool repeats = factor == 2 && !variant_.multiplies_52;
      columns(repeats ? 1 : factor).add_product(x, term.y);
      if (repeats) columns(1).add_product(x, term.y);
    }
  }
  return groups;
}

LaneWord ResidueTermWriter::word_of(const LaneSum& sum) {
  Groups groups = group(sum);
  ResidueColumns& total = groups.by_size.try_emplace(1, out, variant_).first->second;
  for (auto& [size, part] : groups.by_size) {
    if (size == 1) continue;
    if (is_montgomerys(size)) {
      groups.words.insert(groups.words.begin(), {part.reduce_by_montgomery()});
    } else if (!total.add_small_multiple(part, size)) {
      const LaneWord word = part.reduce();
      total.add_multiple(word.most > low_bits(32) && base_.bits <= 32 ? out.to_residue(word) : word,
                         size);
    }
  }
  if (total.is_empty() && (groups.words.size() <= most_corrected_words || base_.bits > 62)) {
    std::ranges::stable_sort(groups.words, {}, &Groups::Summand::is_negative);
    LaneWord word;
    for (const auto& [next, is_negative] : groups.words)
      word = out.combine(word, next, is_negative);
    return word;
  }
  for (const auto& [word, is_negative] : groups.words)
    total.add(is_negative ? out.negate(word) : word);
  return total.reduce();
}

LaneSum ResidueTermWriter::as_factor(const LaneSum& sum, std::size_t products) {
  if (sum.empty() || (sum.size() == 1 && sum[0].x.value == no_value)) return sum;
  LaneWord word = word_of(sum);
  if (word.value == no_value) return {};
  // It should take no more limbs than a residue, and its products no more room than theirs.
  const bool is_short = base_.bits <= 32 && !variant_.multiplies_52;
  const bool overflows = word.most > low_bits(32) || word.most * word.most > UINT64_MAX / products;
  if (is_short ? overflows && word.most > base_.p : word.most > low_bits(base_.bits + 2))
    word = out.to_residue(word);
  return {{.x = word}};
}

LaneSum ResidueTermWriter::as_uniform_factor(const LaneSum& sum, bool is_alone) {
  if (sum.empty()) return sum;
  const bool is_shoups = variant_.reduction == ResidueVariant::Reduction::shoup && is_alone;
  if (!is_shoups && variant_.reduction != ResidueVariant::Reduction::montgomery)
    return {{.y = out.clean(residue_of(sum))}};
  const std::uint64_t radix = base_.power(2, 32);
  LaneSum scaled;
  add(scaled, sum, radix);
  const LaneWord form = residue_of(scaled);
  if (!is_shoups) return {{.factor = base_.power(radix, base_.p - 2), .y = form}};
  // y 2^32 = quotient * p + form
  const LaneWord inverse = out.constant((0 - base_.word_inverse) & low_bits(32));
  return {{.y = residue_of(sum), .quotient = out.multiply(form, inverse).value}};
}

LaneSum ResidueTermWriter::summable(const LaneSum& sum, std::uint64_t passes) {
  Groups groups = group(sum);
  ResidueColumns& total = groups.by_size.try_emplace(1, out, variant_).first->second;
  for (const auto& [word, is_negative] : groups.words)
    total.add(is_negative ? out.negate(word) : word);
  LaneSum words;
  for (auto& [size, part] : groups.by_size) {
    part.shorten(63 - std::countr_zero(passes));
    for (int bit = 0; const LaneWord& column : part.columns()) {
      const std::uint64_t factor =
          base_.multiply(size, part.weight_of(std::exchange(bit, bit + part.radix_bits())));
      if (column.value != no_value)
        words.push_back({factor, {out.clean(column).value, column.most * passes}});
    }
  }
  return words;
}

}  // namespace gfjit::jit
