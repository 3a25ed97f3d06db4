#include <algorithm>
#include <bit>
#include <utility>

#include "jit/binary/bit_logic.hpp"
#include "jit/binary/bytewise.hpp"
#include "jit/lanes/slicing.hpp"

namespace gfjit::jit {
namespace {

using field::Polynomial;
using Digits = std::vector<Digit>;
using ColumnList = std::vector<Column>;

// A longer product is a subroutine, whose calls cost little beside it.
constexpr std::size_t most_inlined_words = 4;
// A longer run is a loop.
constexpr int most_inlined_squarings = 4;

// Each degree costs a mask for every word of a quotient.
constexpr int highest_short_divisor = 2;

int bits_in(const Digit& digit) { return static_cast<int>(std::bit_width(digit.possible)); }

// The terms of some words of a sum, gathered so that each word is added up in one tree.
class WordSums {
 public:
  WordSums(Slicing& slicing, int first, int end)
      : slicing_(slicing),
        first_(first),
        terms_(static_cast<std::size_t>(end - first)),
        possible_(terms_.size()) {}

  [[nodiscard]] bool has(int word) const {
    return word >= first_ && word - first_ < std::ssize(terms_);
  }

  // Adds digit * x^exponent, for an exponent of either sign.
  void add(const Digit& digit, int exponent) {
    if (digit.value == no_value) return;
    Builder& code = slicing_.code;
    const int word = exponent >> 6;
    const int shift = exponent & 63;
    if (shift == 0) return add_term(word, digit.possible, [&] { return digit.value; });
    add_term(word, digit.possible << shift, [&] { return code.shift_left(digit.value, shift); });
    add_term(word + 1, digit.possible >> (64 - shift),
             [&] { return code.shift_right(digit.value, 64 - shift); });
  }

  void add(const Digits& digits, int exponent) {
    for (int i = 0; const Digit& digit : digits) add(digit, exponent + 64 * i++);
  }

  void add(const ColumnList& columns) {
    for (int word = 0; const Column& column : columns) {
      for (const int half : {0, 1}) {
        add_term(word + half, low_bits(column.bits - 64 * half), [&] {
          return slicing_.code.emit(
              Op::select_words, slicing_.width,
              {slicing_.or_zero(column.halves[0]), slicing_.or_zero(column.halves[1])},
              half == 0 ? 0 : low_bits(slicing_.width / word_bytes));
        });
      }
      ++word;
    }
  }

  Digits finish() {
    Digits digits;
    digits.reserve(terms_.size());
    for (std::vector<Value>& terms : terms_)
      digits.push_back({slicing_.sum(std::move(terms)), possible_[digits.size()]});
    return digits;
  }

 private:
  template <class Make>
  void add_term(int word, std::uint64_t possible, Make make) {
    if (possible == 0 || !has(word)) return;
    const auto index = static_cast<std::size_t>(word - first_);
    possible_[index] |= possible;
    terms_[index].push_back(make());
    slicing_.code.shorten_sum(terms_[index], slicing_.width, 2);
  }

  Slicing& slicing_;
  int first_;
  std::vector<std::vector<Value>> terms_;
  std::vector<std::uint64_t> possible_;
};

class WordSlicing : public Slicing {
 public:
  WordSlicing(Builder& builder, const field::BinaryField& binary_field, const SweepVariant& variant,
              bool is_narrow, SharedSlicing& shared)
      : Slicing(builder, variant.vector_bytes, static_cast<std::size_t>(binary_field.words())),
        field_(binary_field),
        variant_(variant),
        is_narrow_(is_narrow),
        shared_(shared),
        words_(static_cast<std::size_t>(binary_field.words())),
        reciprocal_(Polynomial::monomial(2 * field_.degree()) / field_.modulus()) {}

  std::vector<Parts> unpack(std::span<const Value> vectors, std::size_t parts) override {
    if (is_narrow_) {
      const Value low = code.emit(Op::bit_and, width, {vectors[0], repeated(low_bits(32))});
      return {{from_vectors({&low, 1})},
              {from_vectors(std::array{code.shift_right(vectors[0], 32)})}};
    }
    const std::vector<Value> words = split_words(vectors);
    Parts set;
    for (std::size_t part = 0; part < parts; ++part)
      set.push_back(from_vectors(std::span(words).subspan(part * words_)));
    return {set};
  }

  std::vector<Value> pack(std::span<const Parts> sets) override {
    if (is_narrow_)
      return {sum({vectors_of(sets[0][0])[0], code.shift_left(vectors_of(sets[1][0])[0], 32)})};
    std::vector<Value> words;
    for (const Sliced& part : sets[0]) std::ranges::copy(vectors_of(part), back_inserter(words));
    return join_words(words);
  }

  [[nodiscard]] std::size_t packed_vectors(std::size_t parts) const override {
    return parts * words_;
  }
  // Up to two words, a piece is whole elements, and their order does not matter.
  [[nodiscard]] bool is_packed_by_lane(std::size_t parts) const override {
    return parts * words_ > 2;
  }

  [[nodiscard]] std::size_t sets() const override { return is_narrow_ ? 2 : 1; }

  Sliced in_every_lane(std::span<const Value> words) override { return from_vectors(words); }
  std::vector<Value> in_words(const Sliced& a) override { return vectors_of(a); }

  Sliced constant(const Polynomial& value) override {
    Sliced element;
    for (const std::uint64_t word : value.to_words(field_.words()))
      element.digits.push_back({word == 0 ? no_value : repeated(word), word});
    return element;
  }

  Sliced multiply(const Sliced& a, const Sliced& b) override {
    if (words_ <= most_inlined_words) return product(a, b);
    if (!shared_.multiply) shared_.multiply = write_multiplication();
    std::vector<Value> arguments = vectors_of(a);
    std::ranges::copy(vectors_of(b), back_inserter(arguments));
    return from_vectors(code.call(shared_.multiply.value(), std::move(arguments), 1).vectors);
  }

  Sliced times(const Sliced& a, const Polynomial& factor) override {
    const Polynomial divisor = field_.invert(factor);
    const bool divides = words_ > 1 && divisor.bit(0) && divisor.degree() <= highest_short_divisor;
    return divides ? quotient(a, divisor, factor) : multiply(a, constant(factor));
  }

  Sliced square(const Sliced& a, int count) override {
    if (count <= most_inlined_squarings)
      return count == 1 ? square(a) : square(reduced(square(a)), count - 1);
    if (!shared_.squarings) shared_.squarings = write_squarings();
    std::vector<Value> arguments = vectors_of(a);
    arguments.push_back(code.emit(Op::integer, 0, {}, static_cast<std::uint64_t>(count)));
    return from_vectors(code.call(shared_.squarings.value(), std::move(arguments), count).vectors);
  }

  Sliced alternate_bits(const Sliced& a, int first) override {
    WordSums halves(*this, 0, field_.words());
    for (int place = 0; const Digit& digit : a.digits) {
      Value bits = first == 0 ? or_zero(digit.value) : code.shift_right(or_zero(digit.value), 1);
      // Runs of bits, as far apart as they are long, join in pairs.
      for (int run = 1; run <= 32; run *= 2) {
        if (run > 1) bits = sum({bits, code.shift_right(bits, run / 2)});
        bits = code.emit(Op::bit_and, width, {bits, repeated(low_bits(64) / (low_bits(run) + 2))});
      }
      halves.add({bits, low_bits((bits_in(digit) + 1 - first) / 2)}, 32 * place++);
    }
    return {halves.finish()};
  }

  Sliced shifts(const Sliced& a, const Polynomial& factor) override {
    WordSums sums(*this, 0, field_.words() + 1);
    for (const int exponent : factor.exponents()) sums.add(a.digits, exponent);
    return {sums.finish()};
  }

  Sliced parity(const Sliced& a, const Polynomial& mask) override {
    Sliced bit{Digits(words_)};
    bit.digits[0] = {parity_of_words(code, vectors_of(a), mask.words(), width), 1};
    return bit;
  }

  Sliced either(const Sliced& a, const Sliced& b) override {
    Sliced result = a;
    for (std::size_t i = 0; i < words_; ++i) result.digits[i] = either(a.digits[i], b.digits[i]);
    return result;
  }

  Sliced unless_zero(const Sliced& a, const Sliced& test) override {
    Digit any;
    for (const Digit& digit : test.digits) any = either(any, digit);
    const Value is_set =
        any.possible == 1 ? or_zero(any.value) : is_nonzero(code, or_zero(any.value), width);
    Sliced result = a;
    for (Digit& digit : result.digits) {
      if (digit.value == no_value) continue;
      digit.value = digit.value == repeated(1)
                        ? is_set
                        : code.emit(Op::bit_and, width,
                                    {digit.value, digit.possible == 1 ? is_set : negated(is_set)});
    }
    return result;
  }

  // Barrett's method, which over GF(2) is exact. Where the modulus has few and low terms, so has
  // x^(2m) / f, and this comes to the usual two rounds of shifts.
  Sliced reduced(const Sliced& given) override {
    const int degree = field_.degree();
    const int words = field_.words();
    if (given.columns.empty() && given.digits.size() == words_) return given;
    const Sliced a = variant_.folds && !given.columns.empty() ? folded(given) : given;
    WordSums whole(*this, 0, 2 * words);
    whole.add(a.columns);
    whole.add(a.digits, 0);
    const Digits value = whole.finish();

    WordSums shifted(*this, 0, words);
    shifted.add(value, -degree);
    const Digits high = shifted.finish();

    WordSums quotient(*this, words, 2 * words);
    add_product(quotient, high, reciprocal_ << (64 * words - degree));

    WordSums remainder(*this, 0, words);
    remainder.add(value, 0);
    add_product(remainder, quotient.finish(), field_.modulus().low(degree));
    Sliced result{remainder.finish()};
    Digit& top = result.digits.back();
    if (const std::uint64_t mask = digit_masks().back(); (top.possible & ~mask) != 0)
      top = {code.emit(Op::bit_and, width, {or_zero(top.value), repeated(mask)}), mask};
    return result;
  }

  [[nodiscard]] std::vector<std::uint64_t> digit_masks() const override {
    std::vector<std::uint64_t> masks(words_, low_bits(64));
    masks.back() = low_bits(field_.degree() - 64 * (field_.words() - 1));
    return masks;
  }

 private:
  Sliced square(const Sliced& a) {
    Sliced result{{}, ColumnList(2 * words_ - 1)};
    for (std::size_t i = 0; i < words_; ++i)
      result.columns[2 * i] = column_of(a.digits[i], a.digits[i]);
    return result;
  }

  Value negated(Value words) { return negated_words(code, words, width); }

  Digit either(const Digit& a, const Digit& b) {
    if (a.value == no_value || b.value == no_value) return a.value == no_value ? b : a;
    return {code.emit(Op::bit_or, width, {a.value, b.value}), a.possible | b.possible};
  }

  Column column_of(const Digit& a, const Digit& b) {
    if (a.value == no_value || b.value == no_value) return {};
    return {{code.emit(Op::clmul, width, {a.value, b.value}, 0),
             code.emit(Op::clmul, width, {a.value, b.value}, 0x11)},
            bits_in(a) + bits_in(b) - 1};
  }

  // The factors are equally long. The high columns come first, since a reduction waits for them.
  ColumnList columns_of(std::span<const Digit> a, std::span<const Digit> b) {
    const std::size_t count = a.size();
    ColumnList columns(2 * count - 1);
    if (std::cmp_less_equal(count, variant_.schoolbook_words)) {
      for (std::size_t i = count; i-- > 0;) {
        for (std::size_t j = count; j-- > 0;)
          columns[i + j] = sum_of({columns[i + j], column_of(a[i], b[j])});
      }
      return columns;
    }
    // With X the place of the high halves, it is (1 + X)(low + high X) + middle X. An odd length
    // makes one product twice, which is shared.
    const std::size_t cut = (count + 1) / 2;
    const auto sum_of_halves = [&](std::span<const Digit> factor) {
      const auto high = factor.begin() + static_cast<std::ptrdiff_t>(cut);
      return add({{factor.begin(), high}}, {{high, factor.end()}}).digits;
    };
    const auto at = [](const ColumnList& of, std::size_t i) {
      return i < of.size() ? of[i] : Column();  // an index below 0 has wrapped round
    };
    const ColumnList high = columns_of(a.subspan(cut), b.subspan(cut));
    const ColumnList low = columns_of(a.first(cut), b.first(cut));
    ColumnList outer(columns.size());
    for (std::size_t k = 0; k < outer.size(); ++k)
      outer[k] = sum_of({at(low, k), at(high, k - cut)});
    const Digits a_halves = sum_of_halves(a);
    const ColumnList middle = columns_of(a_halves, sum_of_halves(b));
    for (std::size_t k = columns.size(); k-- > 0;)
      columns[k] = sum_of({outer[k], at(outer, k - cut), at(middle, k - cut)});
    return columns;
  }

  Sliced product(const Sliced& a, const Sliced& b) {
    // A top word of one bit takes masks in place of products.
    const bool masks_top = words_ > 1 && digit_masks().back() == 1;
    const std::size_t count = masks_top ? words_ - 1 : words_;
    Sliced result{{},
                  columns_of(std::span(a.digits).first(count), std::span(b.digits).first(count))};
    // Karatsuba's terms cancel, so the plain product bounds each column better.
    for (std::size_t k = 0; k < result.columns.size(); ++k) {
      int& bits = result.columns[k].bits = 0;
      for (std::size_t i = k < count ? 0 : k - count + 1; i <= std::min(k, count - 1); ++i)
        bits = std::max(bits, bits_in(a.digits[i]) + bits_in(b.digits[k - i]) - 1);
    }
    if (!masks_top) return result;
    result = add(result, times_top_bit(a.digits, b.digits.back()));
    return add(result, times_top_bit(std::span(b.digits).first(count), a.digits.back()));
  }

  Sliced times_top_bit(std::span<const Digit> a, const Digit& bit) {
    Sliced result{Digits(words_ - 1)};
    for (const Digit& digit : a) {
      result.digits.push_back(
          {code.emit(Op::bit_and, width, {or_zero(digit.value), negated(or_zero(bit.value))}),
           digit.possible});
    }
    return result;
  }

  // Hensel's division, with one product for each word. It finds q below x^m with
  // q * divisor = a + e x^m, where e is shorter than the divisor, and then adds e x^m / divisor.
  Sliced quotient(const Sliced& a, const Polynomial& divisor, const Polynomial& reciprocal) {
    Polynomial series;  // 1 / divisor modulo x^64
    for (int bit = 0; bit < 64; ++bit) {
      if ((series * divisor).bit(bit) != (bit == 0)) series += Polynomial::monomial(bit);
    }
    const auto times_divisor = [&](int first_word, const Digits& digits, int exponent) {
      WordSums word(*this, first_word, first_word + 1);
      for (const int term : divisor.exponents()) word.add(digits, term + exponent);
      return word.finish()[0];
    };
    Digits q;
    for (const std::uint64_t mask : digit_masks()) {
      const Digit carry = times_divisor(static_cast<int>(q.size()), q, 0);
      const Digit rest{sum({a.digits[q.size()].value, carry.value}), low_bits(64)};
      WordSums low(*this, 0, 1);
      low.add(ColumnList{column_of(rest, {repeated(series.word(0)), series.word(0)})});
      const Value word = or_zero(low.finish()[0].value);
      q.push_back(
          {~mask == 0 ? word : code.emit(Op::bit_and, width, {word, repeated(mask)}), mask});
    }
    const Sliced excess{{times_divisor(0, q, -field_.degree())}};
    Sliced result{q};
    for (int bit = 0; bit < divisor.degree(); ++bit) {
      const Polynomial term = field_.reduce(reciprocal << (field_.degree() + bit));
      result = add(result, unless_zero(constant(term), parity(excess, Polynomial::monomial(bit))));
    }
    return result;
  }

  void add_to(Column& total, const Digit& digit, std::uint64_t word) {
    total = sum_of({total, column_of(digit, {repeated(word), word})});
  }

  // Down to the element's own words. The highest goes first, since it spills into the lowest of the
  // others. The products join the low columns, so they need no shuffles of their own.
  Sliced folded(Sliced a) {
    const int words = field_.words();
    const std::uint64_t factor = field_.reduce(Polynomial::monomial(64 * words)).word(0);
    a.columns.resize(2 * words_ - 1);
    for (int word = 2 * words; word-- > words;) {
      WordSums high(*this, word, word + 1);
      high.add(a.columns);
      high.add(a.digits, 0);
      add_to(a.columns[static_cast<std::size_t>(word - words)], high.finish()[0], factor);
    }
    a.columns.resize(words_);
    a.columns.back().bits = std::min(a.columns.back().bits, 64);
    a.digits.resize(words_);
    return a;
  }

  // Adds digit * word * x^exponent. With GFNI, where the word's terms lie within eight bits, two
  // matrices give the low and the high byte of each byte's product.
  void add_shifts(WordSums& sums, const Digit& digit, std::uint64_t word, int exponent) {
    constexpr int least_terms_for_gfni = 4;
    const int first = std::countr_zero(word);
    if (!code.target().gfni || std::popcount(word) < least_terms_for_gfni || word >> first > 0xff ||
        digit.value == no_value) {
      for (; word != 0; word &= word - 1) sums.add(digit, exponent + std::countr_zero(word));
      return;
    }
    const std::uint64_t bytes = low_bits((bits_in(digit) + 7) / 8 * 8);
    for (const int half : {0, 8}) {
      const ByteMatrix matrix = byte_of_product(static_cast<std::uint8_t>(word >> first), half);
      const int bits = bits_in(digit) + static_cast<int>(std::bit_width(word >> first)) - 1 - half;
      sums.add({map_bytes(code, digit.value, matrix, width), bytes & low_bits(bits)},
               exponent + first + half);
    }
  }

  void add_product(WordSums& sums, const Digits& a, const Polynomial& factor) {
    Sliced products{{}, ColumnList(a.size() + factor.words().size())};
    for (int j = 0; const std::uint64_t word : factor.words()) {
      // A term at the start of a word takes no shift.
      const bool is_shifted = std::popcount(word >> 1) <= variant_.shifted_terms;
      for (int column = j++; const Digit& digit : a) {
        if (is_shifted) add_shifts(sums, digit, word, 64 * column);
        if (!is_shifted && (sums.has(column) || sums.has(column + 1)))
          add_to(products.columns[static_cast<std::size_t>(column)], digit, word);
        ++column;
      }
    }
    sums.add(products.columns);
  }

  // The routine gives body(slicing, parameters), reduced.
  template <class Body>
  std::size_t write_routine(std::string name, Routine::Kind kind, std::size_t operands, Body body) {
    Builder inner(code.program(), code.target());
    WordSlicing slicing(inner, field_, variant_, is_narrow_, shared_);
    std::vector<Value> parameters(operands * words_);
    for (Value& parameter : parameters) parameter = inner.parameter(width);
    std::vector<Value> results = slicing.vectors_of(slicing.reduced(body(slicing, parameters)));
    if (kind == Routine::Kind::loop) results.push_back(inner.parameter(0));
    std::vector<Routine>& routines = code.program().routines;
    routines.push_back(inner.finish(std::move(name), std::move(results), kind));
    return routines.size() - 1;
  }

  std::size_t write_multiplication() {
    return write_routine("multiply", Routine::Kind::subroutine, 2,
                         [&](WordSlicing& inner, std::span<const Value> words) {
                           return inner.product(from_vectors(words),
                                                from_vectors(words.subspan(words_)));
                         });
  }

  std::size_t write_squarings() {
    return write_routine("square", Routine::Kind::loop, 1,
                         [&](WordSlicing& inner, std::span<const Value> words) {
                           return inner.square(from_vectors(words));
                         });
  }

  const field::BinaryField& field_;
  SweepVariant variant_;
  bool is_narrow_;
  SharedSlicing& shared_;
  std::size_t words_;
  Polynomial reciprocal_;
};

}  // namespace

std::unique_ptr<Slicing> word_slicing(Builder& code, const field::BinaryField& field,
                                      const SweepVariant& variant, bool is_narrow,
                                      SharedSlicing& shared) {
  return std::make_unique<WordSlicing>(code, field, variant, is_narrow, shared);
}

}  // namespace gfjit::jit
