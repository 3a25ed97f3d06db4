#include "runtime/arrays/row_calls.hpp"

#include <alloca.h>

#include <algorithm>
#include <type_traits>

#include "runtime/arrays/node_values.hpp"
#include "runtime/calls/batch_inversion.hpp"

namespace gfjit::runtime {
namespace {

using Word = std::uint64_t;

// The kernels take whole elements in words, so other arrays are copied in blocks of this many.
constexpr std::size_t block_words = 1024;

struct WordRows {
  const Word* first = nullptr;
  std::size_t stride = 0;

  const Word* operator[](std::size_t row) const { return first + row * stride; }
};
using RowOperands = std::array<WordRows, 3>;

// Most are a few digits, for which a call of memcpy would take longest.
template <class To, class From>
void copy_digits(To* to, const From* from, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) to[i] = static_cast<To>(field::opaque(from[i]));
}

// A total adds to `out`.
[[gnu::always_inline]] inline void call_on_words(Word* out, const RowOperands& operands,
                                                 std::size_t rows, const ArrayStep& step,
                                                 const field::ArrayFormula& formula,
                                                 const Arithmetic& field) {
  const auto [a, b, c] = operands;
  const std::size_t words = formula.words;
  const auto add = [&](Word* sum, const Word* x, const Word* y) {
    if (!field.is_binary()) return field.add(sum, x, y);
    for (std::size_t i = 0; i < words; ++i) sum[i] = field::opaque(x[i]) ^ y[i];
  };
  ElementWords product;
  switch (step.kind) {
    case ArrayStep::Kind::invert:
      return rows == 1 ? field.invert(out, a[0]) : invert_batch(field, out, a[0], rows);
    case ArrayStep::Kind::copy:
      for (std::size_t row = 0; row < rows; ++row) copy_digits(out + row * words, a[row], words);
      return;
    case ArrayStep::Kind::total:
      for (std::size_t row = 0; row < rows; ++row) {
        if (!step.nodes.empty()) field.multiply(product.data(), a[row], b[row]);
        add(out, out, step.nodes.empty() ? a[row] : product.data());
      }
      return;
    case ArrayStep::Kind::multiply:
      for (std::size_t row = 0; row < rows; ++row, out += words) {
        field.multiply(c.first == nullptr ? out : product.data(), a[row], b[row]);
        if (c.first != nullptr) add(out, product.data(), c[row]);
      }
      return;
    default:
      for (std::size_t row = 0; row < rows; ++row)
        apply_node(field, formula, formula.nodes[step.nodes[0]], out + row * words, a[row], b[row]);
  }
}

template <class Digit>
void widen(Word* to, const Digit* from, std::size_t digits, std::size_t words, std::size_t rows) {
  if (digits == words && rows > 1) {
    std::copy_n(from, rows * words, to);
    return;
  }
  for (std::size_t row = 0; row < rows; ++row, to += words, from += digits) {
    for (std::size_t i = 0; i < words; ++i) to[i] = field::opaque(i < digits ? from[i] : 0);
  }
}

// `operands` has those that are uniform, and `sum` is null unless the step is a total.
template <class Digit>
[[gnu::noinline]] void call_on_blocks(Digit* out, Word* sum, const void* const* inputs,
                                      std::size_t rows, RowOperands& operands,
                                      const ArrayStep& step, const field::ArrayFormula& formula,
                                      const Arithmetic& field) {
  const std::size_t words = formula.words;
  const std::size_t most = rows * words <= block_words ? rows : block_words / words;
  auto* const blocks = static_cast<Word*>(alloca(step.reads.size() * most * words * sizeof(Word)));
  for (std::size_t done = 0; done < rows; done += most) {
    const std::size_t count = std::min(most, rows - done);
    for (std::size_t i = 0; const ArrayPlace& place : step.reads) {
      if (Word* const block = blocks + i * most * words; place.is_array) {
        widen(block, static_cast<const Digit*>(inputs[place.entry]) + done * place.digits,
              place.digits, words, count);
        operands[i] = {block, words};
      }
      ++i;
    }
    call_on_words(sum == nullptr ? blocks : sum, operands, count, step, formula, field);
    if (sum == nullptr && count == 1) copy_digits(out + done * words, blocks, words);
    if (sum == nullptr && count > 1)
      std::transform(blocks, blocks + count * words, out + done * words,
                     [](Word word) { return static_cast<Digit>(word); });
  }
}

}  // namespace

template <class Digit>
void call_on_rows(void* const* outputs, const void* const* inputs, std::size_t rows,
                  const ArrayStep& step, const field::ArrayFormula& formula,
                  const Arithmetic& field) noexcept {
  const std::size_t words = formula.words;
  if constexpr (sizeof(Digit) == sizeof(std::uint32_t)) {
    if (step.kind == ArrayStep::Kind::invert && step.reads[0].digits == words)
      return invert_batch(field, static_cast<Digit*>(outputs[step.writes[0].entry]),
                          static_cast<const Digit*>(inputs[step.reads[0].entry]), rows);
  }
  RowOperands operands;
  std::array<ElementWords, 3> uniforms;
  bool is_in_words = std::is_same_v<Digit, Word>;
  for (std::size_t i = 0; const ArrayPlace& place : step.reads) {
    if (place.is_array) {
      operands[i] = {static_cast<const Word*>(inputs[place.entry]), words};
      is_in_words = is_in_words && place.digits == words;
    } else if (place.entry == ArrayPlace::no_entry) {
      operands[i] = {formula.constant(place.value).data()};
    } else {
      widen(uniforms[i].data(), static_cast<const Digit*>(inputs[place.entry]), place.digits, words,
            1);
      operands[i] = {uniforms[i].data()};
    }
    ++i;
  }
  void* const out = outputs[step.writes[0].entry];
  ElementWords total;
  Word* const sum = step.kind == ArrayStep::Kind::total ? total.data() : nullptr;
  if (sum != nullptr) widen<Word>(sum, nullptr, 0, words, 1);
  if (is_in_words) {
    call_on_words(sum == nullptr ? static_cast<Word*>(out) : sum, operands, rows, step, formula,
                  field);
  } else {
    call_on_blocks(static_cast<Digit*>(out), sum, inputs, rows, operands, step, formula, field);
  }
  if (sum != nullptr) copy_digits(static_cast<Digit*>(out), sum, words);
}

template decltype(call_on_rows<std::uint8_t>) call_on_rows<std::uint8_t>;
template decltype(call_on_rows<std::uint16_t>) call_on_rows<std::uint16_t>;
template decltype(call_on_rows<std::uint32_t>) call_on_rows<std::uint32_t>;
template decltype(call_on_rows<std::uint64_t>) call_on_rows<std::uint64_t>;

}  // namespace gfjit::runtime
