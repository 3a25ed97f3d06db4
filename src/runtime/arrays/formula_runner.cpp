// Runs a formula's steps, a block of rows at a time. All that it needs is on the stack, and no
// branch or address depends on an element.
#include <alloca.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "runtime/arrays/compiled_formula.hpp"
#include "runtime/arrays/row_calls.hpp"

namespace gfjit::runtime {
namespace {

// One call. It has a table of its own, in which uniforms are copies. A sum's entry is where a step
// stores its share, and the sum so far lies right after that.
template <class Digit>
class FormulaRun {
 public:
  FormulaRun(const CompiledFormula& compiled, void** table)
      : compiled_(compiled),
        frame_(compiled.frame),
        words_(compiled.formula.words),
        outputs_(table),
        inputs_(table + frame_.outputs) {}

  [[gnu::always_inline]] void start(void* const* outputs, const void* const* inputs) {
    copy(outputs_, outputs, frame_.outputs);
    copy(inputs_, const_cast<void* const*>(inputs), frame_.inputs);
    auto* next = reinterpret_cast<Digit*>(outputs_ + frame_.entries);
    for (const ArrayPlace& uniform : frame_.uniforms) {
      copy(next, static_cast<const Digit*>(inputs[uniform.entry]), uniform.digits);
      inputs_[uniform.entry] = std::exchange(next, next + words_);
    }
    for (const std::uint32_t entry : frame_.sums) {
      outputs_[entry] = std::exchange(next, next + 2 * words_);
      for (std::size_t i = 0; i < words_; ++i)
        sum_at(entry)[i] = static_cast<Digit>(field::opaque(0));
    }
  }

  [[gnu::always_inline]] void finish(void* const* outputs) const {
    for (const std::uint32_t entry : frame_.sums)
      copy(static_cast<Digit*>(outputs[entry]), sum_at(entry), words_);
  }

  // It leaves the arrays' entries after those rows.
  [[gnu::noinline]] void run(const Schedule& schedule, std::size_t count, bool is_in_lanes) {
    const std::size_t block = std::min(count, schedule.block_rows);
    constexpr std::size_t alignment = jit::max_vector_bytes;
    auto* next = static_cast<std::byte*>(
        alloca(schedule.scratch_bytes + (block - 1) * schedule.row_bytes + alignment));
    next += -reinterpret_cast<std::uintptr_t>(next) % alignment;
    // The arrays come first, which keeps them aligned for vectors.
    for (const bool is_array : {true, false}) {
      for (std::size_t i = 0; i < schedule.temporaries.size(); ++i) {
        if (schedule.temporaries[i] == is_array)
          inputs_[frame_.inputs + i] =
              std::exchange(next, next + (is_array ? block : 1) * compiled_.element_bytes);
      }
    }
    for (const ArrayStep& step : schedule.once) call(step, 1);
    for (std::size_t rows = block; count > 0; count -= rows, rows = std::min(count, block)) {
      for (const ArrayStep& step : schedule.steps) {
        if (step.kind != ArrayStep::Kind::segment) {
          call(step, rows);
        } else {
          is_in_lanes ? run_groups(step, rows) : run_rows(step, rows);
        }
      }
      move(frame_.arrays, static_cast<std::ptrdiff_t>(rows));
    }
  }

  [[gnu::always_inline]] void run_groups(const ArrayStep& segment, std::size_t rows) {
    const std::size_t rest = rows & (compiled_.group - 1);
    if (rows > rest) {
      segment.kernel->as<jit::GroupsFunction>()(outputs_, inputs_,
                                                rows >> std::countr_zero(compiled_.group));
      add_shares(segment);
    }
    if (rest == 0) return;
    if (segment.partial != nullptr) {
      const jit::PartialGroup part = compiled_.partial_group(rows - rest, rest);
      segment.partial->as<jit::PartialFunction>()(outputs_, inputs_, &part);
    } else {
      run_padded(segment, rows - rest, rest);
    }
    add_shares(segment);
  }

 private:
  // Most are short, and a call of memcpy would take longest.
  template <class Item>
  static void copy(Item* to, const Item* from, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      Item item = from[i];
      asm("" : "+r"(item));
      to[i] = item;
    }
  }

  [[nodiscard]] Digit* sum_at(std::size_t entry) const {
    return static_cast<Digit*>(outputs_[entry]) + words_;
  }

  void add_shares(const ArrayStep& step) const {
    for (const std::uint32_t entry : step.sums)
      add_element(compiled_.arithmetic, words_, sum_at(entry),
                  static_cast<const Digit*>(outputs_[entry]));
  }

  void move(const std::vector<ArrayPlace>& arrays, std::ptrdiff_t rows) {
    for (const ArrayPlace& place : arrays)
      outputs_[place.entry] = static_cast<Digit*>(outputs_[place.entry]) + rows * place.digits;
  }

  void call(const ArrayStep& step, std::size_t rows) {
    call_on_rows<Digit>(outputs_, inputs_, rows, step, compiled_.formula, compiled_.arithmetic);
    add_shares(step);
  }

  void run_rows(const ArrayStep& segment, std::size_t rows) {
    for (std::size_t row = 0; row < rows; ++row, move(segment.arrays, 1)) {
      segment.kernel->as<jit::RowFunction>()(outputs_, inputs_);
      add_shares(segment);
    }
    move(segment.arrays, -static_cast<std::ptrdiff_t>(rows));
  }

  // On copies of the last rows.
  [[gnu::noinline]] void run_padded(const ArrayStep& segment, std::size_t skipped,
                                    std::size_t rows) {
    const std::size_t size = compiled_.group * words_;
    const std::size_t arrays = segment.arrays.size();
    auto** const originals =
        static_cast<Digit**>(alloca(arrays * (sizeof(Digit*) + size * sizeof(Digit))));
    auto* const copies = reinterpret_cast<Digit*>(originals + arrays);
    // Without a sum, nothing comes of the other rows.
    if (!segment.sums.empty()) std::fill_n(copies, segment.arrays_read * size, 0);
    for (std::size_t i = 0; i < arrays; ++i) {
      const ArrayPlace& place = segment.arrays[i];
      Digit* const own = copies + i * size;
      originals[i] = static_cast<Digit*>(std::exchange(outputs_[place.entry], own));
      if (i < segment.arrays_read)
        std::memcpy(own, originals[i] + skipped * place.digits, rows * place.digits * sizeof *own);
    }
    segment.kernel->as<jit::GroupsFunction>()(outputs_, inputs_, 1);
    for (std::size_t i = 0; i < arrays; ++i) {
      if (i >= segment.first_array_written)
        std::memcpy(originals[i] + skipped * words_, copies + i * size,
                    rows * compiled_.element_bytes);
      outputs_[segment.arrays[i].entry] = originals[i];
    }
  }

  const CompiledFormula& compiled_;
  const CompiledFormula::Frame& frame_;
  std::size_t words_;
  void** outputs_;  // the whole table
  void** inputs_;   // within it
};

}  // namespace

template <class Digit>
void CompiledFormula::run_steps(void* const* outputs, const void* const* inputs, std::size_t count,
                                const CompiledFormula& self) noexcept {
  if (count == 0) {
    for (const std::uint32_t entry : self.frame.sums)
      std::memset(outputs[entry], 0, self.element_bytes);
    return;
  }
  const std::size_t rest = count & (self.group - 1);
  std::size_t single_rows = self.pads_in_pairs_ ? count % 2 : 0;
  if (!self.can_pad_) single_rows = rest;
  if (count <= self.most_single_rows_) single_rows = count;
  if (single_rows == count && self.call_ != nullptr)
    return call_on_rows<Digit>(outputs, inputs, count, *self.call_, self.formula, self.arithmetic);

  FormulaRun<Digit> run(self, static_cast<void**>(alloca(self.frame.bytes)));
  run.start(outputs, inputs);
  if (single_rows == 0 && self.segment_ != nullptr && count <= self.most_in_one_call_) {
    run.run_groups(*self.segment_, count);
  } else {
    if (self.in_lanes && count > single_rows) run.run(*self.in_lanes, count - single_rows, true);
    if (single_rows > 0) run.run(self.by_rows, single_rows, false);
  }
  run.finish(outputs);
}

CompiledFormula::StepsFunction CompiledFormula::steps_function() const {
  return with_digit(digit_bytes, []<class Digit>(Digit) { return &run_steps<Digit>; });
}

}  // namespace gfjit::runtime
