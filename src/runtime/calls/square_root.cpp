#include "runtime/calls/square_root.hpp"

#include <algorithm>
#include <bit>

#include "runtime/calls/element_calls.hpp"

namespace gfjit::runtime {
namespace {

// Raises to the power t, one factor of t at a time. With m = Mr, for a power of two M and an odd r,
//   p^m - 1 = (p - 1) (p + 1) (p^2 + 1) ... (p^(M/2) + 1) (1 + p^M + ... + p^(M(r - 1))).
// Frobenius maps do most of the work, so that no exponent is longer than a word.
class OddPower {
 public:
  // It replaces `a` with a^t.
  OddPower(const Arithmetic& field, std::uint64_t* a) : field_(field), power_(a) {
    std::fill_n(half.begin(), field.shape.words(), 0);
    half[0] = 1;
    const std::uint64_t p = field.characteristic;
    const auto m = static_cast<int>(field.shape.degree());
    const int twos = m & -m;
    take(raised(power_, (p - 1) >> std::countr_zero(p - 1) >> 1));
    if (twos > 1) take(raised(power_, (p + 1) >> std::countr_zero(p + 1) >> 1));
    // For f = (p^d + 1) / 2, (f - 1) / 2 is (p^2 - 1) / 4 times 1 + p^2 + ... + p^(d - 2).
    for (int d = 2; d < twos; d *= 2)
      take(conjugates(raised(raised(power_, p / 2), p / 2 + 1), 2, d / 2));
    if (twos == m) return;
    // For the last factor and q = p^M, it is q (q + 1) / 2 times 1 + q^2 + ... + q^(r - 3).
    std::uint64_t* const last = conjugates(raised(power_, p / 2), 1, twos);
    field.multiply(last, last, power_);
    frobenius(field, last, conjugates(last, 2 * twos, m / twos / 2), twos);
    take(last);
  }

  ElementWords half;  // a^((t - 1) / 2)

 private:
  std::uint64_t* raised(const std::uint64_t* a, std::uint64_t exponent) {
    power(field_, scratch_.data(), a, {&exponent, 1});
    return scratch_.data();
  }

  // In place, the product of a^(p^(step i)) for i below `count`.
  std::uint64_t* conjugates(std::uint64_t* a, int step, int count) const {
    ElementWords next;
    std::copy_n(a, field_.shape.words(), next.begin());
    for (int i = 1; i < count; ++i) {
      frobenius(field_, next.data(), next.data(), step);
      field_.multiply(a, a, next.data());
    }
    return a;
  }

  // For the next factor f, given the power so far raised to (f - 1) / 2.
  void take(std::uint64_t* part) {
    field_.multiply(half.data(), half.data(), part);
    field_.square(part, part);
    field_.multiply(power_, power_, part);
  }

  const Arithmetic& field_;
  std::uint64_t* power_;
  ElementWords scratch_;
};

void replace_under(std::uint64_t mask, std::uint64_t* a, const ElementWords& by,
                   std::size_t words) {
  for (std::size_t i = 0; i < words; ++i) a[i] ^= (a[i] ^ by[i]) & mask;
}

// The sign of RFC 9380, as a mask.
std::uint64_t mask_if_odd(const ElementWords& a, std::size_t words) {
  std::uint64_t first = 0;
  for (std::size_t i = words; i-- > 0;) first = a[i] | (first & ~field::mask_unless_zero(a[i]));
  return field::opaque(0 - (first & 1));
}

}  // namespace

int two_adicity(const Arithmetic& field) noexcept {
  const std::uint64_t p = field.characteristic;
  const int twos = std::countr_zero(field.shape.degree());
  return std::countr_zero(p - 1) + (twos == 0 ? 0 : std::countr_zero(p + 1) + twos - 1);
}

void raise_to_odd_part(const Arithmetic& field, std::uint64_t* a) noexcept {
  const OddPower raised(field, a);
}

// Tonelli and Shanks's method, with every step taken under a mask. Throughout, root^2 = a * excess,
// and each step halves the order that the excess of a square can have.
bool square_root(const Arithmetic& field, std::uint64_t* out, const std::uint64_t* a) noexcept {
  if (field.is_binary()) {
    field.square_root(out, a);
    return true;
  }
  const std::size_t words = field.shape.words();
  ElementWords excess;
  ElementWords unity;
  ElementWords other;
  std::copy_n(a, words, excess.begin());
  std::ranges::copy(field.root_of_unity, unity.begin());
  OddPower raised(field, excess.data());
  ElementWords& root = raised.half;
  field.multiply(root.data(), root.data(), a);
  for (int order = two_adicity(field); order > 1; --order) {
    std::copy_n(excess.begin(), words, other.begin());
    for (int i = 2; i < order; ++i) field.square(other.data(), other.data());
    // It is 1 or -1.
    const std::uint64_t is_high = field::mask_unless_zero(other[0] ^ 1);
    field.multiply(other.data(), root.data(), unity.data());
    replace_under(is_high, root.data(), other, words);
    field.square(unity.data(), unity.data());
    field.multiply(other.data(), excess.data(), unity.data());
    replace_under(is_high, excess.data(), other, words);
  }
  field.negate(other.data(), root.data());
  replace_under(mask_if_odd(root, words), root.data(), other, words);
  field.square(other.data(), root.data());
  field.subtract(other.data(), other.data(), a);
  std::copy_n(root.begin(), words, out);
  return field::mask_unless_zero(other.data(), words) == 0;
}

}  // namespace gfjit::runtime
