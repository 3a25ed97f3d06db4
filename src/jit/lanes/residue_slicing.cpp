// Elements over an odd prime, with each coefficient in the words of a vector of its own. Arrays
// stay packed, as plain residues: their layout changes in registers.
#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "jit/lanes/slicing.hpp"

namespace gfjit::jit {
namespace {

using Coefficients = std::vector<LaneSum>;

// A longer sum is reduced, which frees the registers of its operands.
constexpr std::size_t most_waiting_terms = 48;
// Beyond it, only a binomial's matrix has few enough distinct entries to prepare.
constexpr std::size_t most_prepared_coefficients = 4;

Sliced with_coefficients(Coefficients coefficients) {
  return {.digits = {}, .coefficients = std::move(coefficients)};
}

class ResidueSlicing : public Slicing {
 public:
  ResidueSlicing(Builder& builder, const field::Oef& field, const ResidueVariant& variant,
                 int digit_bytes, bool is_flat)
      : Slicing(builder, builder.target().vector_bytes(), field.words()),
        field_(field),
        degree_(field.words()),
        variant_(variant),
        is_narrow_(digit_bytes < word_bytes),
        is_flat_(is_flat),
        terms_(builder, field.base, variant),
        out_(terms_.out) {
    while (powers_.size() < 2 * degree_ - 1) powers_.push_back(field.wrapped(powers_.size()));
  }

  [[nodiscard]] bool has_bitwise_sums() const override { return false; }
  [[nodiscard]] std::size_t sets() const override { return residue_sets(field_, is_narrow_); }
  [[nodiscard]] std::size_t packed_vectors(std::size_t parts) const override {
    return parts * degree_ * sets() / (is_narrow_ ? 2 : 1);
  }
  [[nodiscard]] bool is_packed_by_lane(std::size_t parts) const override {
    return !is_flat_ && packed_vectors(parts) > 2;
  }
  [[nodiscard]] std::vector<std::uint64_t> digit_masks() const override {
    return std::vector<std::uint64_t>(degree_, UINT64_MAX);
  }

  std::vector<Parts> unpack(std::span<const Value> vectors, std::size_t parts) override {
    std::vector<LaneWord> residues;
    for (const Value word :
         is_flat_ ? std::vector(vectors.begin(), vectors.end()) : split_words(vectors))
      append_residues(residues, word, is_narrow_ ? 2 : 1);
    std::vector<Parts> all(sets(), Parts(parts));
    for (auto next = residues.begin(); Parts & set : all) {
      for (Sliced& part : set) {
        while (part.coefficients.size() < degree_) part.coefficients.push_back({{.x = *next++}});
      }
    }
    return all;
  }

  std::vector<Sliced> unpack_residues(Value vector) override {
    std::vector<LaneWord> residues;
    append_residues(residues, vector, sets());
    std::vector<Sliced> all;
    for (const LaneWord& residue : residues) {
      all.push_back(constant({}));
      all.back().coefficients[0] = {{.x = residue}};
    }
    return all;
  }

  std::vector<Value> pack(std::span<const Parts> all) override {
    std::vector<Value> words;
    LaneWord low;
    bool has_low = false;
    for (const Parts& set : all) {
      for (const Sliced& part : set) {
        for (const LaneSum& sum : part.coefficients) {
          const LaneWord word = out_.clean(terms_.word_of(sum), 0);
          if (!is_narrow_) words.push_back(out_.clean(out_.to_residue(word)).value);
          if (is_narrow_ && has_low) words.push_back(out_.pair_of(low, word));
          low = word;
          has_low = !has_low;
        }
      }
    }
    return is_flat_ ? words : join_words(words);
  }

  Sliced in_every_lane(std::span<const Value> words) override {
    Coefficients coefficients(degree_);
    for (std::size_t i = 0; i < words.size(); ++i)
      coefficients[i] = {{.x = {words[i], field_.base.p - 1}}};
    return with_coefficients(coefficients);
  }
  Sliced from_vectors(std::span<const Value> vectors) override {
    return in_every_lane(vectors.first(degree_));
  }
  std::vector<Value> vectors_of(const Sliced& a) override {
    std::vector<Value> vectors;
    vectors.reserve(degree_);
    for (const LaneSum& sum : a.coefficients)
      vectors.push_back(out_.clean(terms_.residue_of(sum)).value);
    return vectors;
  }
  std::vector<Value> in_words(const Sliced& a) override { return vectors_of(a); }

  Sliced constant(const field::Polynomial& value) override {
    Coefficients coefficients(degree_);
    for (int i = 0; LaneSum & sum : coefficients) {
      if (const std::uint64_t word = value.word(i++); word != 0) sum = {{word}};
    }
    return with_coefficients(coefficients);
  }

  Sliced summable(const Sliced& a) override {
    Coefficients coefficients = a.coefficients;
    for (LaneSum& sum : coefficients) sum = terms_.summable(sum, most_summed_groups);
    return with_coefficients(coefficients);
  }
  Value accumulate(std::vector<Value> values) override {
    std::erase(values, no_value);
    return values.size() == 1 ? values[0] : out_.emit(Op::add_64, {values[0], values[1]});
  }
  Value add_words(Value a, Value b, int) override {
    const std::uint64_t most = field_.base.p - 1;
    return out_.clean(out_.to_residue(out_.combine({a, most}, {b, most}, false))).value;
  }

  Sliced add(const Sliced& a, const Sliced& b) override { return combine(a, b, 1); }
  Sliced subtract(const Sliced& a, const Sliced& b) override {
    return combine(a, b, field_.base.p - 1);
  }

  Sliced conjugate(const Sliced& a, int count) override {
    Coefficients image(degree_);
    for (auto sum = a.coefficients.begin(); const auto& terms : field_.conjugation(count)) {
      for (const auto& [place, factor] : terms) terms_.add(image[place], *sum, factor);
      ++sum;
    }
    return with_coefficients(image);
  }

  Sliced prepare(const Sliced& factor) override {
    if (!is_binomial() && degree_ > most_prepared_coefficients) return factor;
    const bool is_alone = std::ranges::count_if(factor.coefficients, &LaneSum::empty) + 1 ==
                          std::ssize(factor.coefficients);
    Sliced prepared = with_coefficients(matrix_of(factor.coefficients));
    for (LaneSum& entry : prepared.coefficients) entry = terms_.as_uniform_factor(entry, is_alone);
    prepared.is_prepared = true;
    return prepared;
  }

  Sliced multiply(const Sliced& first, const Sliced& second) override {
    const Coefficients a = factors_of(first.coefficients);
    if (second.is_prepared) return by_matrix(a, second.coefficients);
    const Coefficients b = factors_of(second.coefficients);
    if (variant_.scales_first && &first != &second) return by_matrix(a, factors_of(matrix_of(b)));

    Coefficients product(degree_);
    for (std::size_t power = powers_.size(); power-- > 0;) {
      LaneSum sum;
      for (std::size_t i = power < degree_ ? 0 : power - degree_ + 1;
           i <= std::min(power, degree_ - 1); ++i)
        add_product(sum, a[i], b[power - i]);
      // A sum of products that several coefficients need is emitted once.
      if (powers_[power].size() > 1) sum = terms_.as_factor(sum, 1);
      for (const auto& [place, factor] : powers_[power]) terms_.add(product[place], sum, factor);
    }
    return with_coefficients(product);
  }

  Sliced times(const Sliced& a, const field::Polynomial& factor) override {
    return by_matrix(a.coefficients, matrix_of(constant(factor).coefficients));
  }
  Sliced square(const Sliced& a, int) override { return multiply(a, a); }

  Sliced unless_zero(const Sliced& a, const Sliced& test) override {
    const Value mask = out_.sign_of(sign_unless_zero(test));
    Coefficients coefficients = a.coefficients;
    for (LaneSum& sum : coefficients) {
      if (sum.empty()) continue;
      LaneWord word = out_.clean(terms_.word_of(sum), 0);
      word = {out_.emit(Op::bit_and, {word.value, mask}), word.most, word.valid_bits};
      sum = {{.x = word}};
    }
    return with_coefficients(coefficients);
  }

  Sliced either(const Sliced& a, const Sliced&) override {
    Coefficients coefficients = a.coefficients;
    const Value is_zero =
        out_.emit(Op::bit_xor, {code.shift_right(sign_unless_zero(a), 63), repeated(1)});
    const Value first = or_zero(out_.clean(terms_.residue_of(coefficients[0])).value);
    coefficients[0] = {{.x = {out_.emit(Op::bit_or, {first, is_zero}), field_.base.p - 1}}};
    return with_coefficients(coefficients);
  }

  Sliced reduced(const Sliced& a) override {
    Coefficients coefficients = a.coefficients;
    for (LaneSum& sum : coefficients) {
      if (sum.empty() || (sum.size() == 1 && sum[0].x.value == no_value)) continue;
      sum = {{.x = out_.clean(terms_.word_of(sum), 0)}};
    }
    // Two that each need a correction share it, and are then ready to be stored.
    const auto is_loose = [&](const LaneSum& sum) {
      return !sum.empty() && sum[0].x.most >= field_.base.p;
    };
    for (std::size_t i = 0; is_narrow_ && degree_ % 2 == 0 && i < degree_; i += 2) {
      if (!is_loose(coefficients[i]) || !is_loose(coefficients[i + 1])) continue;
      const Value pair = out_.pair_of(coefficients[i][0].x, coefficients[i + 1][0].x);
      for (const std::size_t half : {0U, 1U})
        coefficients[i + half][0].x = out_.half_of(pair, half == 1);
    }
    return with_coefficients(coefficients);
  }

 private:
  [[nodiscard]] bool is_binomial() const { return degree_ == 1 || powers_[degree_].size() == 1; }

  void append_residues(std::vector<LaneWord>& residues, Value word, std::size_t count) {
    if (count == 1) return residues.push_back({word, field_.base.p - 1, is_narrow_ ? 32 : 64});
    for (const bool is_high : {false, true}) residues.push_back(out_.half_of(word, is_high));
  }

  // Both must be plain residues, in the same half of their pairs.
  bool combine_pairs(LaneSum& sum, const LaneSum& other, bool subtracts) {
    const auto is_half = [](const LaneSum& a) {
      return a.size() == 1 && a[0].factor == 1 && a[0].y.value == no_value &&
             a[0].x.pair != no_value;
    };
    if (field_.base.bits > 31 || !is_half(sum) || !is_half(other)) return false;
    const LaneWord a = sum[0].x;
    const LaneWord b = other[0].x;
    if ((a.value == a.pair) != (b.value == b.pair)) return false;
    sum[0].x = out_.half_of(out_.combine_pairs(a.pair, b.pair, subtracts), a.value != a.pair);
    return true;
  }

  Value sign_unless_zero(const Sliced& a) {
    Value any = no_value;
    for (const LaneSum& sum : a.coefficients) {
      if (sum.empty()) continue;
      const Value word = out_.clean(terms_.residue_of(sum)).value;
      any = any == no_value ? word : out_.emit(Op::bit_or, {any, word});
    }
    any = or_zero(any);
    const Value negative = out_.emit(Op::subtract, {repeated(0), any});
    return field_.base.bits < 64 ? negative : out_.emit(Op::bit_or, {any, negative});
  }

  Sliced combine(const Sliced& a, const Sliced& b, std::uint64_t factor) {
    Coefficients sums = a.coefficients;
    sums.resize(degree_);
    for (std::size_t i = 0; i < degree_; ++i) {
      if (!combine_pairs(sums[i], b.coefficients[i], factor != 1))
        terms_.add(sums[i], b.coefficients[i], factor);
      if (sums[i].size() > most_waiting_terms) sums[i] = terms_.as_factor(sums[i], 1);
    }
    return with_coefficients(sums);
  }

  Coefficients factors_of(Coefficients sums) {
    for (LaneSum& sum : sums) sum = terms_.as_factor(sum, degree_);
    return sums;
  }

  // Each is 0, or one term with at most one word.
  void add_product(LaneSum& sum, const LaneSum& a, const LaneSum& b) const {
    if (a.empty() || b.empty()) return;
    LaneTerm term = b[0];
    if (term.y.value == no_value) std::swap(term.x, term.y);
    term.x = a[0].x;
    if (term.x.value == no_value) term = {term.factor, term.y};
    terms_.add(sum, {term}, a[0].factor);
  }

  // Column i, of so many entries, is b * x^i.
  [[nodiscard]] Coefficients matrix_of(const Coefficients& b) const {
    Coefficients entries(degree_ * degree_);
    for (std::size_t i = 0; i < degree_; ++i) {
      for (std::size_t j = 0; j < degree_; ++j) {
        for (const auto& [place, factor] : powers_[i + j])
          terms_.add(entries[i * degree_ + place], b[j], factor);
      }
    }
    return entries;
  }

  [[nodiscard]] Sliced by_matrix(const Coefficients& a, const Coefficients& entries) const {
    Coefficients product(degree_);
    for (std::size_t i = 0; i < entries.size(); ++i)
      add_product(product[i % degree_], a[i / degree_], entries[i]);
    return with_coefficients(product);
  }

  const field::Oef& field_;
  std::size_t degree_;
  ResidueVariant variant_;
  bool is_narrow_;
  bool is_flat_;  // all coefficients are treated alike, so they need not be sorted
  ResidueTermWriter terms_;
  ResidueWords& out_;
  std::vector<std::vector<field::Oef::Image>> powers_;  // of x, reduced
};

// Whether it only adds arrays, and scales them by uniform or constant residues, in the same way for
// each part.
bool treats_coefficients_alike(const Sweep& sweep) {
  using Kind = field::Formula::Kind;
  // The values with one recipe are the same such function, each of the arrays' part of that index.
  struct Linear {
    std::size_t recipe = 0;  // none
    std::size_t part = 0;
  };
  std::map<std::tuple<Kind, std::size_t, std::size_t>, std::size_t> recipes;
  const auto recipe = [&](Kind kind, std::size_t a, std::size_t b) {
    return recipes.try_emplace({kind, a, b}, recipes.size() + 1).first->second;
  };
  const auto& operations = sweep.formula.operations();
  std::vector<Linear> values(operations.size());
  std::vector<bool> is_scalar(operations.size());
  for (const Sweep::Operand& operand : sweep.operands) {
    if (operand.access != (operand.is_residue ? Sweep::Access::uniform : Sweep::Access::packed))
      return false;
    if (operand.is_residue) is_scalar[operand.reads[0]] = true;
    for (std::size_t part = 0; !operand.is_residue && part < operand.reads.size(); ++part)
      values[operand.reads[part]] = {recipe(Kind::input, operand.reads[0], 0), part};
  }
  for (std::size_t ref = 0; ref < operations.size(); ++ref) {
    const field::Formula::Operation& operation = operations[ref];
    const Kind kind = operation.kind;
    if (kind == Kind::constant) is_scalar[ref] = operation.constant.words().size() <= 1;
    if (kind != Kind::add && kind != Kind::subtract && kind != Kind::multiply) continue;
    const Linear a = values[operation.a];
    const Linear b = values[operation.b];
    const bool scales = kind == Kind::multiply;
    if (a.recipe != 0 && (scales ? is_scalar[operation.b] : b.recipe != 0 && a.part == b.part))
      values[ref] = {recipe(kind, a.recipe, scales ? operation.b : b.recipe), a.part};
  }
  for (const Sweep::Operand& operand : sweep.operands) {
    for (std::size_t part = 0; const field::Formula::Ref ref : operand.writes) {
      const Linear value = values[ref];
      if (value.recipe == 0 || value.part != part++ ||
          value.recipe != values[operand.writes[0]].recipe)
        return false;
    }
  }
  return true;
}

}  // namespace

std::unique_ptr<Slicing> residue_slicing(Builder& code, const field::Oef& field,
                                         const ResidueVariant& variant, int digit_bytes,
                                         const Sweep& sweep) {
  const bool is_flat =
      field.words() * sweep.formula.parts() == 1 || treats_coefficients_alike(sweep);
  return std::make_unique<ResidueSlicing>(code, field, variant, digit_bytes, is_flat);
}

}  // namespace gfjit::jit
