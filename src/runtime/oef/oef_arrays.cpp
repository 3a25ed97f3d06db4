#include "runtime/oef/oef_arrays.hpp"

#include <algorithm>
#include <type_traits>

#include "runtime/batch_inversion.hpp"

namespace gfjit::runtime {
namespace {

// Calls work(out, a, b, elements) on words: on the arrays themselves, or on blocks of them widened.
// `out` and `b` may be null.
template <class Digit, class Work>
void on_words(const Arithmetic& field, Digit* out, const Digit* a, const Digit* b,
              std::size_t count, Work work) {
  if constexpr (std::is_same_v<Digit, std::uint64_t>) {
    work(out, a, b, count);
  } else {
    std::array<std::uint64_t, 1024> first;
    std::array<std::uint64_t, 1024> second;
    const std::size_t words = field.shape.words();
    const std::size_t block = first.size() / words * words;
    for (std::size_t at = 0; at < count * words; at += block) {
      const std::size_t size = std::min(block, count * words - at);
      std::copy_n(a + at, size, first.begin());
      if (b != nullptr) std::copy_n(b + at, size, second.begin());
      work(first.data(), first.data(), b != nullptr ? second.data() : nullptr, size / words);
      for (std::size_t i = 0; out != nullptr && i < size; ++i)
        out[at + i] = static_cast<Digit>(first[i]);
    }
  }
}

using Coefficient = std::uint64_t;

}  // namespace

template <class Digit>
void OefArrays<Digit>::invert(const Arithmetic& field, Digit* out, const Digit* a,
                              std::size_t count) noexcept {
  on_words<Digit>(field, out, a, nullptr, count,
                  [&](Coefficient* to, const Coefficient* from, const Coefficient*,
                      std::size_t size) { invert_batch(field, to, from, size); });
}

template <class Digit>
void OefArrays<Digit>::multiply(const Arithmetic& field, Digit* out, const Digit* a, const Digit* b,
                                std::size_t count) noexcept {
  const std::size_t words = field.shape.words();
  on_words(field, out, a, b, count,
           [&](Coefficient* to, const Coefficient* x, const Coefficient* y, std::size_t size) {
             for (std::size_t at = 0; at < size * words; at += words)
               field.multiply(to + at, x + at, y + at);
           });
}

template <class Digit>
void OefArrays<Digit>::multiply_add(const Arithmetic& field, Digit* out, const Digit* a,
                                    const Digit* c, const Digit* b, std::size_t count) noexcept {
  if (count == 0) return;
  const std::size_t words = field.shape.words();
  ElementWords factor;  // `c` may be an element of `out`
  ElementWords product;
  std::copy_n(c, words, factor.begin());
  on_words(field, out, a, b, count,
           [&](Coefficient* to, const Coefficient* x, const Coefficient* y, std::size_t size) {
             for (std::size_t at = 0; at < size * words; at += words) {
               field.multiply(y == nullptr ? to + at : product.data(), x + at, factor.data());
               if (y != nullptr) field.add(to + at, product.data(), y + at);
             }
           });
}

template <class Digit>
void OefArrays<Digit>::dot(const Arithmetic& field, Digit* out, const Digit* a, const Digit* b,
                           std::size_t count) noexcept {
  const std::size_t words = field.shape.words();
  ElementWords total;
  ElementWords product;
  std::fill_n(total.begin(), words, 0);
  on_words<Digit>(field, nullptr, a, b, count,
                  [&](Coefficient*, const Coefficient* x, const Coefficient* y, std::size_t size) {
                    for (std::size_t at = 0; at < size * words; at += words) {
                      field.multiply(product.data(), x + at, y + at);
                      field.add(total.data(), total.data(), product.data());
                    }
                  });
  for (std::size_t i = 0; i < words; ++i) out[i] = static_cast<Digit>(total[i]);
}

template <class Digit>
std::size_t OefArrays<Digit>::find_unreduced(const Arithmetic& field, const Digit* a,
                                             std::size_t count) noexcept {
  const std::size_t words = field.shape.words();
  const Digit* const first = std::find_if(
      a, a + count * words, [&](Digit digit) { return digit >= field.characteristic; });
  return static_cast<std::size_t>(first - a) / words;
}

template struct OefArrays<std::uint32_t>;
template struct OefArrays<std::uint64_t>;

}  // namespace gfjit::runtime
