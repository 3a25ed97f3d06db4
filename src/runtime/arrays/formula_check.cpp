#include "runtime/arrays/formula_check.hpp"

#include <algorithm>
#include <cstring>
#include <random>
#include <set>
#include <stdexcept>
#include <vector>

#include "runtime/arrays/node_values.hpp"
#include "runtime/arrays/row_calls.hpp"

namespace gfjit::runtime {
namespace {

using field::ArrayFormula;

// The rows repeat with this period, which is odd so that no two groups are alike.
constexpr std::size_t distinct_rows = 5;

class FormulaCheck {
 public:
  FormulaCheck(const ArrayFormula& written, const CompiledFormula& compiled, std::size_t most_rows)
      : formula_(written),
        compiled_(compiled),
        field_(compiled.arithmetic),
        array_bytes_(std::max(most_rows, distinct_rows) * compiled.element_bytes),
        given_(written.inputs.size() * array_bytes_),
        expected_(written.outputs.size() * array_bytes_),
        values_(written.nodes.size() * written.words) {
    for (std::size_t row = 0; row < distinct_rows; ++row) evaluate(row);
    for (std::size_t i = 0; i < written.inputs.size(); ++i)
      repeat(&given_[i * array_bytes_], digits_of(written.inputs[i]));
    for (std::size_t i = 0; i < written.outputs.size(); ++i)
      repeat(&expected_[i * array_bytes_], written.words);
  }

  void run(const ArrayCall& call, std::size_t count) const {
    std::vector<std::byte> results(expected_.size(), std::byte{0x5a});
    std::vector<void*> outputs(formula_.outputs.size());
    std::vector<const void*> inputs(formula_.inputs.size());
    for (std::size_t i = 0; i < outputs.size(); ++i) outputs[i] = &results[i * array_bytes_];
    for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = &given_[i * array_bytes_];
    call(outputs.data(), inputs.data(), count);

    const std::size_t bytes = compiled_.element_bytes;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const bool is_array = formula_.outputs[i].is_array();
      const std::byte* expected = &expected_[i * array_bytes_];
      const auto is_right = [&]<class Digit>(Digit) {
        if (is_array) return std::memcmp(outputs[i], expected, count * bytes) == 0;
        std::array<Digit, field::max_element_words> sum{};
        for (std::size_t row = 0; row < count; ++row)
          add_element(field_, formula_.words, sum.data(),
                      reinterpret_cast<const Digit*>(expected + row * bytes));
        return std::memcmp(outputs[i], sum.data(), bytes) == 0;
      };
      if (!with_digit(compiled_.digit_bytes, is_right))
        throw std::logic_error("a formula failed its self-check");
    }
  }

 private:
  [[nodiscard]] std::size_t digits_of(const ArrayFormula::Operand& operand) const {
    return operand.is_base ? 1 : formula_.words;
  }
  std::uint64_t* value(ArrayFormula::Ref ref) { return &values_[ref * formula_.words]; }

  // The last two rows have zeros, and the greatest element, in every other input.
  void draw(const ArrayFormula::Operand& input, std::size_t row) {
    const bool is_edge = row + 2 >= distinct_rows && input.value % 2 == 0;
    std::uint64_t* const element = value(input.value);
    for (std::size_t i = 0; i < digits_of(input); ++i) {
      const std::uint64_t word =
          std::uint64_t{random_()} << 33 ^ std::uint64_t{random_()} << 16 ^ random_();
      element[i] = field_.is_binary() ? word : word % field_.characteristic;
      if (is_edge)
        element[i] = row % 2 == 0 ? 0 : field_.is_binary() ? UINT64_MAX : field_.characteristic - 1;
    }
    if (field_.is_binary()) field_.shape.clear_excess(element);
  }

  void store(std::byte* array, std::size_t row, const ArrayFormula::Operand& operand) {
    with_digit(compiled_.digit_bytes, [&]<class Digit>(Digit digit) {
      for (std::size_t i = 0, digits = digits_of(operand); i < digits; ++i) {
        digit = static_cast<Digit>(value(operand.value)[i]);
        std::memcpy(array + (row * digits + i) * sizeof digit, &digit, sizeof digit);
      }
    });
  }

  void evaluate(std::size_t row) {
    for (std::size_t i = 0; const ArrayFormula::Operand& input : formula_.inputs) {
      if (input.is_array() || row == 0) draw(input, row);
      store(&given_[i++ * array_bytes_], row, input);
    }
    for (ArrayFormula::Ref ref = 0; const ArrayFormula::Node& node : formula_.nodes) {
      if (node.kind == ArrayFormula::Kind::constant)
        std::ranges::copy(formula_.constant(ref), value(ref));
      if (!node.is_leaf())
        apply_node(field_, formula_, node, value(ref), value(node.a), value(node.b));
      ++ref;
    }
    for (std::size_t i = 0; const ArrayFormula::Operand& output : formula_.outputs)
      store(&expected_[i++ * array_bytes_], row, output);
  }

  void repeat(std::byte* array, std::size_t digits) const {
    for (std::size_t done = distinct_rows * digits * compiled_.digit_bytes; done < array_bytes_;
         done *= 2)
      std::memcpy(array + done, array, std::min(done, array_bytes_ - done));
  }

  const ArrayFormula& formula_;
  const CompiledFormula& compiled_;
  const Arithmetic& field_;
  std::size_t array_bytes_;
  std::vector<std::byte> given_;
  std::vector<std::byte> expected_;    // of a sum, each row's term
  std::vector<std::uint64_t> values_;  // of one row, by node
  std::minstd_rand random_{1};
};

}  // namespace

void check_formula(const ArrayFormula& written, const CompiledFormula& compiled,
                   const ArrayCall& call) {
  // Enough for a loop to repeat and for a batch to take the lanes, with part of a group after them.
  std::size_t count = compiled.group == 1 ? 35 : 3 * compiled.group - 1;
  // If the last row had the zeros, a sum could miss it unseen.
  if (count % distinct_rows == 0) count += compiled.group;
  const FormulaCheck check(written, compiled, count);
  check.run(call, count);
  // Each of these may go straight to one kernel.
  for (const std::size_t rows : std::set<std::size_t>{1, compiled.group / 2 + 1, compiled.group})
    check.run(call, rows);
}

}  // namespace gfjit::runtime
