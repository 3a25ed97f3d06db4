// A curve's compiled formulas, and the operations on single points. None of those uses the heap. In
// constant time, no branch or address depends on a point.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "curve/multiset/scheme.hpp"
#include "curve/parameters.hpp"
#include "runtime/extend/lane_hash.hpp"
#include "runtime/extend/staged_kernel.hpp"

namespace gfjit::curve {

using Word = std::uint64_t;

// Room for any projective point, as formulas.hpp describes it. All zeros are the identity.
using PointWords = std::array<Word, 3 * field::max_element_words>;

// Two points, or a point and what the map needs.
inline constexpr std::size_t most_record_elements = 10;
using Record = std::array<Word, most_record_elements * field::max_element_words>;

class Curve {
 public:
  // Compiles the formulas, and checks them.
  Curve(Parameters given, const runtime::StageTools& tools, bool constant_time,
        jit::Module module = {});
  Curve(const Curve&) = delete;
  Curve& operator=(const Curve&) = delete;

  [[nodiscard]] std::size_t point_words() const { return 3 * words; }

  [[nodiscard]] std::size_t sum_words() const { return most_record_elements * words; }

  // The image of a reduced w, with Z = 1.
  void map(Word* point, const Word* w) const noexcept;
  // sum += point, which may be the sum itself.
  void add(Word* sum, const Word* point) const noexcept;
  // sum += the image of w. It works in place, so `sum` has room for sum_words().
  void add_image(Word* sum, const Word* w) const noexcept;
  void negate(Word* point) const noexcept;
  // The time depends on the factor.
  void multiply(Word* point, std::uint64_t factor) const noexcept;

  // An affine point is x and then y.
  void from_affine(Word* point, const Word* affine) const noexcept;
  // For a point with Z = 1.
  void y_of(Word* y, const Word* point) const noexcept;

  const Parameters parameters;
  const runtime::Arithmetic& arithmetic;
  const std::size_t words;  // of an element

  const std::vector<Word> a;
  const std::vector<Word> root_of_b;
  jit::Module code;

  // For messages of one piece, and of whole blocks. The portable path has none.
  [[nodiscard]] std::span<const runtime::LaneHash> lane_hashes(Hash hash) const {
    return lane_hashes_[static_cast<std::size_t>(hash)];
  }
  // They share a layout.
  [[nodiscard]] const runtime::StagedKernel& affine_map() const { return *affine_map_; }
  [[nodiscard]] const runtime::StagedKernel& affine_sum() const { return *affine_sum_; }
  // Null in constant time, and without lanes.
  [[nodiscard]] const runtime::StagedKernel* usual_affine_sum() const { return usual_affine_sum_; }

 private:
  void compile_formulas(const runtime::StageTools& tools, bool constant_time);

  std::deque<runtime::StagedKernel> staged_;
  const runtime::StagedKernel* map_ = nullptr;
  const runtime::StagedKernel* sum_ = nullptr;
  const runtime::StagedKernel* usual_image_sum_ = nullptr;  // null in constant time
  const runtime::StagedKernel* affine_map_ = nullptr;
  const runtime::StagedKernel* affine_sum_ = nullptr;
  const runtime::StagedKernel* usual_affine_sum_ = nullptr;
  std::array<std::vector<runtime::LaneHash>, hash_names.size()> lane_hashes_;
};

}  // namespace gfjit::curve
