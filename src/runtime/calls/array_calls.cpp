#include "runtime/calls/array_calls.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>

#include "runtime/calls/batch_inversion.hpp"

namespace gfjit::runtime {
namespace {

using Word = std::uint64_t;

// A group costs about as much as this many elements, and its copies.
constexpr std::size_t most_single_elements = 2;

template <class Digit>
constexpr bool is_narrow = !std::is_same_v<Digit, Word>;

template <class Digit>
std::size_t digits_of_element(const Arithmetic& field) {
  return is_narrow<Digit> && field.is_binary() ? 1 : field.shape.words();
}

// A binary sum is not worth a call.
void add(const Arithmetic& field, Word* out, const Word* a, const Word* b) {
  if (!field.is_binary()) return field.add(out, a, b);
  for (std::size_t i = 0; i < field.shape.words(); ++i) out[i] = a[i] ^ b[i];
}

// Calls work(a, b, elements) on blocks of the arrays, with each digit in a word. What it leaves in
// `a` goes to `out`. That and `b` may be null.
template <class Digit, class Work>
void widened(const Arithmetic& field, Digit* out, const Digit* a, const Digit* b, std::size_t count,
             Work work) {
  std::array<Word, 1024> first;
  std::array<Word, 1024> second;
  const std::size_t stride = digits_of_element<Digit>(field);
  const std::size_t block = first.size() / stride * stride;
  for (std::size_t at = 0; at < count * stride; at += block) {
    const std::size_t size = std::min(block, count * stride - at);
    std::copy_n(a + at, size, first.begin());
    if (b != nullptr) std::copy_n(b + at, size, second.begin());
    work(first.data(), second.data(), size / stride);
    for (std::size_t i = 0; out != nullptr && i < size; ++i)
      out[at + i] = static_cast<Digit>(first[i]);
  }
}

// An array of one field and one kind of digit, cut into groups. Narrow digits are binary here.
template <class Digit>
class Walk {
 public:
  Walk(const Arithmetic& field, std::size_t count)
      : field_(field),
        sweeps_(field.sweeps[std::countr_zero(sizeof(Digit))]),
        stride_(digits_of_element<Digit>(field)),
        count_(count),
        rest_(count & (sweeps_.group - 1)),
        groups_(sweeps_.group == 0 ? 0 : count >> std::countr_zero(sweeps_.group)) {}

  // out = a * b, or with a `c`, a * c + b.
  void combine(Digit* out, const Digit* a, const Digit* b, Word* c) const {
    const jit::SweepFunction sweep =
        sweeps_.functions[c == nullptr ? multiply_sweep : multiply_add_sweep];
    if (!has_partial_group()) {
      if (groups_ > 0) sweep(groups_, out, a, b, c);
      for (std::size_t at = whole(); at < end(); at += stride_)
        combine_one(out + at, a + at, b + at, c);
      return;
    }
    Group<Digit> last;
    if (groups_ == 0) {
      Group<Digit> other;
      sweep(1, last.data(), padded(last, a), padded(other, b), c);
      std::memcpy(out, last.data(), end() * sizeof *out);
      return;
    }
    // The last group overlaps the others, so it reads before they write, and writes after.
    const std::size_t size = sweeps_.group * stride_;
    sweep(1, last.data(), a + end() - size, b + end() - size, c);
    sweep(groups_, out, a, b, c);
    std::memcpy(out + end() - size, last.data(), size * sizeof *out);
  }

  void dot(Digit* out, const Digit* a, const Digit* b) const {
    ElementWords total;
    ElementWords term;
    const auto add_term = [&] { add(field_, total.data(), total.data(), term.data()); };
    const jit::SweepFunction sweep = sweeps_.functions[dot_sweep];
    if (groups_ > 0) {
      sweep(groups_, total.data(), a, b, nullptr);
    } else {
      std::fill_n(total.begin(), stride_, 0);
    }
    if (has_partial_group()) {
      Group<Digit> last;
      Group<Digit> other;
      sweep(1, term.data(), padded(last, a), padded(other, b), nullptr);
      add_term();
    } else {
      for (std::size_t at = whole(); at < end(); at += stride_, add_term())
        multiply_one(term.data(), a + at, b + at);
    }
    for (std::size_t i = 0; i < stride_; ++i) out[i] = static_cast<Digit>(total[i]);
  }

 private:
  [[nodiscard]] bool has_partial_group() const {
    return sweeps_.group != 0 && rest_ > most_single_elements;
  }
  // In digits.
  [[nodiscard]] std::size_t whole() const { return (count_ - rest_) * stride_; }
  [[nodiscard]] std::size_t end() const { return count_ * stride_; }

  const Digit* padded(Group<Digit>& group, const Digit* array) const {
    return pad_group(group, array + whole(), rest_ * stride_, sweeps_.group * stride_);
  }

  template <class Other>
  void multiply_one(Word* out, const Digit* a, const Other* b) const {
    if constexpr (is_narrow<Digit>) {
      *out = field_.multiply_words(*a, *b);
    } else {
      field_.multiply(out, a, b);
    }
  }

  void combine_one(Digit* out, const Digit* a, const Digit* b, const Word* c) const {
    if constexpr (is_narrow<Digit>) {
      *out = static_cast<Digit>(c == nullptr ? field_.multiply_words(*a, *b)
                                             : field_.multiply_words(*a, *c) ^ *b);
    } else if (c == nullptr) {
      field_.multiply(out, a, b);
    } else {
      ElementWords product;
      field_.multiply(product.data(), a, c);
      add(field_, out, product.data(), b);
    }
  }

  const Arithmetic& field_;
  const Sweeps& sweeps_;
  std::size_t stride_;  // the digits of an element
  std::size_t count_;
  std::size_t rest_;  // beyond the whole groups
  std::size_t groups_;
};

template <class Digit>
void combine(const Arithmetic& field, Digit* out, const Digit* a, const Digit* b, Word* c,
             std::size_t count) {
  if (!is_narrow<Digit> || field.is_binary())
    return Walk<Digit>(field, count).combine(out, a, b, c);
  widened(field, out, a, b, count, [&](Word* x, const Word* y, std::size_t size) {
    Walk<Word>(field, size).combine(x, x, y, c);
  });
}

}  // namespace

template <class Digit>
void Arrays<Digit>::invert(const Arithmetic& field, Digit* out, const Digit* a,
                           std::size_t count) noexcept {
  if constexpr (is_narrow<Digit>) {
    widened<Digit>(field, out, a, nullptr, count, [&](Word* x, const Word*, std::size_t size) {
      invert_batch(field, x, x, size);
    });
  } else {
    invert_batch(field, out, a, count);
  }
}

template <class Digit>
void Arrays<Digit>::multiply(const Arithmetic& field, Digit* out, const Digit* a, const Digit* b,
                             std::size_t count) noexcept {
  combine(field, out, a, b, nullptr, count);
}

template <class Digit>
void Arrays<Digit>::multiply_add(const Arithmetic& field, Digit* out, const Digit* a,
                                 const Digit* c, const Digit* b, std::size_t count) noexcept {
  if (count == 0) return;
  const std::size_t stride = digits_of_element<Digit>(field);
  ElementWords factor;  // `c` may be an element of `out`
  for (std::size_t i = 0; i < stride; ++i) factor[i] = field::opaque(c[i]);
  if (b != nullptr) return combine(field, out, a, b, factor.data(), count);

  static constexpr std::array<Digit, 4096 / sizeof(Digit)> zeros{};
  const std::size_t block = zeros.size() / std::bit_ceil(stride);
  for (std::size_t done = 0; done < count; done += block) {
    combine(field, out + done * stride, a + done * stride, zeros.data(), factor.data(),
            std::min(block, count - done));
  }
}

template <class Digit>
void Arrays<Digit>::dot(const Arithmetic& field, Digit* out, const Digit* a, const Digit* b,
                        std::size_t count) noexcept {
  if (!is_narrow<Digit> || field.is_binary()) return Walk<Digit>(field, count).dot(out, a, b);
  ElementWords total{};
  widened<Digit>(field, nullptr, a, b, count, [&](Word* x, const Word* y, std::size_t size) {
    Walk<Word>(field, size).dot(x, x, y);
    field.add(total.data(), total.data(), x);
  });
  for (std::size_t i = 0; i < field.shape.words(); ++i) out[i] = static_cast<Digit>(total[i]);
}

template <class Digit>
std::size_t Arrays<Digit>::find_unreduced(const Arithmetic& field, const Digit* a,
                                          std::size_t count) noexcept {
  if (!field.is_binary()) {
    const auto is_unreduced = [&](Digit digit) { return digit >= field.characteristic; };
    const std::size_t words = field.shape.words();
    return static_cast<std::size_t>(std::find_if(a, a + count * words, is_unreduced) - a) / words;
  }
  const auto excess = static_cast<Digit>(field.shape.excess_mask());
  const std::size_t stride = field.shape.part_words();
  const std::size_t parts = excess == 0 ? 0 : count * field.shape.parts;
  for (std::size_t part = 0; part < parts; ++part) {
    if ((a[part * stride + stride - 1] & excess) != 0) return part / field.shape.parts;
  }
  return count;
}

template struct Arrays<std::uint8_t>;
template struct Arrays<std::uint16_t>;
template struct Arrays<std::uint32_t>;
template struct Arrays<std::uint64_t>;

}  // namespace gfjit::runtime
