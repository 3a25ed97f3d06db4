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
    const runtime::Fused& add_affine;
    const runtime::Fused& double_point;
    const runtime::Fused& frobenius;
    const runtime::Fused& to_extended;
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
  const runtime::Fused& add;
  const runtime::Fused& step;
  const runtime::Fused& add_in_lanes;
  const runtime::Fused& add_normalised_in_lanes;
  const runtime::Fused& step_in_lanes;
  const runtime::Fused& normalise;
  const runtime::Fused& normalised_to_affine;
  const runtime::Fused& affine_to_normalised;
  const runtime::Fused& equation;
  const runtime::Fused& slope_divisor;
  const runtime::Fused& affine_sum;
  const std::optional<LopezDahab> lopez_dahab;  // on a Koblitz curve

 private:
  PointCode(const Parameters& parameters, runtime::FieldExtras& extras,
            const PointFormulas& formulas);
};

}  // namespace gfjit::curve
