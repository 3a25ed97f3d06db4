// Compiles a staged formula, and runs it on records: each stage as one kernel, and between them the
// field's inversion or quadratic root, shared by all the records. A record holds the values of one
// run of the formula, each in a slot of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "field/formula/stage_writer.hpp"
#include "runtime/calls/arithmetic.hpp"
#include "runtime/extend/records.hpp"

namespace gfjit::runtime {

// What the stages are compiled with. The arithmetic and the table outlive them.
struct StageTools {
  // The table solves z^2 + z = c in lanes. These bytes are 0 where a field has no lanes.
  static std::size_t root_table_bytes(const field::BinaryField& field, const jit::Target& target);
  static void write_root_table(std::span<std::byte> table, const field::BinaryField& field,
                               const jit::Target& target);

  [[nodiscard]] bool has_lanes() const { return backend.sweep_variant.has_value(); }
  [[nodiscard]] field::StageAbilities abilities() const {
    return {has_lanes(), has_lanes() && !root_table.empty()};
  }

  const Arithmetic& arithmetic;
  jit::BinaryBackend backend;
  std::span<const std::byte> root_table = {};
};

class StagedKernel {
 public:
  // The formula was written for what the tools can do in lanes. The module outlives it, and is
  // sealed before the first call. A record may have more slots than the formula needs.
  StagedKernel(const field::StagedFormula& formula, const StageTools& tools, jit::Module& code,
               std::size_t slots = 0);

  [[nodiscard]] const RecordLayout& layout() const { return layout_; }
  // Arrays of records are a multiple of this long, and aligned for vectors.
  [[nodiscard]] std::size_t block() const;
  // For so many records. One alone, without lanes, needs none.
  [[nodiscard]] std::size_t scratch_words(std::size_t count) const;

  // On at least one record. It works on those that fill the last group too, and may overwrite the
  // formula's temporary slots to the end of the block.
  void run(std::uint64_t* records, std::size_t count = 1,
           std::uint64_t* scratch = nullptr) const noexcept {
    (void)run_steps(records, count, scratch, false);
  }
  // With lanes. False if a divisor is 0: it then stops, and has kept all that later stages read.
  [[nodiscard]] bool run_unless_dividing_by_zero(std::uint64_t* records, std::size_t count,
                                                 std::uint64_t* scratch) const noexcept {
    return run_steps(records, count, scratch, true);
  }

 private:
  struct Step {
    const jit::Kernel* kernel = nullptr;
    bool runs_backward = false;
    std::size_t first_result = 0;
    field::Barrier barrier = field::Barrier::none;
    std::vector<std::uint64_t> numerator = {};  // none for 1
  };

  bool run_steps(std::uint64_t* records, std::size_t count, std::uint64_t* scratch,
                 bool checks_divisors) const noexcept;
  void invert_streams(const Step& step, std::uint64_t* streams) const;
  void invert(std::uint64_t* records, std::size_t slot, std::size_t count,
              std::uint64_t* scratch) const;
  void solve(std::uint64_t* records, std::size_t slot, std::size_t count) const;

  const Arithmetic* arithmetic_;
  RecordLayout layout_;
  std::vector<Step> steps_;
  const std::byte* root_table_;
  const jit::Kernel* roots_ = nullptr;
  std::size_t root_scratch_words_ = 0;
};

}  // namespace gfjit::runtime
