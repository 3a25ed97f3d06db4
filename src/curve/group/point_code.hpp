// A group's compiled formulas, and the memory that they work on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "curve/group/point_formulas.hpp"
#include "curve/scalar/sign_recoding.hpp"
#include "runtime/extend/field_extras.hpp"
#include "runtime/extend/records.hpp"

namespace gfjit::curve {

using Word = std::uint64_t;

inline constexpr std::size_t most_coordinate_words = 9;
inline constexpr std::size_t most_lanes = jit::max_vector_bytes / sizeof(Word);

// Room for a point in any coordinates, which lie one right after another.
using Point = std::array<Word, 4 * most_coordinate_words>;

// Room for so many extended points, in groups that have one in each lane.
template <std::size_t points = most_lanes>
struct alignas(jit::max_vector_bytes) LanePoints : std::array<Word, points * Point().size()> {};

struct PointCode {
  PointCode(const Parameters& parameters, runtime::FieldExtras& extras);

  struct LopezDahab {
    const jit::Kernel& add_affine;
    const jit::Kernel& double_point;
    const jit::Kernel& frobenius;
    const jit::Kernel& to_extended;
  };

  // Makes an extended point of a normalised one, in so many lanes.
  void extend(Word* point, std::size_t in_lanes = 1) const noexcept;
  // The first part gains the second. That negates an extended or normalised point.
  void negate(Word* point) const noexcept;

  const runtime::Arithmetic& field;
  const Base base;
  const std::size_t words;  // of a coordinate
  const std::size_t lanes;
  const runtime::RecordLayout extended_lanes;
  const Point identity;  // extended

  // As in PointFormulas.
  const jit::Kernel& add;
  const jit::Kernel& step;
  const jit::Kernel& add_in_lanes;
  const jit::Kernel& add_normalised_in_lanes;
  const jit::Kernel& step_in_lanes;
  const jit::Kernel& normalise;
  const jit::Kernel& normalised_to_affine;
  const jit::Kernel& affine_to_normalised;
  const jit::Kernel& equation;
  const jit::Kernel& slope_divisor;
  const jit::Kernel& affine_sum;
  const std::optional<LopezDahab> lopez_dahab;  // on a Koblitz curve
  const double sums_in_lanes;  // so many single sums take as long as one in lanes, by the model

 private:
  PointCode(const Parameters& parameters, runtime::FieldExtras& extras,
            const PointFormulas& formulas);
};

}  // namespace gfjit::curve
