#include "curve/weierstrass/oef_curve.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <stdexcept>

#include "curve/weierstrass/weierstrass_formulas.hpp"
#include "runtime/calls/square_root.hpp"
#include "runtime/oef/oef_planner.hpp"

namespace gfjit::curve {
namespace {

constexpr int widest_window = 5;

// For each bit, with a sum at every sixth, Jacobian coordinates take 4.3 products and 6.5 squares.
// Affine ones take 2.3 and 2.2, and 1.2 inversions. A square counts as 0.8 products.
bool prefers_projective(const profile::OefDecision& measured) {
  constexpr double even_ratio = 4.6;
  return measured.invert_ns > even_ratio * measured.multiply_ns;
}

// 4a^3 + 27b^2 = 0
bool is_singular(const runtime::Arithmetic& field, const std::uint64_t* a, const std::uint64_t* b) {
  runtime::ElementWords cube;
  runtime::ElementWords square;
  runtime::ElementWords sum{};
  field.square(cube.data(), a);
  field.multiply(cube.data(), cube.data(), a);
  field.square(square.data(), b);
  for (int i = 0; i < 4 + 27; ++i)
    field.add(sum.data(), sum.data(), i < 4 ? cube.data() : square.data());
  return sum == runtime::ElementWords();
}

// Signed windows from the top down, with no digits stored: Okeya, Schmidt-Samoa, Spahn and Takagi,
// "Signed binary representations revisited". They are as sparse as the width's non-adjacent form.
class SignedWindows {
 public:
  struct Digit {
    int odd;
    std::ptrdiff_t place;
  };

  explicit SignedWindows(ByteSpan k) : k_(k), next_(8 * std::ssize(k)) {
    while (next_ > 0 && bit(next_ - 1) == 0) --next_;
    width = next_ > 96 ? widest_window : next_ > 32 ? 4 : 2;
  }

  // The digit at place i of the form with no window is bit(i - 1) - bit(i).
  std::optional<Digit> next() {
    while (next_ >= 0 && bit(next_) == bit(next_ - 1)) --next_;
    if (next_ < 0) return std::nullopt;
    int value = -bit(next_);
    for (int i = 1; i < width; ++i) value = 2 * value + bit(next_ - i);
    next_ -= width;
    value += bit(next_);
    const int zeros = std::countr_zero(static_cast<unsigned>(value));
    return Digit{value >> zeros, next_ + 1 + zeros};
  }

  int width;

 private:
  [[nodiscard]] int bit(std::ptrdiff_t place) const {
    if (place < 0 || place >= 8 * std::ssize(k_)) return 0;
    return k_[k_.size() - 1 - static_cast<std::size_t>(place / 8)] >> place % 8 & 1;
  }

  ByteSpan k_;
  std::ptrdiff_t next_;
};

}  // namespace

OefCurve::OefCurve(const runtime::CompiledField& field, const jit::Target& target,
                   const std::uint64_t* a, const std::uint64_t* b, std::optional<bool> projective)
    : words(field.arithmetic.shape.words()),
      is_projective(projective.value_or(
          prefers_projective(field.planner_as<runtime::OefPlanner>()->decision))),
      field_(field.arithmetic),
      a_(a, a + words),
      b_(b, b + words) {
  if (is_singular(field_, a, b))
    throw std::invalid_argument("the curve is singular: 4a^3 + 27b^2 is 0");
  const auto& planner = *field.planner_as<runtime::OefPlanner>();
  const jit::OefBackend backend(planner.field, target, planner.decision.recipe.multiply);
  const auto compile = [&](field::Formula formula) {
    return &code_.add(backend, std::move(formula));
  };
  chord_ = compile(weierstrass::chord(field_));
  tangent_ = compile(weierstrass::tangent(field_, a));
  sum_on_line_ = compile(weierstrass::sum_on_line(field_));
  if (is_projective) {
    jacobian_double_ = compile(weierstrass::jacobian_double(field_, a));
    jacobian_sum_ = compile(weierstrass::jacobian_mixed_sum(field_));
  }
  code_.seal();
}

bool OefCurve::is_zero(const Point& point, std::size_t part) const noexcept {
  return field::mask_unless_zero(&point.words[part * words], words) == 0;
}

// As a Jacobian point, too.
void OefCurve::assign(Point& point, const Point& from) const noexcept {
  if (&point != &from) std::copy_n(from.words.begin(), 2 * words, point.words.begin());
  std::fill_n(&point.words[2 * words], words, 0);
  point.words[2 * words] = 1;
  point.is_finite = from.is_finite;
}

void OefCurve::right_side(std::uint64_t* out, const std::uint64_t* x) const noexcept {
  field_.square(out, x);
  field_.add(out, out, a_.data());
  field_.multiply(out, out, x);
  field_.add(out, out, b_.data());
}

bool OefCurve::find_y(Point& point, bool sign) const noexcept {
  std::uint64_t* const y = &point.words[words];
  right_side(y, point.words.data());
  point.is_finite = true;
  if (!runtime::square_root(field_, y, y)) return false;
  if (sign) field_.negate(y, y);
  return !sign || !is_zero(point, 1);
}

bool OefCurve::contains(const Point& point) const noexcept {
  const std::uint64_t* const x = point.words.data();
  runtime::ElementWords left;
  runtime::ElementWords right;
  field_.square(left.data(), x + words);
  right_side(right.data(), x);
  return !point.is_finite || std::equal(left.data(), left.data() + words, right.data());
}

void OefCurve::add_on_line(Point& sum, const Point& term, const Point& line) const noexcept {
  if (is_zero(line, 1)) {
    sum.is_finite = false;
    return;
  }
  Point other;
  field_.invert(&other.words[2 * words], &line.words[words]);
  std::copy_n(term.words.begin(), 2 * words, other.words.begin());
  std::copy_n(line.words.begin(), words, &sum.words[2 * words]);
  (*sum_on_line_)(sum.words.data(), sum.words.data(), other.words.data());
}

void OefCurve::double_affine(Point& point) const noexcept {
  if (!point.is_finite) return;
  Point line;
  (*tangent_)(line.words.data(), point.words.data());
  add_on_line(point, point, line);
}

void OefCurve::add(Point& sum, const Point& term) const noexcept {
  if (!term.is_finite) return;
  if (!sum.is_finite) return assign(sum, term);
  Point line;
  (*chord_)(line.words.data(), sum.words.data(), term.words.data());
  if (is_zero(line, 1) && is_zero(line, 0)) return double_affine(sum);
  add_on_line(sum, term, line);
}

void OefCurve::double_total(Point& total) const noexcept {
  if (!is_projective || !total.is_finite) return double_affine(total);
  (*jacobian_double_)(total.words.data(), total.words.data());
  total.is_finite = !is_zero(total, 2);
}

void OefCurve::add_to_total(Point& total, const Point& term) const noexcept {
  if (!is_projective || !total.is_finite || !term.is_finite) return add(total, term);
  (*jacobian_sum_)(total.words.data(), total.words.data(), term.words.data());
  if (!is_zero(total, 2)) return;
  total.is_finite = false;
  if (!is_zero(total, 0)) return;
  assign(total, term);
  double_total(total);
}

void OefCurve::to_affine(Point& total) const noexcept {
  if (!is_projective || !total.is_finite) return;
  std::uint64_t* const x = total.words.data();
  std::uint64_t* const y = x + words;
  std::uint64_t* const inverse = y + words;
  field_.invert(inverse, inverse);
  field_.multiply(y, y, inverse);
  field_.square(inverse, inverse);
  field_.multiply(x, x, inverse);
  field_.multiply(y, y, inverse);
}

void OefCurve::multiply(Point& product, ByteSpan k, const Point& point) const noexcept {
  SignedWindows windows(k);
  std::array<Point, 1 << (widest_window - 2)> odd_multiples;
  Point term;
  assign(odd_multiples[0], point);
  assign(term, point);
  if (windows.width > 2) double_affine(term);
  for (std::size_t i = 1; i >> (windows.width - 2) == 0; ++i) {
    assign(odd_multiples[i], odd_multiples[i - 1]);
    add(odd_multiples[i], term);
  }

  product.is_finite = false;
  for (std::optional digit = windows.next(); digit;) {
    assign(term, odd_multiples[static_cast<std::size_t>(std::abs(digit->odd)) / 2]);
    if (digit->odd < 0) field_.negate(&term.words[words], &term.words[words]);
    add_to_total(product, term);
    std::ptrdiff_t place = digit->place;
    digit = windows.next();
    for (; place > (digit ? digit->place : 0); --place) double_total(product);
  }
  to_affine(product);
}

}  // namespace gfjit::curve
