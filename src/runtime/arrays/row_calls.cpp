#include "runtime/arrays/row_calls.hpp"

#include <algorithm>
#include <type_traits>

#include "runtime/arrays/node_values.hpp"
#include "runtime/calls/batch_inversion.hpp"

namespace gfjit::runtime {
namespace {

using Word = std::uint64_t;

// Of narrow integers, which are widened for their inversion.
constexpr std::size_t batch_words = 1024;

// An operand of a step, a row at a time. The kernels take whole elements in words.
template <class Digit>
class Rows {
 public:
  Rows(const field::ArrayFormula& formula, const ArrayPlace& place, void* const* table)
      : words_(formula.words), digits_(place.digits), stride_(place.is_array ? place.digits : 0) {
    if (place.entry == ArrayPlace::no_entry) {
      constant_ = formula.constant(place.value).data();
    } else {
      start_ = static_cast<Digit*>(table[place.entry]);
    }
  }

  // Not a residue alone.
  [[nodiscard]] bool is_whole() const { return digits_ == words_; }
  [[nodiscard]] Digit* at(std::size_t row) const { return start_ + row * stride_; }

  // Where it lies, or else copied to `room`.
  const Word* read(std::size_t row, Word* room) const {
    if (constant_ != nullptr) return constant_;
    if constexpr (std::is_same_v<Digit, Word>) {
      if (is_whole()) return at(row);
    }
    for (std::size_t i = 0; i < words_; ++i) room[i] = i < digits_ ? field::opaque(at(row)[i]) : 0;
    return room;
  }

  // make(out) gives the row's element.
  template <class Make>
  void write(std::size_t row, Make make) const {
    if constexpr (std::is_same_v<Digit, Word>) {
      make(at(row));
    } else {
      ElementWords room;
      make(room.data());
      for (std::size_t i = 0; i < words_; ++i)
        at(row)[i] = static_cast<Digit>(field::opaque(room[i]));
    }
  }

 private:
  std::size_t words_;
  std::size_t digits_;
  std::size_t stride_;
  Digit* start_ = nullptr;
  const Word* constant_ = nullptr;
};

// It is apart from the others so that only it has the stack for a batch.
template <class Digit>
[[gnu::noinline]] void invert_widened(const Arithmetic& field, const Rows<Digit>& out,
                                      const Rows<Digit>& a, std::size_t rows) {
  std::array<Word, batch_words> batch;
  const std::size_t words = field.shape.words();
  for (std::size_t done = 0, most = batch.size() / words; done < rows; done += most) {
    const std::size_t count = std::min(most, rows - done);
    if (a.is_whole()) {
      std::copy_n(a.at(done), count * words, batch.begin());
    } else {
      for (std::size_t i = 0; i < count; ++i) a.read(done + i, &batch[i * words]);
    }
    invert_batch(field, batch.data(), batch.data(), count);
    std::transform(batch.begin(), batch.begin() + count * words, out.at(done),
                   [](Word word) { return static_cast<Digit>(word); });
  }
}

template <class Digit>
void call_on_digits(const CompiledFormula& compiled, const ArrayStep& step, void* const* table,
                    std::size_t rows) {
  const Arithmetic& field = compiled.arithmetic;
  const field::ArrayFormula& formula = compiled.formula;
  const Rows<Digit> out(formula, step.writes[0], table);
  const Rows<Digit> a(formula, step.reads.front(), table);
  const Rows<Digit> b(formula, step.reads.back(), table);
  ElementWords first;
  ElementWords second;
  const auto for_each_row = [&](auto work) {
    for (std::size_t row = 0; row < rows; ++row)
      out.write(row, [&](Word* result) { work(result, a.read(row, first.data()), row); });
  };
  const auto by_kernel = [&](jit::BinaryFunction kernel) {
    for_each_row([&](Word* result, const Word* x, std::size_t row) {
      kernel(result, x, b.read(row, second.data()));
    });
  };

  if (step.kind == ArrayStep::Kind::invert) {
    if constexpr (std::is_same_v<Digit, Word>) {
      if (a.is_whole()) return invert_batch(field, out.at(0), a.at(0), rows);
    }
    return invert_widened(field, out, a, rows);
  }
  if (step.kind == ArrayStep::Kind::copy)
    return for_each_row([&](Word* result, const Word* x, std::size_t) {
      for (std::size_t i = 0; i < formula.words; ++i) result[i] = x[i];
    });
  if (step.kind == ArrayStep::Kind::total) {
    return out.write(0, [&](Word* sum) {
      std::copy_n(a.read(0, first.data()), formula.words, sum);
      for (std::size_t row = 1; row < rows; ++row) field.add(sum, sum, a.read(row, first.data()));
    });
  }
  const field::ArrayFormula::Node& node = formula.nodes[step.nodes[0]];
  if (node.kind == field::ArrayFormula::Kind::multiply) return by_kernel(field.multiply);
  if (node.kind == field::ArrayFormula::Kind::add) return by_kernel(field.add);
  for_each_row([&](Word* result, const Word* x, std::size_t row) {
    apply_node(field, formula, node, result, x, b.read(row, second.data()));
  });
}

template <class Digit>
void add_digits(const Arithmetic& field, Digit* sum, const Digit* term) {
  const std::size_t words = field.shape.words();
  if (field.is_binary()) {
    for (std::size_t i = 0; i < words; ++i) sum[i] ^= term[i];
    return;
  }
  const Word p = field.characteristic;
  for (std::size_t i = 0; i < words; ++i) {
    const Word negative = p - term[i];
    sum[i] = static_cast<Digit>(sum[i] - negative +
                                (p & field::PrimeField::mask_if_less(sum[i], negative)));
  }
}

}  // namespace

void call_on_rows(const CompiledFormula& compiled, const ArrayStep& step, void* const* table,
                  std::size_t rows) noexcept {
  with_digit(compiled.digit_bytes,
             [&]<class Digit>(Digit) { call_on_digits<Digit>(compiled, step, table, rows); });
}

void add_element(const CompiledFormula& compiled, void* sum, const void* term) noexcept {
  with_digit(compiled.digit_bytes, [&]<class Digit>(Digit) {
    add_digits(compiled.arithmetic, static_cast<Digit*>(sum), static_cast<const Digit*>(term));
  });
}

}  // namespace gfjit::runtime
