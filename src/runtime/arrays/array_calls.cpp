#include "runtime/arrays/array_calls.hpp"

#include <string_view>
#include <utility>

#include "field/arrays/formula_parser.hpp"
#include "runtime/arrays/formula_check.hpp"
#include "runtime/arrays/simplifier.hpp"

namespace gfjit::runtime {

void ArrayCalls::compile(const Arithmetic& field, const jit::Backend& backend, jit::Module& code) {
  constexpr std::array<std::string_view, calls> texts{
      "in a; out y; y = 1/a",
      "in a, b; out y; y = a*b",
      "in a; uniform c; out y; y = a*c",
      "in a; uniform c; in b; out y; y = a*c + b",
      "in a, b; sum s; s = a*b",
      "in a; uniform base c; out y; y = a*c",
      "in a; uniform base c; in b; out y; y = a*c + b"};
  for (std::size_t call = 0; call < (field.is_binary() ? by_residue : calls); ++call) {
    const field::ArrayFormula formula =
        simplified(field::parse_formula(texts[call], field.shape, field.characteristic), field);
    // Only the narrowest integers that hold an element get masks, which keeps init short.
    bool is_narrowest = true;
    for (std::size_t width = 0; width < compiled_.size(); ++width) {
      const std::size_t bytes = std::size_t{1} << width;
      if (!field.allows_digits(bytes) || (call >= by_residue && bytes == jit::word_bytes)) continue;
      compiled_[width][call] = std::make_unique<CompiledFormula>(
          formula, field, backend, code, 1 << width,
          CompiledFormula::Extras{.masks_groups = std::exchange(is_narrowest, false)});
    }
  }
}

// One with no lanes only calls kernels that have been checked.
void ArrayCalls::bind_and_check() {
  for (const auto& of_width : compiled_) {
    for (const std::unique_ptr<CompiledFormula>& call : of_width) {
      if (!call) continue;
      call->bind();
      const bool takes_lanes =
          call->by_rows.has(ArrayStep::Kind::invert) &&
          call->digit_bytes >= sizeof(std::uint32_t) &&
          call->arithmetic.batch_sweeps[call->digit_bytes / jit::word_bytes].group > 0;
      if (call->in_lanes || takes_lanes) check_formula(call->formula, *call, std::cref(*call));
    }
  }
}

const jit::Kernel* ArrayCalls::listed_kernel() const {
  const std::optional<Schedule>& in_lanes = compiled_.back()[products]->in_lanes;
  return in_lanes ? in_lanes->steps[0].kernel : nullptr;
}

}  // namespace gfjit::runtime
