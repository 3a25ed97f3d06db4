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

using field::ArrayFormula;

// Most are a few words, for which a call of memcpy would take longest.
void copy_element(void* to, const void* from, std::size_t bytes, std::size_t digit_bytes) {
  const auto by = [&]<class Digit>(Digit) {
    for (std::size_t i = 0; i < bytes / sizeof(Digit); ++i)
      static_cast<Digit*>(to)[i] =
          static_cast<Digit>(field::opaque(static_cast<const Digit*>(from)[i]));
  };
  with_digit(digit_bytes, by);
}

class FormulaRun {
 public:
  // `held` has room for each uniform and twice for each sum.
  FormulaRun(const CompiledFormula& compiled, void** table, std::byte* held)
      : compiled_(compiled),
        formula_(compiled.formula),
        table_(table),
        inputs_(table + formula_.outputs.size()),
        held_(held) {}

  // A sum's entry is where a kernel stores its share. The sum so far lies right after that.
  void start(void* const* outputs, const void* const* inputs) {
    std::byte* next = held_;
    for (std::size_t i = 0; const ArrayFormula::Operand& output : formula_.outputs) {
      table_[i] =
          output.is_array() ? outputs[i] : std::exchange(next, next + 2 * compiled_.element_bytes);
      if (!output.is_array()) std::memset(sum_at(i), 0, compiled_.element_bytes);
      ++i;
    }
    for (std::size_t i = 0; const ArrayFormula::Operand& input : formula_.inputs) {
      inputs_[i] = input.is_array() ? const_cast<void*>(inputs[i])
                                    : std::exchange(next, next + compiled_.element_bytes);
      if (!input.is_array())
        copy_element(inputs_[i], inputs[i], bytes_of(input), compiled_.digit_bytes);
      ++i;
    }
  }

  void finish(void* const* outputs) const {
    for (std::size_t i = 0; i < formula_.outputs.size(); ++i) {
      if (!formula_.outputs[i].is_array())
        copy_element(outputs[i], sum_at(i), compiled_.element_bytes, compiled_.digit_bytes);
    }
  }

  // It leaves the arrays' entries after those rows if `goes_on`.
  [[gnu::noinline]] void run(const Schedule& schedule, std::size_t count, bool is_in_lanes,
                             bool goes_on) {
    const std::size_t block = std::min(count, schedule.block_rows);
    constexpr std::size_t alignment = jit::max_vector_bytes;
    auto* next = static_cast<std::byte*>(
        alloca(schedule.scratch_bytes + (block - 1) * schedule.row_bytes + alignment));
    next += -reinterpret_cast<std::uintptr_t>(next) % alignment;
    void** entries = inputs_ + formula_.inputs.size();
    // The arrays come first, which keeps them aligned for vectors.
    for (const bool is_array : {true, false}) {
      for (std::size_t i = 0; i < schedule.temporaries.size(); ++i) {
        if (schedule.temporaries[i] == is_array)
          entries[i] = std::exchange(next, next + (is_array ? block : 1) * compiled_.element_bytes);
      }
    }
    run_blocks(schedule, count, is_in_lanes, goes_on);
  }

 private:
  [[nodiscard]] std::size_t bytes_of(const ArrayFormula::Operand& operand) const {
    return operand.is_base ? compiled_.digit_bytes : compiled_.element_bytes;
  }
  [[nodiscard]] std::byte* sum_at(std::size_t entry) const {
    return static_cast<std::byte*>(table_[entry]) + compiled_.element_bytes;
  }
  static void move(void*& address, std::ptrdiff_t bytes) {
    address = static_cast<std::byte*>(address) + bytes;
  }

  void run_blocks(const Schedule& schedule, std::size_t count, bool is_in_lanes, bool goes_on) {
    for (const ArrayStep& step : schedule.once) call_on_rows(compiled_, step, table_, 1);
    while (count > 0) {
      const std::size_t rows = std::min(count, schedule.block_rows);
      for (const ArrayStep& step : schedule.steps) {
        if (step.kind == ArrayStep::Kind::segment) {
          is_in_lanes ? run_groups(step, rows) : run_rows(step, rows);
        } else {
          call_on_rows(compiled_, step, table_, rows);
          if (step.kind == ArrayStep::Kind::total) add_shares(step);
        }
      }
      count -= rows;
      if (count > 0 || goes_on) skip_rows(rows);
    }
  }

  void skip_rows(std::size_t rows) {
    void** entry = table_;
    for (const auto* operands : {&formula_.outputs, &formula_.inputs}) {
      for (const ArrayFormula::Operand& operand : *operands)
        move(*entry++,
             static_cast<std::ptrdiff_t>(operand.is_array() ? rows * bytes_of(operand) : 0));
    }
  }

  void add_shares(const ArrayStep& step) {
    for (const ArrayPlace& place : step.writes) {
      if (!place.is_array) add_element(compiled_, sum_at(place.entry), table_[place.entry]);
    }
  }

  void move_arrays(const ArrayStep& segment, std::ptrdiff_t rows) {
    const auto digits = rows * static_cast<std::ptrdiff_t>(compiled_.digit_bytes);
    for (const ArrayPlace& place : segment.arrays) move(table_[place.entry], digits * place.digits);
  }

  void run_rows(const ArrayStep& segment, std::size_t rows) {
    for (std::size_t row = 0; row < rows; ++row, move_arrays(segment, 1)) {
      segment.kernel->as<jit::RowFunction>()(table_, inputs_);
      add_shares(segment);
    }
    move_arrays(segment, -static_cast<std::ptrdiff_t>(rows));
  }

  void run_groups(const ArrayStep& segment, std::size_t rows) {
    const std::size_t rest = rows & (compiled_.group - 1);
    if (rows > rest) {
      segment.kernel->as<jit::GroupsFunction>()(table_, inputs_,
                                                rows >> std::countr_zero(compiled_.group));
      add_shares(segment);
    }
    if (rest == 0) return;
    if (segment.partial != nullptr) {
      const jit::PartialGroup part = compiled_.partial_group(rows - rest, rest);
      segment.partial->as<jit::PartialFunction>()(table_, inputs_, &part);
    } else {
      run_padded(segment, rows - rest, rest);
    }
    add_shares(segment);
  }

  // On copies of the last rows, with zeros after them.
  [[gnu::noinline]] void run_padded(const ArrayStep& segment, std::size_t skipped,
                                    std::size_t rows) {
    const std::size_t group_bytes = compiled_.group * compiled_.element_bytes;
    const std::size_t offset = skipped * compiled_.element_bytes;
    const std::size_t bytes = rows * compiled_.element_bytes;
    const std::size_t arrays = segment.arrays.size();
    auto* const copies = static_cast<std::byte*>(alloca(arrays * (group_bytes + sizeof(void*))));
    auto* const originals = reinterpret_cast<std::byte**>(copies + arrays * group_bytes);
    std::memset(copies, 0, arrays * group_bytes);
    for (std::size_t i = 0; i < arrays; ++i) {
      void*& entry = table_[segment.arrays[i].entry];
      originals[i] = static_cast<std::byte*>(std::exchange(entry, copies + i * group_bytes));
    }
    for (std::size_t i = 0; i < segment.arrays_read; ++i)
      std::memcpy(copies + i * group_bytes, originals[i] + offset, bytes);
    segment.kernel->as<jit::GroupsFunction>()(table_, inputs_, 1);
    for (std::size_t i = segment.first_array_written; i < arrays; ++i)
      std::memcpy(originals[i] + offset, copies + i * group_bytes, bytes);
    for (std::size_t i = 0; i < arrays; ++i) table_[segment.arrays[i].entry] = originals[i];
  }

  const CompiledFormula& compiled_;
  const ArrayFormula& formula_;
  void** table_;
  void** inputs_;  // within it
  std::byte* held_;
};

}  // namespace

void CompiledFormula::run_steps(void* const* outputs, const void* const* inputs,
                                std::size_t count) const noexcept {
  if (count == 0) {
    for (std::size_t i = 0; i < formula.outputs.size(); ++i) {
      if (!formula.outputs[i].is_array()) std::memset(outputs[i], 0, element_bytes);
    }
    return;
  }
  std::size_t single_rows = count;
  if (in_lanes) {
    single_rows = count & (group - 1);
    // Rows that go apart take an inversion of their own.
    const bool pads = single_rows > most_single_rows ||
                      (inverts_in_batches && count > group && most_single_rows < group - 1);
    if (pads) single_rows = pads_in_pairs ? count % 2 : 0;
  }
  auto** const table = static_cast<void**>(alloca(frame_bytes_));
  FormulaRun run(*this, table, reinterpret_cast<std::byte*>(table + entries_));
  run.start(outputs, inputs);
  if (in_lanes && count > single_rows)
    run.run(*in_lanes, count - single_rows, true, single_rows > 0);
  if (single_rows > 0) run.run(by_rows, single_rows, false, false);
  run.finish(outputs);
}

}  // namespace gfjit::runtime
