// A formula over arrays, ready to run. It has a schedule for one row at a time, and where the field
// has lanes another for whole groups of rows.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "jit/lanes/sweep.hpp"
#include "runtime/arrays/schedule.hpp"
#include "runtime/calls/arithmetic.hpp"

namespace gfjit::runtime {

// On the stack, for the arrays of a group that is padded.
inline constexpr std::size_t most_padding_bytes = 48 << 10;

class CompiledFormula {
 public:
  // What a formula spends compile time on. Without either, the field's own kernels take each row,
  // and the end of an array is padded to a group.
  struct Extras {
    bool fuses_rows = false;
    bool masks_groups = false;
  };

  // What a call holds on the stack, unless one kernel can work on the caller's own tables.
  struct Frame {
    std::size_t outputs = 0;
    std::size_t inputs = 0;
    std::size_t entries = 0;           // of its table
    std::size_t bytes = 0;             // of that, the uniforms and the sums
    std::vector<ArrayPlace> uniforms;  // by their entry among the inputs
    std::vector<ArrayPlace> arrays;
    std::vector<std::uint32_t> sums;
  };

  // The formula is simplified. The field and the module outlive it. Throws std::invalid_argument at
  // a limit.
  CompiledFormula(field::ArrayFormula simple, const Arithmetic& field, const jit::Backend& backend,
                  jit::Module& code, int bytes_of_digit, Extras extras);
  // Once the module is sealed, and before the first call.
  void bind();

  // Under the rules of gfjit_array_fn.
  void operator()(void* const* outputs, const void* const* inputs,
                  std::size_t count) const noexcept {
    if (count - 1 < most_in_one_call_ && (count & (group - 1)) == 0)
      return whole_(outputs, inputs, count >> group_bits_);
    if (row_ != nullptr && count == 1) return row_(outputs, inputs);
    if (partial_ != nullptr && count < group && count > most_single_rows_) {
      const jit::PartialGroup part = partial_group(0, count);
      return partial_(outputs, inputs, &part);
    }
    steps_(outputs, inputs, count, *this);
  }

  // The offset and the masks for `rows` rows that come after `skipped` others.
  [[nodiscard]] jit::PartialGroup partial_group(std::size_t skipped,
                                                std::size_t rows) const noexcept {
    const std::size_t bytes = rows * element_bytes;
    const auto below = [](std::size_t count) {
      return ((std::uint64_t{1} << count % 64) - 1) | (0 - count / 64);
    };
    const std::size_t first = std::min(bytes, vector_bytes_);
    return {skipped * element_bytes, {below(first), below(bytes - first)}};
  }

  field::ArrayFormula formula;
  const Arithmetic& arithmetic;
  std::size_t digit_bytes;
  std::size_t element_bytes;
  Schedule by_rows;
  std::optional<Schedule> in_lanes;
  std::size_t group = 1;  // a power of two
  Frame frame;
  std::vector<std::string> notes;  // the reason for each fallback

 private:
  using StepsFunction = void (*)(void* const*, const void* const*, std::size_t,
                                 const CompiledFormula&) noexcept;

  void fuse_rows(const jit::Backend& backend, jit::Module& code);
  void add_lanes(const jit::Backend& backend, jit::Module& code, bool masks_groups);
  void add_segments(const jit::Backend& backend, jit::Module& code, bool masks_groups,
                    std::size_t most_nodes);
  void lay_out_frame();
  // These two are in formula_runner.cpp.
  template <class Digit>
  static void run_steps(void* const* outputs, const void* const* inputs, std::size_t count,
                        const CompiledFormula& self) noexcept;
  [[nodiscard]] StepsFunction steps_function() const;

  StepsFunction steps_ = steps_function();
  // Each is set if it is the whole formula.
  jit::GroupsFunction whole_ = nullptr;
  jit::PartialFunction partial_ = nullptr;
  jit::RowFunction row_ = nullptr;
  const ArrayStep* segment_ = nullptr;
  const ArrayStep* call_ = nullptr;

  std::size_t most_in_one_call_ = 0;  // of the segment
  int group_bits_ = 0;
  std::size_t vector_bytes_ = 0;
  std::size_t most_single_rows_ = SIZE_MAX;  // a longer array takes the lanes
  bool can_pad_ = true;
  // A sum is not 0 on a row of zeros, so the rows that pad a group must cancel in pairs.
  bool pads_in_pairs_ = false;
};

}  // namespace gfjit::runtime
