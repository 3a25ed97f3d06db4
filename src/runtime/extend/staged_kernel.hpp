// Compiles a staged formula, and runs it on records: each stage as fused code, and between them the
// field's inversion or quadratic root, shared by all the records.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/backend.hpp"
#include "runtime/extend/records.hpp"

namespace gfjit::runtime {

class StagedKernel {
 public:
  // The formula was written for the backend's abilities. A record may have more slots than it
  // needs.
  StagedKernel(const field::StagedFormula& formula, const Backend& backend, std::size_t slots = 0);
  // Once the backend's code is sealed.
  void link();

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
    std::optional<jit::Kernel> kernel = {};
    std::size_t sweep_offset = 0;
    jit::AnyFunction function = nullptr;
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
  std::shared_ptr<const jit::CodeBundle> code_;
  RecordLayout layout_;
  std::vector<Step> steps_;
  const std::byte* root_table_;
  std::optional<std::size_t> roots_offset_;
  jit::AnyFunction roots_ = nullptr;
  std::size_t root_scratch_words_ = 0;
};

}  // namespace gfjit::runtime
