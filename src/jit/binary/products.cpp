#include "jit/binary/products.hpp"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "jit/binary/rough_costs.hpp"

namespace gfjit::jit {
namespace {

std::vector<Row> schoolbook_rows(const LanePoly& a, int factor_bits) {
  std::vector<Row> rows;
  rows.reserve(static_cast<std::size_t>(a.words()));
  for (int i = 0; i < a.words(); ++i) {
    rows.push_back({{word_bytes * i, std::min(64, a.bits - 64 * i)}, {0, factor_bits}, i});
  }
  return rows;
}

std::vector<LanePoly> cut(Context& context, const LanePoly& poly, int count, int piece_bytes) {
  const LanePoly whole = packed(context.code, poly, context.variant.vector_bytes);
  std::vector<LanePoly> pieces;
  pieces.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) {
    pieces.push_back(
        moved(only_bytes(whole, i * piece_bytes, (i + 1) * piece_bytes), -i * piece_bytes));
  }
  return pieces;
}

LanePoly compact_product(Context& context, std::span<const LanePoly> factors, Value) {
  // Wide terms at different offsets do not merge, and would pile up from level to level.
  LanePoly result = merged(context.code, product(context, factors[0], factors[1]));
  if (factors[0].words() < 6) return result;
  return packed(context.code, std::move(result), context.variant.vector_bytes);
}

double product_cycles(const Context& context, const LanePoly& a, const LanePoly& b) {
  return rough_product_cycles(std::min(a.words(), b.words()), context.code.target());
}

LanePoly product_of_pieces(Context& context, LanePoly a, LanePoly b) {
  if (!context.inlines(product_cycles(context, a, b))) return shared_product(context, a, b);
  return context.replay("product", list_of(std::move(a), std::move(b)), compact_product);
}

// With pieces a_i and b_i at X^i, the product is the sum of (a_i + a_j)(b_i + b_j) X^(i+j) over
// i < j and of a_i b_i X^(i+j) over all i and j.
LanePoly karatsuba(Context& context, const LanePoly& a, const LanePoly& b) {
  const int words = std::max(a.words(), b.words());
  const int count = words % 3 == 0 && words % 2 == 1 ? 3 : 2;
  const int piece_bytes = (words + count - 1) / count * word_bytes;
  const std::vector<LanePoly> as = cut(context, a, count, piece_bytes);
  const std::vector<LanePoly> bs = cut(context, b, count, piece_bytes);
  LanePoly total;
  LanePoly own;
  for (std::size_t i = as.size(); i-- > 0;) {
    own += moved(product_of_pieces(context, as[i], bs[i]), static_cast<int>(i) * piece_bytes);
    for (std::size_t j = i + 1; j < as.size(); ++j)
      total += moved(product_of_pieces(context, as[i] + as[j], bs[i] + bs[j]),
                     static_cast<int>(i + j) * piece_bytes);
  }
  // Where the pieces' own products overlap, they are added once for all their places.
  own = merged(context.code, std::move(own));
  for (int j = 0; j < count; ++j) total += moved(own, j * piece_bytes);
  return bounded(std::move(total), a.bits + b.bits - 1);
}

// Whether each word of the term is unused or holds a whole word of the polynomial, on one grid.
// Gives the term with its zero bytes labelled too.
bool label_whole_words(const Builder& code, LanePoly::Term& term, int& grid) {
  grid = -1;
  Positions& positions = term.positions;
  for (int first = 0; first < positions.width(); first += word_bytes) {
    const ByteMask word = byte_range(first, word_bytes);
    const ByteMask matters = word & ~code.zeros(term.value);
    if ((matters & positions.used()) == 0) {
      positions.clear(word);
      continue;
    }
    const int byte = std::countr_zero(matters);
    const int start = positions[byte] - (byte - first);
    if (start < 0 || (grid >= 0 && start % word_bytes != grid) || !positions.is_in_step(matters))
      return false;
    grid = start % word_bytes;
    positions.set({first, word_bytes, start});
  }
  return true;
}

int lowest_position(const LanePoly& poly) {
  int lowest = poly.bytes();
  for (const LanePoly::Term& term : poly.terms) {
    term.positions.for_each_run(term.positions.used(), [&](Positions::Run run) {
      lowest = std::min(lowest, run.position);
    });
  }
  return lowest;
}

// Terms whose words can be shifted, with the grid of each. A product's lanes overlap, and are taken
// as they are.
std::vector<std::pair<LanePoly::Term, int>> in_whole_words(Context& context, const LanePoly& source,
                                                           int widest) {
  LanePoly poly = merged(context.code, source);
  std::vector<std::pair<LanePoly::Term, int>> terms;
  const auto try_terms = [&] {
    terms.clear();
    terms.reserve(poly.terms.size());
    for (LanePoly::Term term : poly.terms) {
      int grid = 0;
      if (term.positions.width() > widest || !label_whole_words(context.code, term, grid))
        return false;
      if (grid >= 0) terms.emplace_back(term, grid);
    }
    return true;
  };
  if (depth(context.code, poly) > 2 || !try_terms()) {
    // Words that start on the polynomial's own grid need no byte shuffles, unless that costs a
    // vector.
    const int width = context.variant.vector_bytes;
    const int lowest = lowest_position(poly);
    const int on_grid = lowest / word_bytes * word_bytes;
    const bool is_free =
        (poly.bytes() - on_grid - 1) / width == (poly.bytes() - lowest - 1) / width;
    poly = packed(context.code, std::move(poly), width, is_free ? on_grid : lowest);
    try_terms();
  }
  return terms;
}

void add_moved(LanePoly& poly, const LanePoly::Term& term, Value value, int bytes) {
  LanePoly::Term& copy = poly.terms.emplace_back(term);
  copy.value = value;
  copy.positions.move(bytes);
}

}  // namespace

LanePoly product(Context& context, const LanePoly& a, const LanePoly& b) {
  if (a.bits == 0 || b.bits == 0) return {};
  if (std::min(a.words(), b.words()) > context.variant.schoolbook_words)
    return karatsuba(context, a, b);
  return sum_of_rows(context.code, a, b, schoolbook_rows(a, b.bits), context.variant.vector_bytes);
}

LanePoly shared_product(Context& context, const LanePoly& a, const LanePoly& b) {
  return context.apply("product", product_cycles(context, a, b), list_of(a, b), compact_product);
}

LanePoly square(Context& context, const LanePoly& a) {
  Builder& code = context.code;
  LanePoly result;
  result.bits = 2 * a.bits - 1;
  std::vector<LanePoly::Term> terms = packed(code, a, context.variant.vector_bytes).terms;
  result.terms.reserve(2 * terms.size());
  std::ranges::reverse(terms);  // a reduction waits for the high words
  for (const LanePoly::Term& term : terms) {
    const int width = term.positions.width();
    for (const int half : {1, 0}) {
      const int first = term.positions[half * word_bytes];
      if (first >= a.bytes()) continue;
      const Value value =
          code.emit(Op::clmul, width, {term.value, term.value}, half == 0 ? 0 : 0x11);
      Positions positions(width);
      for (int lane = 0; lane < width; lane += lane_bytes)
        positions.set({lane, lane_bytes, 2 * (first + lane)});
      code.declare_zeros(value, ~positions.between(0, result.bytes()));
      result.terms.push_back({value, positions});
    }
  }
  return result;
}

LanePoly times_constant(Context& context, const LanePoly& a, const field::Polynomial& constant,
                        Columns needed) {
  // A word that is 1 needs no product.
  LanePoly total;
  field::Polynomial rest = constant;
  int words = 0;
  for (int i = 0; 64 * i <= constant.degree(); ++i) {
    if (constant.word(i) > 1) ++words;
    if (constant.word(i) != 1) continue;
    total += moved(a, word_bytes * i);
    rest += field::Polynomial::monomial(64 * i);
  }
  const LanePoly factor = from_constant(rest);
  // Schoolbook skips the half of the columns that is not needed, so it lasts longer here.
  if (std::min(a.words(), words) > std::max(16, 2 * context.variant.schoolbook_words)) {
    return total + product(context, a, factor);
  }
  return total + sum_of_rows(context.code, a, factor, schoolbook_rows(a, factor.bits),
                             context.variant.vector_bytes, needed);
}

LanePoly sum_of_shifts(Context& context, const LanePoly& a, std::span<const int> exponents) {
  Builder& code = context.code;
  LanePoly total;
  for (const int exponent : exponents) total.bits = std::max(total.bits, a.bits + exponent);
  auto terms = in_whole_words(context, a, max_vector_bytes);
  std::ranges::sort(terms, std::greater(),
                    [](const auto& entry) { return entry.first.positions[0]; });
  total.terms.reserve(2 * exponents.size() * terms.size());
  LanePoly copies;
  copies.bits = total.bits;
  copies.terms.reserve(2 * exponents.size());
  for (const auto& [term, grid] : terms) {
    copies.terms.clear();
    for (const int exponent : exponents) {
      // The results land on the grid of whole words, where those of all exponents can merge.
      const int bits = (8 * grid + exponent) & 63;
      const int bytes = (exponent - bits) / 8;
      add_moved(copies, term, bits == 0 ? term.value : code.shift_left(term.value, bits), bytes);
      if (bits != 0)
        add_moved(copies, term, code.shift_right(term.value, 64 - bits), bytes + word_bytes);
    }
    // Merging as we go keeps few registers in use; a lone term's copies join the caller's tree.
    if (terms.size() > 2) copies = merged(code, std::move(copies));
    total += copies;
  }
  const int bits = total.bits;
  return bounded(std::move(total), bits);
}

LanePoly products_in_place(Context& context, const LanePoly& a, std::span<const int> exponents) {
  Builder& code = context.code;
  const auto [lowest, highest] = std::ranges::minmax(exponents);
  LanePoly total{.terms = {}, .constant = {}, .bits = std::max(a.bits + highest, 0)};
  for (const auto& [term, grid] : in_whole_words(context, a, code.target().clmul_bytes())) {
    // The results land on the grid of whole words, unless the factor then takes another word.
    const int on_grid = (8 * grid + lowest) & 63;
    const int span = highest - lowest;
    const int start = lowest - ((on_grid + span) / 64 == span / 64 ? on_grid : lowest & 7);
    field::Polynomial factor;
    for (const int exponent : exponents) factor += field::Polynomial::monomial(exponent - start);
    const int width = std::max(term.positions.width(), lane_bytes);
    for (int offset = start / 8; const std::uint64_t word : factor.words()) {
      for (const int half : {1, 0}) {
        Positions positions(width);
        ByteMask zeros = 0;
        for (int lane = 0; lane + half * word_bytes < term.positions.width(); lane += lane_bytes) {
          const int position = term.positions[lane + half * word_bytes];
          if (position >= 0) positions.set({lane, lane_bytes, position});
          zeros |= (0xffff & ~first_bytes((63 + static_cast<int>(std::bit_width(word)) + 7) / 8))
                   << lane;
        }
        positions.move(offset);
        if (word == 0 || positions.used() == 0) continue;
        const Value product =
            code.clmul(width, {term.value, half}, {code.in_every_word(word, width), half});
        code.declare_zeros(product, zeros);
        total.terms.push_back({product, positions});
      }
      offset += word_bytes;
    }
  }
  const int bits = total.bits;
  return bounded(std::move(total), bits);
}

}  // namespace gfjit::jit
