// An element that fills a lane can stay there, as it lies in memory. That spares the shuffles that
// would part its words and join them again.
#include <algorithm>

#include "jit/binary/bytewise.hpp"
#include "jit/lanes/slicing.hpp"

namespace gfjit::jit {
namespace {

using field::Polynomial;

// A value is the sum of its columns, each times a weight. With X = x^64, the weights are 1, X and
// X^2, and for the outer products of Karatsuba's method 1 + X and X + X^2.
enum LaneColumn : std::uint8_t {
  plain_low,
  plain_middle,
  plain_high,
  outer_low,
  outer_high,
  lane_columns
};

constexpr int most_lane_squarings = 4;

Polynomial tail_of(const field::BinaryField& field) { return field.modulus().low(field.degree()); }

bool reduces_by_gfni(const field::BinaryField& field, const Target& target) {
  return target.gfni && tail_of(field).degree() < 8;
}

class LaneSlicing : public Slicing {
 public:
  LaneSlicing(Builder& builder, const field::BinaryField& field, int vector_bytes)
      : Slicing(builder, vector_bytes, 2), field_(field) {}

  std::vector<Parts> unpack(std::span<const Value> vectors, std::size_t) override {
    return {{of_columns({vectors[0]})}, {of_columns({vectors[1]})}};
  }
  std::vector<Value> pack(std::span<const Parts> sets) override {
    return {vector_of(sets[0][0]), vector_of(sets[1][0])};
  }
  [[nodiscard]] std::size_t packed_vectors(std::size_t) const override { return 2; }
  [[nodiscard]] bool is_packed_by_lane(std::size_t) const override { return false; }
  [[nodiscard]] std::size_t sets() const override { return 2; }
  [[nodiscard]] std::vector<std::uint64_t> digit_masks() const override {
    return {UINT64_MAX, UINT64_MAX};
  }

  Sliced in_every_lane(std::span<const Value> words) override {
    return of_columns({pair(words[0], 0, words[1], 0)});
  }
  Sliced constant(const Polynomial& value) override { return of_columns({in_lanes(value)}); }
  std::vector<Value> in_words(const Sliced& a) override {
    return {pair(vector_of(a), 0, repeated(0), 0), down(vector_of(a))};
  }

  // With q = r X, the product of r and a0 + a1 X is a0 r + a1 q, which has only three words. By
  // Winograd's identity a0 ri + a1 qi = (a0 + qi)(a1 + ri) + a0 a1 + qi ri, so it takes three
  // products.
  Sliced prepare(const Sliced& factor) override {
    const Value r = vector_of(factor);
    const Value q = vector_of(reduced(of_columns({no_value, r})));
    const Sliced excess = reduced(of_columns({product(q, 0, r, 0), product(q, 1, r, 1)}));
    return {.digits = {{pair(q, 0, r, 0)}, {pair(q, 1, r, 1)}, {vector_of(excess)}},
            .is_prepared = true};
  }

  Sliced times(const Sliced& a, const Polynomial& r) override {
    const Polynomial q = field_.reduce(r << 64);
    const Polynomial excess = field_.reduce(q.low(64) * r.low(64) + ((q >> 64) * (r >> 64) << 64));
    return multiply(a, {.digits = {{in_lanes(q.low(64) + (r.low(64) << 64))},
                                   {in_lanes((q >> 64) + (r >> 64 << 64))},
                                   {in_lanes(excess)}},
                        .is_prepared = true});
  }

  Sliced multiply(const Sliced& first, const Sliced& second) override {
    const Value a = vector_of(first);
    if (second.is_prepared) {
      const Value shared = of_words(a);
      const Value low = of_words(or_zero(sum({a, second.digits[0].value})));
      const Value high = of_words(or_zero(sum({a, second.digits[1].value})));
      return of_columns({sum({low, shared, second.digits[2].value}), sum({high, shared})});
    }
    const Value b = vector_of(second);
    const Value low = product(a, 0, b, 0);
    const Value high = product(a, 1, b, 1);
    // Logic, unlike a shuffle, does not compete with the products.
    const Value crossed = pair(a, 1, b, 0);
    const Value straight =
        code.target().has_bit_select()
            ? code.emit(Op::bit_select, width,
                        {a, b,
                         code.constant(
                             width, [](int i) { return i % lane_bytes < word_bytes ? 0xff : 0; })})
            : pair(a, 0, b, 1);
    const Value sums = or_zero(sum({crossed, straight}));
    return of_columns({no_value, of_words(sums), no_value, low, high});
  }

  Sliced square(const Sliced& given, int count) override {
    const Value a = vector_of(given);
    const Sliced once = of_columns({product(a, 0, a, 0), no_value, product(a, 1, a, 1)});
    return count == 1 ? once : square(reduced(once), count - 1);
  }

  Sliced reduced(const Sliced& a) override {
    std::array<Value, lane_columns> c{};
    for (std::size_t i = 0; i < c.size(); ++i)
      c[i] = i < a.columns.size() ? a.columns[i].halves[0] : no_value;
    Value middle = sum({c[plain_middle], c[outer_low], c[outer_high]});
    const Value high = sum({c[plain_high], c[outer_high]});
    const Value low = sum({c[plain_low], c[outer_low]});
    if (middle == no_value && high == no_value) return of_columns({low});
    if (!reduces_by_gfni(field_, code.target())) {
      const Value tail = repeated(tail_of(field_).word(0));
      if (high != no_value) middle = sum({middle, up(high), product(high, 1, tail, 0)});
      return of_columns({sum({low, up(middle), product(or_zero(middle), 1, tail, 0)})});
    }
    // The byte that the tail carries past the lane joins the high half before that is multiplied.
    const Value carried =
        high == no_value
            ? no_value
            : code.emit(Op::align_bytes, width, {repeated(0), times_tail(high, 8)}, lane_bytes - 1);
    const Value top = or_zero(sum({high, down(middle), carried}));
    const Value lower = sum({low, up(middle)});
    const Value bytes = times_tail(top, 0);
    const Value carries =
        code.emit(Op::align_bytes, width, {times_tail(top, 8), repeated(0)}, lane_bytes - 1);
    return of_columns({sum({lower, bytes, carries})});
  }

 private:
  static Sliced of_columns(std::initializer_list<Value> vectors) {
    Sliced value;
    for (const Value vector : vectors) value.columns.push_back({{vector, no_value}});
    return value;
  }
  Value vector_of(const Sliced& reduced) { return or_zero(reduced.columns[0].halves[0]); }
  Value in_lanes(const Polynomial& value) {
    return code.constant(width, [&](int i) { return value.byte(i % lane_bytes); });
  }

  Value pair(Value a, int a_half, Value b, int b_half) {
    return code.select_words(width, {a, a_half}, {b, b_half});
  }
  // By a word.
  Value up(Value a) { return a == no_value ? a : pair(repeated(0), 0, a, 0); }
  Value down(Value a) { return a == no_value ? a : pair(a, 1, repeated(0), 1); }

  Value product(Value a, int a_half, Value b, int b_half) {
    return code.clmul(width, {a, a_half}, {b, b_half});
  }
  Value of_words(Value a) { return product(a, 1, a, 0); }
  Value times_tail(Value a, int first_bit) {
    return map_bytes(code, a, byte_of_product(tail_of(field_).byte(0), first_bit), width);
  }

  const field::BinaryField& field_;
};

}  // namespace

// Without GFNI it gains only where a prepared factor spares a fold.
bool can_stay_in_lane(const Sweep& sweep, const field::BinaryField& field, const Target& target,
                      const SweepVariant& variant) {
  using Kind = field::Formula::Kind;
  const auto is_plain = [](const field::Formula::Operation& operation) {
    return operation.kind <= Kind::multiply || operation.kind == Kind::shifts ||
           (operation.kind == Kind::square && operation.count <= most_lane_squarings);
  };
  const bool has_uniform =
      std::ranges::count(sweep.operands, Sweep::Access::uniform, &Sweep::Operand::access) > 0;
  return sweep.form != Sweep::Form::addresses && field.degree() == 8 * lane_bytes &&
         target.has_crossed_clmul() &&
         ((variant.folds && has_uniform) || reduces_by_gfni(field, target)) &&
         std::ranges::all_of(sweep.formula.operations(), is_plain);
}

std::unique_ptr<Slicing> lane_slicing(Builder& code, const field::BinaryField& field,
                                      int vector_bytes) {
  return std::make_unique<LaneSlicing>(code, field, vector_bytes);
}

}  // namespace gfjit::jit
