// A curve's compiled formulas, and the operations on single points. None of those uses the heap. In
// constant time, no branch or address depends on a point.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "curve/parameters.hpp"
#include "runtime/pipeline.hpp"

namespace gfjit::curve {

using Word = std::uint64_t;

// Room for any projective point, as formulas.hpp describes it. All zeros are the identity.
using PointWords = std::array<Word, 3 * field::max_element_words>;

// The field of a curve, with the tables and the timing that its formulas need.
runtime::CompiledField plan_field_of(const Parameters& parameters, runtime::Settings settings);

class Curve {
 public:
  // Compiles the formulas, and checks them.
  Curve(Parameters given, const runtime::Backend& backend, bool constant_time);

  [[nodiscard]] std::size_t point_words() const { return 3 * words; }

  // The image of a reduced w, with Z = 1.
  void map(Word* point, const Word* w) const noexcept;
  // sum += point, which may be the sum itself.
  void add(Word* sum, const Word* point) const noexcept;
  // sum += the image of w.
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
  const jit::Target target;
  const bool is_constant_time;
  const std::vector<Word> a;
  const std::vector<Word> root_of_b;

  // They share a layout.
  [[nodiscard]] const runtime::Pipeline& affine_map() const { return pipelines_[3]; }
  [[nodiscard]] const runtime::Pipeline& affine_sum() const { return pipelines_[4]; }

 private:
  [[nodiscard]] const runtime::Pipeline& single_map() const { return pipelines_[0]; }
  [[nodiscard]] const runtime::Pipeline& any_sum() const { return pipelines_[1]; }
  [[nodiscard]] const runtime::Pipeline& usual_sum() const { return pipelines_[2]; }

  std::vector<runtime::Pipeline> pipelines_;
};

// Runs the formulas against the reference arithmetic and each other. Throws std::logic_error.
void check_curve(const Curve& curve);

}  // namespace gfjit::curve
