// Montgomery's trick: many inverses for one inversion, and three products each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "runtime/calls/arithmetic.hpp"

namespace gfjit::runtime {

// It bounds a batch, which then stays in the nearest caches however long the array is.
inline constexpr std::size_t batch_scratch_words = 4096;

// A field's sweeps, for each width of digit that it has lanes for.
class BatchKernels {
 public:
  BatchKernels(const Arithmetic& field, const jit::Backend& backend, jit::Module& code);
  // Once the module is sealed.
  void bind(Arithmetic& field) const;
  // Their sizes, and the first of their kernels. There are lanes for such digits.
  [[nodiscard]] std::pair<BatchSweeps, const jit::Kernel&> of_digits(int bytes) const {
    const auto index = static_cast<std::size_t>(bytes / jit::word_bytes);
    return {sweeps_[index], *kernels_[index].front()};
  }

 private:
  decltype(Arithmetic::batch_sweeps) sweeps_;
  std::array<std::vector<const jit::Kernel*>, 2> kernels_;
};

// `out` is `a` or is disjoint from it. It takes 48 KiB of stack beside the kernels' own.
void invert_batch(const Arithmetic& field, std::uint64_t* out, const std::uint64_t* a,
                  std::size_t count) noexcept;
void invert_batch(const Arithmetic& field, std::uint32_t* out, const std::uint32_t* a,
                  std::size_t count) noexcept;

}  // namespace gfjit::runtime
