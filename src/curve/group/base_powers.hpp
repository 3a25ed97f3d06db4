// Multiplies points by high powers of the base, which is 2, or tau on a Koblitz curve. There a
// multi-squaring of each coordinate does that at once.
#pragma once

#include <cstddef>
#include <functional>
#include <map>

#include "curve/group/point_code.hpp"
#include "runtime/extend/multi_squarings.hpp"

namespace gfjit::curve {

class BasePowers {
 public:
  // It may also use the tables of `lender`, which outlives it.
  BasePowers(const PointCode& code, runtime::FieldExtras& extras, runtime::Secrecy secrecy,
             const BasePowers* lender);

  // Of one coordinate, once `prepare` has been called, with the rent of a new table.
  [[nodiscard]] double raising_ns(std::size_t count) const;
  // Compiles a multi-squaring, where one pays and fits.
  void prepare(std::size_t count);
  [[nodiscard]] const auto& multi_squarings() const { return maps_; }

  // Squares each of so many coordinates `count` times.
  void raise(Word* coordinates, std::size_t how_many, std::size_t count) const noexcept;
  // An extended point times base^count.
  void advance(Word* point, std::size_t count) const noexcept;
  // The same, for one that on a Koblitz curve has Z = 1, and keeps it.
  void advance_normalised(Word* point, std::size_t count) const noexcept;

 private:
  struct Map {
    const jit::Kernel* apply = nullptr;  // null: it is yet to be compiled, or there is none
    double ns = 0;
    bool is_inversions = false;  // its table is shared with the inversion
  };
  // None if squarings are quicker.
  [[nodiscard]] std::optional<Map> best_map(std::size_t count) const;

  const PointCode& code_;
  runtime::MultiSquarings source_;
  const BasePowers* lender_;
  std::map<std::size_t, Map, std::greater<>> maps_;  // by their count
};

}  // namespace gfjit::curve
