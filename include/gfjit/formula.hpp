// A C++17 owner of a formula, whose rules in formula.h hold here too.
//
//   const gfjit::Formula fold(field, "in a, b; uniform r; out y; y = a + r*(b - a)");
//   fold({y}, {a, b, r});
#ifndef GFJIT_FORMULA_HPP
#define GFJIT_FORMULA_HPP

#include <gfjit/formula.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <gfjit/element.hpp>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace gfjit {

namespace detail {

template <>
struct Owned<gfjit_formula> {
  void operator()(gfjit_formula* formula) const noexcept { gfjit_formula_free(formula); }
};

// What a call was given for one operand.
struct Argument {
  template <class Digit>
  static Argument of(Span<Digit> span) {
    return {span.field().get(), span.data(), span.size(), span.field().words(), sizeof(Digit)};
  }
  static Argument of(const Element& element) {
    return {element.field().get(), element.data(), 1, element.field().words(), 8, true};
  }

  [[nodiscard]] std::size_t bytes() const { return count * digits * digit_bytes; }
  [[nodiscard]] bool is(const Argument& other) const {
    return data == other.data && bytes() == other.bytes();
  }
  [[nodiscard]] bool overlaps(const Argument& other) const {
    const auto start = reinterpret_cast<std::uintptr_t>(data);
    const auto other_start = reinterpret_cast<std::uintptr_t>(other.data);
    return start < other_start + other.bytes() && other_start < start + bytes();
  }

  const gfjit_field* field;  // null for residues
  const void* data;
  std::size_t count;
  std::size_t digits;  // of one element
  std::size_t digit_bytes;
  bool is_element = false;  // the kernel then gets a copy in its own width
};

inline void require_shape(Span<const std::uint64_t> matrix, std::size_t rows, std::size_t columns) {
  require(matrix.size() == rows * columns, "a matrix needs as many entries as rows times columns");
}

}  // namespace detail

// Move-only. Its field must outlive it. It throws Error.
class Formula {
 public:
  // These two refer to an operand of a call. An Element serves as a span of one, in any width.
  class Input {
   public:
    template <class Digit>
    Input(Span<Digit> span) : argument_(detail::Argument::of(span)) {}
    Input(const Element& element) : argument_(detail::Argument::of(element)) {}

    // For a `base` operand, which also takes an Element that lies in GF(p).
    template <class Digit, class = std::enable_if_t<std::is_unsigned_v<Digit>>>
    static Input residues(const Digit* data, std::size_t count) {
      detail::require(data != nullptr || count == 0, "the array is null");
      return Input(detail::Argument{nullptr, data, count, 1, sizeof(Digit)});
    }

   private:
    friend class Formula;
    explicit Input(const detail::Argument& argument) : argument_(argument) {}

    detail::Argument argument_;
  };

  class Output {
   public:
    template <class Digit, class = std::enable_if_t<!std::is_const_v<Digit>>>
    Output(Span<Digit> span) : argument_(detail::Argument::of(span)), digits_(span.data()) {}
    Output(Element& element) : argument_(detail::Argument::of(element)), element_(&element) {}

   private:
    friend class Formula;

    detail::Argument argument_;
    void* digits_ = nullptr;
    Element* element_ = nullptr;
  };

  // As gfjit_formula_init.
  Formula(FieldView field, const std::string& text, std::uint32_t bits = 64)
      : Formula(field, bits,
                detail::own(
                    gfjit_formula_init, field.get(),
                    detail::whole(text, GFJIT_ERROR_SYNTAX, "the formula holds a null character"),
                    bits)) {}

  // As gfjit_formula_init_matrix. The entries go row by row, and are not needed afterwards.
  static Formula matrix(Span<const std::uint64_t> entries, std::size_t rows, std::size_t columns,
                        std::uint32_t bits = 64) {
    detail::require_shape(entries, rows, columns);
    const FieldView field = entries.field();
    Formula made(
        field, bits,
        detail::own(gfjit_formula_init_matrix, field.get(), entries.data(), rows, columns, bits));
    made.readers_.assign(columns, no_row);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const std::uint64_t* entry = entries.data() + i * field.words();
      if (std::all_of(entry, entry + field.words(), [](std::uint64_t word) { return word == 0; }))
        continue;
      std::size_t& reader = made.readers_[i % columns];
      reader = reader == no_row ? i / columns : several_rows;
    }
    return made;
  }

  // Runs the kernel on as many rows as each array has, or on one row if there is no array. It first
  // checks the operands' number, fields, widths, lengths and overlaps, but not that a span's
  // elements are reduced. Unlike the kernel, it uses the heap.
  void operator()(const std::vector<Output>& outputs, const std::vector<Input>& inputs) const {
    detail::require(get() != nullptr, "the formula is null");
    require_number("output", gfjit_formula_output_count(get()), outputs.size());
    require_number("input", gfjit_formula_input_count(get()), inputs.size());
    Rows rows;
    for (std::size_t i = 0; i < outputs.size(); ++i) check(output(i), outputs[i].argument_, rows);
    for (std::size_t i = 0; i < inputs.size(); ++i) check(input(i), inputs[i].argument_, rows);
    check_overlaps(outputs, inputs);
    if (bits_ == 8) return run<std::uint8_t>(outputs, inputs, rows.count);
    if (bits_ == 16) return run<std::uint16_t>(outputs, inputs, rows.count);
    if (bits_ == 32) return run<std::uint32_t>(outputs, inputs, rows.count);
    run<std::uint64_t>(outputs, inputs, rows.count);
  }

  // The pointer and the operands' names die with the formula, so a temporary gives none.
  [[nodiscard]] gfjit_array_fn fn() const& noexcept { return gfjit_formula_fn(get()); }
  [[nodiscard]] std::vector<gfjit_operand> inputs() const& { return all(gfjit_formula_input); }
  [[nodiscard]] std::vector<gfjit_operand> outputs() const& { return all(gfjit_formula_output); }
  void fn() const&& = delete;
  void inputs() const&& = delete;
  void outputs() const&& = delete;

  [[nodiscard]] bool is_constant_time() const noexcept {
    return gfjit_formula_is_constant_time(get());
  }
  [[nodiscard]] std::string dump(gfjit_format format = GFJIT_FORMAT_TEXT) const {
    return detail::own(gfjit_formula_dump, get(), format).get();
  }

  [[nodiscard]] const gfjit_formula* get() const noexcept { return formula_.get(); }

 private:
  static constexpr std::size_t no_row = SIZE_MAX;
  static constexpr std::size_t several_rows = SIZE_MAX - 1;

  struct Rows {
    const gfjit_operand* first_array = nullptr;
    std::size_t count = 1;
  };

  Formula(FieldView field, std::uint32_t bits, detail::Owner<gfjit_formula>&& formula)
      : field_(field), bits_(bits), formula_(std::move(formula)) {}

  [[nodiscard]] const gfjit_operand& input(std::size_t index) const {
    return *gfjit_formula_input(get(), index);
  }
  [[nodiscard]] const gfjit_operand& output(std::size_t index) const {
    return *gfjit_formula_output(get(), index);
  }
  [[nodiscard]] std::vector<gfjit_operand> all(decltype(gfjit_formula_input)* at) const {
    std::vector<gfjit_operand> operands;
    while (const gfjit_operand* operand = at(get(), operands.size())) operands.push_back(*operand);
    return operands;
  }

  static bool is_array(const gfjit_operand& operand) {
    return operand.kind == GFJIT_OPERAND_IN || operand.kind == GFJIT_OPERAND_OUT;
  }
  static std::string name_of(const gfjit_operand& operand) {
    return std::string("'") + operand.name + "'";
  }
  [[noreturn]] static void refuse(const gfjit_operand& operand, const std::string& fault) {
    throw Error(GFJIT_ERROR_ARGUMENT, (name_of(operand) + " " + fault).c_str());
  }
  static void require_number(const char* noun, std::size_t wanted, std::size_t given) {
    if (given == wanted) return;
    const std::string fault = "the formula has " + std::to_string(wanted) + " " + noun +
                              (wanted == 1 ? "" : "s") + ", but the call has " +
                              std::to_string(given);
    throw Error(GFJIT_ERROR_ARGUMENT, fault.c_str());
  }

  // It reads every word, whatever it finds.
  static bool is_residue(const detail::Argument& element) {
    const auto* words = static_cast<const std::uint64_t*>(element.data);
    std::uint64_t any = 0;
    for (std::size_t i = 1; i < element.digits; ++i) any |= words[i];
    return any == 0;
  }

  void check(const gfjit_operand& operand, const detail::Argument& given, Rows& rows) const {
    if (given.field == nullptr) {
      if (operand.is_base == 0) refuse(operand, "takes elements, not residues");
    } else if (given.field != field_.get() && !gfjit_same_field(given.field, field_.get())) {
      refuse(operand, "is of another field than the formula");
    } else if (operand.is_base != 0 &&
               !(given.is_element ? is_residue(given) : given.digits == 1)) {
      refuse(operand, "takes residues in GF(p)");
    }
    if (!given.is_element && 8 * given.digit_bytes != bits_) {
      refuse(operand, "has integers of " + std::to_string(8 * given.digit_bytes) +
                          " bits, but the formula is for " + std::to_string(bits_));
    }

    if (!is_array(operand)) {
      if (given.count != 1)
        refuse(operand, "is one element, but has the length " + std::to_string(given.count));
    } else if (rows.first_array == nullptr) {
      rows = {&operand, given.count};
    } else if (given.count != rows.count) {
      refuse(operand, "has the length " + std::to_string(given.count) + ", but " +
                          name_of(*rows.first_array) + " has " + std::to_string(rows.count));
    }
  }

  void check_overlaps(const std::vector<Output>& outputs, const std::vector<Input>& inputs) const {
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      if (!is_array(output(i))) continue;
      const detail::Argument& written = outputs[i].argument_;
      for (std::size_t j = 0; j < i; ++j) {
        if (written.overlaps(outputs[j].argument_) && is_array(output(j)))
          refuse(output(i), "overlaps " + name_of(output(j)));
      }
      for (std::size_t j = 0; j < inputs.size(); ++j) {
        const detail::Argument& read = inputs[j].argument_;
        if (!written.overlaps(read) || read.is_element || !is_array(input(j))) continue;
        if (!written.is(read)) refuse(output(i), "overlaps " + name_of(input(j)) + " in part");
        if (!readers_.empty() && readers_[j] != i && readers_[j] != no_row)
          refuse(output(i), "is " + name_of(input(j)) + ", which another row of the matrix uses");
      }
    }
  }

  template <class Digit>
  void run(const std::vector<Output>& outputs, const std::vector<Input>& inputs,
           std::size_t count) const {
    const std::size_t words = field_.words();
    std::vector<Digit> copies((outputs.size() + inputs.size()) * words);
    std::vector<void*> to(outputs.size());
    std::vector<const void*> from(inputs.size());
    for (std::size_t i = 0; i < to.size(); ++i)
      to[i] = outputs[i].element_ != nullptr ? &copies[i * words] : outputs[i].digits_;
    for (std::size_t i = 0; i < from.size(); ++i) {
      from[i] = inputs[i].argument_.data;
      if (!inputs[i].argument_.is_element) continue;
      const auto* element = static_cast<const std::uint64_t*>(from[i]);
      Digit* copy = &copies[(to.size() + i) * words];
      std::transform(element, element + words, copy,
                     [](std::uint64_t word) { return static_cast<Digit>(word); });
      from[i] = copy;
    }
    fn()(to.data(), from.data(), count);
    for (std::size_t i = 0; i < to.size(); ++i) {
      if (Element* element = outputs[i].element_)
        *element = Span<const Digit>(element->field(), &copies[i * words], 1).get(0);
    }
  }

  FieldView field_;
  std::uint32_t bits_;
  detail::Owner<gfjit_formula> formula_;
  std::vector<std::size_t> readers_;  // of a matrix: the row that uses each input
};

// As gfjit_matrix_invert, for n by n entries. `inverse` is `entries` or is apart from it. Throws
// Error.
inline void invert_matrix(Span<std::uint64_t> inverse, Span<const std::uint64_t> entries,
                          std::size_t n) {
  inverse.field().require_same(entries.field());
  detail::require_shape(entries, n, n);
  detail::require_shape(inverse, n, n);
  const auto written = detail::Argument::of(inverse);
  const auto read = detail::Argument::of(entries);
  detail::require(written.is(read) || !written.overlaps(read),
                  "an input overlaps the output in part");
  detail::check(gfjit_matrix_invert(entries.field().get(), inverse.data(), entries.data(), n));
}

}  // namespace gfjit

#endif
