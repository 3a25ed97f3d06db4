// The steps work from the top coefficient down. With the modulus in f and the operand in g, both
// moved up against the top of their words, and f's leading 1 left out, a step is
//
//   g, f, delta = x*g + top(g)*f,  swap ? x*g : f,  swap ? 1 - delta : 1 + delta,
//
// where swap means that top(g) is 1 and delta > 0. After 2m - 1 steps, f's cofactor of the operand
// is x^m times the inverse.
//
// The top words of f and g decide a *jump* of up to 62 steps, in integer registers and three cycles
// a step. Each of a jump's two *runs* also records its matrix. The lower words and the cofactors
// take that matrix in vector registers, between the steps of the next jump.
#include "jit/binary/division_steps.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>
#include <vector>

namespace gfjit::jit {
namespace {

constexpr int longest_run = 31;  // two entries of its matrix then fill a word
// Up to so many vectors, the products hide behind the steps.
constexpr int few_vectors = 12;
// From here on, the multiplier alone bounds the speed.
constexpr int many_vectors = 40;

// The words from `first` up to `end`.
struct WordRange {
  int first = 0;
  int end = 0;

  [[nodiscard]] int size() const { return std::max(end - first, 0); }
  void include(WordRange other) {
    if (other.size() == 0) return;
    *this = size() == 0 ? other : WordRange{std::min(first, other.first), std::max(end, other.end)};
  }
};

// Which words matter when. A jump's matrix is applied in the next pass, so the first pass applies
// the identity, and the last matrix follows the loops.
struct Timetable {
  explicit Timetable(int m)
      : words(divide_up(m, 64)),
        jumps(divide_up(2 * m - 1, 2 * longest_run)),
        run(divide_up(2 * m - 1, 2 * jumps)),
        first_cofactor_bit(64 * (jumps + 1) - m) {}

  // Below the top word, as pass `pass` finds them. The steps to come reach no lower.
  [[nodiscard]] WordRange remainders(int pass) const {
    const int steps = 2 * run * (jumps - std::max(pass - 1, 0));
    return {std::max(words - divide_up(steps, 64), 0), words - 1};
  }

  // Each pass also divides the cofactors by x^64, which keeps them in place. They start so high
  // that the inverse ends at bit 0, and bits that cannot rise that far are dropped.
  [[nodiscard]] WordRange cofactors(int pass) const {
    const int lowest = first_cofactor_bit - 64 * pass;
    const int highest = lowest + 2 * run * std::max(pass - 1, 0);
    return {std::max(lowest, (64 - 2 * run) * (jumps + 1 - pass)) / 64, highest / 64 + 1};
  }

  int words;
  int jumps;
  int run;  // steps
  int first_cofactor_bit;
};

// In a LanePoly, a column of two polynomials has word i of the second this far above the first's.
constexpr int second_offset = 2048;
constexpr int column_bits = 16 * second_offset;

// Such a column in vectors. A lane holds the same word of both polynomials. Word i + 1 is in the
// same lane of the next vector, so only the last vector carries across lanes.
struct WordPairs {
  WordPairs(WordRange range, int widest)
      : first(range.first),
        width(vector_for(range.size() * lane_bytes, widest)),
        count(divide_up(range.size() * lane_bytes, width)) {}

  // Of a vector, or of one beyond either end.
  [[nodiscard]] Positions positions(int vector) const {
    Positions labels(width);
    for (int lane = 0; lane * lane_bytes < width; ++lane) {
      const int word = first + lane * count + vector;
      if (word < 0) continue;
      labels.set({lane * lane_bytes, word_bytes, word * word_bytes});
      labels.set({lane * lane_bytes + word_bytes, word_bytes, second_offset + word * word_bytes});
    }
    return labels;
  }

  [[nodiscard]] LanePoly labelled(std::span<const Value> vectors) const {
    LanePoly poly{.terms = {}, .constant = {}, .bits = column_bits};
    for (int i = 0; const Value vector : vectors) poly.terms.push_back({vector, positions(i++)});
    return poly;
  }

  [[nodiscard]] std::vector<Value> gathered(Builder& code, const LanePoly& poly) const {
    std::vector<Positions> requests;
    requests.reserve(static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i) requests.push_back(positions(i));
    std::vector<Value> vectors = gather(code, poly, requests);
    for (Value& vector : vectors) vector = code.resized(vector, width);
    return vectors;
  }

  int first;
  int width;
  int count;
};

Value word_of(Builder& code, const LanePoly& column, int word) {
  return WordPairs({word, word + 1}, lane_bytes).gathered(code, column)[0];
}

// Each lane of a row holds its two entries.
using Matrix = std::array<Value, 2>;

Value dot(Builder& code, int width, Value row, Value column) {
  return code.sum(code.clmul(width, {row, 0}, {column, 0}),
                  code.clmul(width, {row, 1}, {column, 1}), width);
}

// The low words of two vectors side by side, or the high ones.
Value paired(Builder& code, int width, Value a, Value b, int half) {
  return code.emit(Op::select_words, width, {a, b}, half == 0 ? 0 : (1U << width / word_bytes) - 1);
}

Value high_product(Builder& code, const Matrix& matrix, Value column) {
  const Value top = dot(code, lane_bytes, matrix[0], column);
  return paired(code, lane_bytes, top, dot(code, lane_bytes, matrix[1], column), 1);
}

Matrix in_every_lane(Builder& code, Matrix matrix, int width) {
  Positions request(width);
  for (int lane = 0; lane < width; lane += lane_bytes) request.set({lane, lane_bytes, 0});
  for (Value& row : matrix)
    row = gather(code, from_vectors(code, {&row, 1}, 8 * lane_bytes), {&request, 1})[0];
  return matrix;
}

// A matrix in every lane, ready for many products. Where those bound the speed, it saves one in
// four by Winograd's identity uf + vg = (f + v)(g + u) + uv + fg, since both rows share fg.
class WideMatrix {
 public:
  WideMatrix(Builder& code, const Matrix& matrix, int width, bool saves_products)
      : rows_(in_every_lane(code, matrix, width)), saves_products_(saves_products) {
    for (std::size_t i = 0; saves_products && i < rows_.size(); ++i) {
      rows_[i] = code.emit(Op::select_words, width, {rows_[i], rows_[i]},
                           0x55U >> (8 - width / word_bytes));
      row_products_[i] = halves_product(code, width, rows_[i]);
    }
  }

  // Each row's products with the lanes of the vector.
  std::array<Value, 2> times(Builder& code, int width, Value vector) const {
    if (!saves_products_)
      return {dot(code, width, rows_[0], vector), dot(code, width, rows_[1], vector)};
    const Value shared = halves_product(code, width, vector);
    std::array<Value, 2> products{};
    for (std::size_t i = 0; i < products.size(); ++i) {
      std::array terms{shared, row_products_[i],
                       halves_product(code, width, code.sum(vector, rows_[i], width))};
      products[i] = code.sum(terms, width);
    }
    return products;
  }

 private:
  static Value halves_product(Builder& code, int width, Value vector) {
    return code.clmul(width, {vector, 0}, {vector, 1});
  }

  Matrix rows_;
  Matrix row_products_{};
  bool saves_products_;
};

// Multiplies a column by a matrix, a vector at a time and from the top, so that the work can be
// spread among the steps.
class PairsProduct {
 public:
  PairsProduct(const WordPairs& column, std::vector<Value> vectors, bool divides)
      : column_(column), vectors_(std::move(vectors)), divides_(divides), next_(column.count) {}

  [[nodiscard]] int vectors_left() const { return next_; }
  // All but the lowest `vectors_left() + 1` are final.
  [[nodiscard]] const std::vector<Value>& vectors() const { return vectors_; }

  void advance(Builder& code, const WideMatrix& matrix) {
    const int width = column_.width;
    const auto index = static_cast<std::size_t>(--next_);
    const auto [top, bottom] = matrix.times(code, width, vectors_[index]);
    const Value low = paired(code, width, top, bottom, 0);
    const Value high = paired(code, width, top, bottom, 1);
    if (index + 1 == vectors_.size()) {
      topmost_ = high;
    } else {
      vectors_[divides_ ? index : index + 1] = code.sum(last_low_, high, width);
    }
    last_low_ = low;
    if (next_ > 0) return;
    const int shift = divides_ ? 1 : 0;
    const LanePoly ends{.terms = {{low, column_.positions(-shift)},
                                  {topmost_, column_.positions(column_.count - shift)}},
                        .constant = {},
                        .bits = column_bits};
    const int wrapping = divides_ ? column_.count - 1 : 0;
    const Positions request = column_.positions(wrapping);
    vectors_[static_cast<std::size_t>(wrapping)] =
        code.resized(gather(code, ends, {&request, 1})[0], width);
  }

 private:
  WordPairs column_;
  std::vector<Value> vectors_;
  bool divides_;  // by x^64
  int next_;
  Value last_low_ = no_value;
  Value topmost_ = no_value;
};

// What the steps work on. A row of the matrix has its second entry in the high half of a word.
struct Head {
  Value f, g;
  Value minus_delta;
  Value f_row = no_value, g_row = no_value;
};

Head step(Builder& code, const Head& in) {
  const Value zero = code.emit(Op::integer, 0, {}, 0);
  const Value minus_one = code.integer_constant(~std::uint64_t{0});
  const Value if_swapped = code.emit(Op::word_xor, 0, {in.minus_delta, minus_one});
  const Value if_kept = code.emit(Op::word_add, 0, {in.minus_delta, minus_one});
  const Value row = code.emit(Op::word_add, 0, {in.g_row, in.g_row});
  const Value g = code.lead(Op::word_add, in.g, in.g);
  const Value g_term = code.emit(Op::if_carry, 0, {zero, in.f, g});
  const Value row_term = code.emit(Op::if_carry, 0, {zero, in.f_row, g});
  const Value swaps = code.lead(Op::word_and, in.g, in.minus_delta);
  Head out{};
  out.f = code.emit(Op::if_negative, 0, {in.f, g, swaps});
  out.minus_delta = code.emit(Op::if_negative, 0, {if_kept, if_swapped, swaps});
  out.f_row = code.emit(Op::if_negative, 0, {in.f_row, row, swaps});
  out.g = code.emit(Op::word_xor, 0, {g, g_term});
  out.g_row = code.emit(Op::word_xor, 0, {row, row_term});
  return out;
}

// Gives the run's matrix times x^32. It calls between(i) after step i.
Matrix run_steps(Builder& code, Head& head, int steps, const std::function<void(int)>& between) {
  head.f_row = code.integer_constant(1);
  head.g_row = code.integer_constant(std::uint64_t{1} << 32);
  for (int i = 0; i < steps; ++i) {
    head = step(code, head);
    between(i);
  }
  Matrix matrix{head.f_row, head.g_row};
  for (Value& row : matrix) {
    row = code.emit(
        Op::interleave_low_32, lane_bytes,
        {code.constant({.width = lane_bytes}), code.emit(Op::from_integer, word_bytes, {row})});
  }
  return matrix;
}

struct JumpLoop {
  int passes;
  WordPairs remainders;
  WordPairs cofactors;
};

std::vector<JumpLoop> plan_loops(const Timetable& table, int widest) {
  const auto loop_over = [&](int first, int end) {
    WordRange remainders;
    WordRange cofactors;
    for (int pass = first; pass <= end; ++pass) {
      if (pass < end) remainders.include(table.remainders(pass));
      cofactors.include(table.cofactors(pass));
    }
    return JumpLoop{end - first, {remainders, widest}, {cofactors, widest}};
  };
  const JumpLoop whole = loop_over(0, table.jumps);
  // A loop's lengths are fixed, so more loops waste fewer products on words that are zero or no
  // longer needed. But each adds a copy of the steps to the code.
  const int vectors = whole.remainders.count + whole.cofactors.count;
  const int count = vectors <= few_vectors ? 1 : vectors < many_vectors ? 3 : 5;
  std::vector<JumpLoop> loops;
  loops.reserve(static_cast<std::size_t>(count));
  // The work rises to the middle and then falls, so the middle loop has two shares of the jumps.
  const auto start = [&](int i) {
    return table.jumps * (i + (2 * i > count ? 1 : 0)) / (count + 1);
  };
  for (int i = 0; i < count; ++i) loops.push_back(loop_over(start(i), start(i + 1)));
  return loops;
}

// Its integers are the count and the head. Its vectors are the matrix that is still to be applied,
// the remainders and the cofactors.
std::size_t write_loop(Program& program, const Target& target, const Timetable& table,
                       const JumpLoop& loop) {
  Builder code(program, target);
  const auto [count, f, g, minus_delta] = code.integer_parameters<4>();
  Head head{f, g, minus_delta};
  const auto parameters = [&](int vectors, int width) {
    std::vector<Value> values(static_cast<std::size_t>(vectors));
    for (Value& value : values) value = code.parameter(width);
    return values;
  };
  const std::vector<Value> rows = parameters(2, lane_bytes);
  const std::vector<Value> old = parameters(loop.remainders.count, loop.remainders.width);
  PairsProduct remainders(loop.remainders, old, false);
  PairsProduct cofactors(loop.cofactors, parameters(loop.cofactors.count, loop.cofactors.width),
                         true);
  const int vectors = loop.remainders.count + loop.cofactors.count;
  const WideMatrix pending(code, {rows[0], rows[1]},
                           std::max(loop.remainders.width, loop.cofactors.width),
                           target.has_crossed_clmul() && vectors >= many_vectors);

  // The last steps are left alone, so that nothing delays the products that the next jump awaits.
  const int busy_steps = std::max(2 * table.run - 6, 1);
  const auto catch_up = [&](int steps) {
    const int left = vectors - std::min(divide_up(vectors * steps, busy_steps), vectors);
    while (remainders.vectors_left() + cofactors.vectors_left() > left)
      (remainders.vectors_left() > 0 ? remainders : cofactors).advance(code, pending);
  };

  code.annotate("the first run of steps, and the last jump's products");
  const Matrix first = run_steps(code, head, table.run, [&](int i) { catch_up(i + 1); });
  // The steps keep the low word of the jump's matrix times the head. What carries into it from the
  // word below depends only on bits 32 to 95 of the first run's product with that word.
  Value middle = no_value;
  code.annotate("the second run");
  const Matrix second = run_steps(code, head, table.run, [&](int i) {
    if (i == table.run / 2 && !old.empty()) {
      while (remainders.vectors_left() > 0) remainders.advance(code, pending);
      const LanePoly lower = loop.remainders.labelled(remainders.vectors());
      middle = high_product(code, first, word_of(code, lower, table.words - 2));
    }
    catch_up(table.run + i + 1);
  });
  code.annotate("the carry into the top words, and this jump's matrix");
  if (middle != no_value) {
    for (const auto& [word, row] : {std::pair(&head.g, second[1]), {&head.f, second[0]}}) {
      const Value carry = code.emit(Op::extract_word, 0, {dot(code, lane_bytes, row, middle)}, 1);
      *word = code.emit(Op::word_xor, 0, {*word, carry});
    }
  }
  const Matrix transposed{paired(code, lane_bytes, first[0], first[1], 0),
                          paired(code, lane_bytes, first[0], first[1], 1)};
  std::vector<Value> results{count,
                             head.f,
                             head.g,
                             head.minus_delta,
                             high_product(code, transposed, second[0]),
                             high_product(code, transposed, second[1])};
  std::ranges::copy(remainders.vectors(), back_inserter(results));
  std::ranges::copy(cofactors.vectors(), back_inserter(results));
  program.routines.push_back(
      code.finish("division steps", std::move(results), Routine::Kind::loop));
  return program.routines.size() - 1;
}

// a * x^bits, for a shift within a word.
LanePoly lifted(Builder& code, const LanePoly& a, int bits, int width) {
  LanePoly low = packed(code, a, width);
  if (bits % 8 == 0) return moved(low, bits / 8);
  LanePoly high = low;
  for (LanePoly::Term& term : low.terms) term.value = code.shift_left(term.value, bits);
  for (LanePoly::Term& term : high.terms) term.value = code.shift_right(term.value, 64 - bits);
  low.bits = high.bits = 64 * a.words();
  return low + moved(high, word_bytes);
}

}  // namespace

LanePoly invert_by_division_steps(Builder& code, const LanePoly& a,
                                  const field::Polynomial& modulus, int width) {
  using field::Polynomial;
  const int degree = modulus.degree();
  const Timetable table(degree);
  const int lift = 64 * table.words - degree;
  const Polynomial f = modulus.low(degree) << lift;
  const LanePoly g = moved(lifted(code, a, lift, width), second_offset);
  LanePoly remainders = g + from_constant(f);
  LanePoly cofactors =
      from_constant(Polynomial::monomial(8 * second_offset + table.first_cofactor_bit));
  std::vector<Value> head{code.integer_constant(f.word(table.words - 1)),
                          code.emit(Op::extract_word, 0, {word_of(code, g, table.words - 1)}, 1),
                          code.integer_constant(~std::uint64_t{0})};
  Matrix pending{code.constant(lane_bytes, [](int i) { return i == 0; }),
                 code.constant(lane_bytes, [](int i) { return i == word_bytes; })};

  for (const JumpLoop& loop : plan_loops(table, width)) {
    std::vector<Value> arguments{code.emit(Op::integer, 0, {}, static_cast<unsigned>(loop.passes))};
    std::ranges::copy(head, back_inserter(arguments));
    std::ranges::copy(pending, back_inserter(arguments));
    std::ranges::copy(loop.remainders.gathered(code, remainders), back_inserter(arguments));
    std::ranges::copy(loop.cofactors.gathered(code, cofactors), back_inserter(arguments));
    const auto [vectors, integers] = code.call(
        write_loop(code.program(), code.target(), table, loop), std::move(arguments), loop.passes);
    head.assign(integers.begin() + 1, integers.end());
    pending = {vectors[0], vectors[1]};
    const std::span columns = std::span(vectors).subspan(2);
    remainders =
        loop.remainders.labelled(columns.first(static_cast<std::size_t>(loop.remainders.count)));
    cofactors =
        loop.cofactors.labelled(columns.last(static_cast<std::size_t>(loop.cofactors.count)));
  }

  // Only f's cofactor is wanted of the last product.
  const WordPairs last({0, table.words + 1}, width);
  const Value row = in_every_lane(code, pending, last.width)[0];
  LanePoly inverse{.terms = {}, .constant = {}, .bits = 64 * (table.words + 1)};
  for (int i = 0; const Value vector : last.gathered(code, cofactors)) {
    Positions positions(last.width);
    for (int lane = 0; lane * lane_bytes < last.width; ++lane)
      positions.set({lane * lane_bytes, lane_bytes, (lane * last.count + i) * word_bytes});
    inverse.terms.push_back({dot(code, last.width, row, vector), positions});
    ++i;
  }
  return bounded(moved(inverse, -word_bytes), degree);
}

}  // namespace gfjit::jit
