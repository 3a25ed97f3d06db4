#include "fuzz/field_check.hpp"

#include <algorithm>
#include <gfjit/element.hpp>

namespace gfjit::fuzz {
namespace {

class FieldCheck {
 public:
  FieldCheck(const gfjit_field* field, const Reference& reference, std::mt19937_64& rng)
      : field_(field), reference_(reference), rng_(rng), conjugates_{a_} {
    while (conjugates_.size() < reference.degree)
      conjugates_.push_back(reference.conjugate(conjugates_.back()));
  }

  void kernels() {
    EXPECT(binary(gfjit_add_fn(field_), a_, b_) == reference_.add(a_, b_));
    EXPECT(reference_.add(binary(gfjit_subtract_fn(field_), a_, b_), b_) == a_);
    EXPECT(reference_.add(unary(gfjit_negate_fn(field_), a_), a_) == zero_);
    EXPECT(binary(gfjit_multiply_fn(field_), a_, b_) == reference_.multiply(a_, b_));
    EXPECT(unary(gfjit_square_fn(field_), a_) == reference_.multiply(a_, a_));
    for (const Words& a : {a_, b_, zero_, reference_.one()})
      EXPECT(are_inverses(a, unary(gfjit_invert_fn(field_), a)));
    if (reference_.words > 1) return;
    EXPECT(gfjit_multiply_u64_fn(field_)(a_[0], b_[0]) == reference_.multiply(a_, b_)[0]);
    EXPECT(are_inverses(a_, {gfjit_invert_u64_fn(field_)(a_[0])}));
  }

  void calls() {
    Words out = zero_;
    gfjit_divide(field_, out.data(), a_.data(), b_.data());
    EXPECT(b_ == zero_ ? out == zero_ : reference_.multiply(out, b_) == a_);
    Words exponent(rng_() % 3);
    for (std::uint64_t& word : exponent) word = rng_() >> (reference_.words > 8 ? 58 : 0);
    gfjit_power(field_, out.data(), a_.data(), exponent.data(), exponent.size());
    EXPECT(out == reference_.power(a_, exponent));
    for (const std::int64_t k : {std::int64_t{1}, INT64_MIN, static_cast<std::int64_t>(rng_())}) {
      gfjit_frobenius(field_, out.data(), a_.data(), k);
      EXPECT(out == conjugate(k));
    }
    Words norm = reference_.one();
    if (reference_.p == 2) {
      norm[0] = a_ == zero_ ? 0 : 1;
    } else {
      for (const Words& factor : conjugates_) norm = reference_.multiply(norm, factor);
    }
    EXPECT(gfjit_norm(field_, a_.data()) == norm[0]);
    EXPECT(gfjit_trace_residue(field_, a_.data()) == sum_of_conjugates(1)[0]);
    // The norm of a square is one in GF(p).
    const bool is_square = reference_.p == 2 || a_ == zero_ ||
                           reference_.power(norm, {reference_.p / 2}) == reference_.one();
    out = b_;
    EXPECT(succeeded(gfjit_sqrt(field_, out.data(), a_.data()), {GFJIT_ERROR_NO_ROOT}) ==
           is_square);
    EXPECT(is_square ? reference_.multiply(out, out) == a_ : out == b_);
  }

  void binary_calls() {
    EXPECT(unary(gfjit_sqrt_fn(field_), a_) == conjugate(-1));
    const Words trace = sum_of_conjugates(1);
    EXPECT(gfjit_trace(field_, a_.data()) == static_cast<int>(trace[0]));
    Words root = b_;
    const bool has_root =
        succeeded(gfjit_solve_quadratic(field_, root.data(), a_.data()), {GFJIT_ERROR_NO_ROOT});
    EXPECT(has_root == (trace == zero_));
    EXPECT(has_root ? reference_.add(reference_.conjugate(root), root) == a_ : root == b_);
    if (reference_.degree % 2 != 0)
      EXPECT(unary(gfjit_half_trace_fn(field_), a_) == sum_of_conjugates(2));

    const auto fill = [](void* bytes, std::size_t size, void* rng) {
      std::generate_n(static_cast<std::uint8_t*>(bytes), size, [&] {
        return static_cast<std::uint8_t>((*static_cast<std::mt19937_64*>(rng))());
      });
      return 0;
    };
    Words inverse = zero_;
    EXPECT(gfjit_invert_blinded(field_, inverse.data(), a_.data(), fill, &rng_) == GFJIT_OK);
    EXPECT(are_inverses(a_, inverse));

    const auto k = static_cast<std::int64_t>(rng_());
    const auto map = detail::own(gfjit_map_init_frobenius, field_, k, rng_() % 2 << 16);
    EXPECT(unary(gfjit_map_fn(map.get()), a_) == conjugate(k));
  }

  template <class Digit>
  void arrays(std::size_t count) {
    std::vector<Digit> a, b;
    for (std::size_t i = 0; i < count; ++i) {
      for (std::vector<Digit>* array : {&a, &b}) {
        for (const std::uint64_t word : reference_.random(rng_))
          array->push_back(static_cast<Digit>(word));
      }
    }
    std::vector<Digit> inverses = a, products(a.size()), sums = b;
    const FieldView view(field_);
    Span(view, inverses).invert(Span(view, inverses));
    Span(view, products).multiply(Span(view, a), Span(view, b));
    Span(view, sums)
        .multiply_add(Span(view, a), Element::from_words(view, a_.data()), Span(view, sums));
    Words dot = zero_;
    for (std::size_t i = 0; i < count; ++i) {
      const auto at = [&](const std::vector<Digit>& array) {
        return Words(array.data() + i * zero_.size(), array.data() + (i + 1) * zero_.size());
      };
      EXPECT(are_inverses(at(a), at(inverses)));
      EXPECT(at(products) == reference_.multiply(at(a), at(b)));
      EXPECT(at(sums) == reference_.add(reference_.multiply(at(a), a_), at(b)));
      dot = reference_.add(dot, at(products));
    }
    EXPECT(std::equal(dot.begin(), dot.end(), Span(view, a).dot(Span(view, b)).data()));
  }

 private:
  // These work in place half the time.
  Words unary(gfjit_unary_fn kernel, const Words& a) {
    Words out = a;
    kernel(out.data(), rng_() % 2 == 0 ? out.data() : a.data());
    return out;
  }
  Words binary(gfjit_binary_fn kernel, const Words& a, const Words& b) {
    Words out = b;
    kernel(out.data(), a.data(), rng_() % 2 == 0 ? out.data() : b.data());
    return out;
  }

  [[nodiscard]] bool are_inverses(const Words& a, const Words& b) const {
    return gfjit_check_many(field_, nullptr, b.data(), 1) == GFJIT_OK &&
           (a == zero_ ? b == zero_ : reference_.multiply(a, b) == reference_.one());
  }
  [[nodiscard]] const Words& conjugate(std::int64_t k) const {
    const std::int64_t degree = std::ssize(conjugates_);
    return conjugates_[static_cast<std::size_t>((k % degree + degree) % degree)];
  }
  [[nodiscard]] Words sum_of_conjugates(std::size_t stride) const {
    Words sum = zero_;
    for (std::size_t i = 0; i < conjugates_.size(); i += stride)
      sum = reference_.add(sum, conjugates_[i]);
    return sum;
  }

  const gfjit_field* field_;
  const Reference& reference_;
  std::mt19937_64& rng_;
  Words zero_ = reference_.zero();
  Words a_ = reference_.random(rng_);
  Words b_ = reference_.random(rng_);
  std::vector<Words> conjugates_;  // of a_
};

}  // namespace

void check_field(const gfjit_field* field, const Reference& reference, std::size_t count,
                 std::mt19937_64& rng) {
  EXPECT(gfjit_characteristic(field) == reference.p && gfjit_degree(field) == reference.degree);
  EXPECT(gfjit_words(field) == reference.words);
  FieldCheck check(field, reference, rng);
  check.kernels();
  check.calls();
  check.arrays<std::uint64_t>(count);
  if (reference.p != 2) {
    if (reference.p <= UINT32_MAX) check.arrays<std::uint32_t>(count);
    return;
  }
  check.binary_calls();
  if (reference.is_quadratic) return;
  if (reference.degree <= 32) check.arrays<std::uint32_t>(count);
  if (reference.degree <= 16) check.arrays<std::uint16_t>(count);
  if (reference.degree <= 8) check.arrays<std::uint8_t>(count);
}

}  // namespace gfjit::fuzz
