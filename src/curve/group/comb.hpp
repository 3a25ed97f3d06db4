// Multiplication by a signed comb with a stream in each vector lane, after Lim and Lee, "More
// flexible exponentiation with precomputation". Every scalar takes the same steps.
//
// The scalar's signs fill an array by tooth, then lane, then column. An entry of the table is the
// sum of the teeth, each with a sign. For each column, every lane steps its sum and adds an entry.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "curve/group/base_powers.hpp"

namespace gfjit::curve {

struct CombShape {
  CombShape(const PointCode& code, const Scalars& scalars, std::size_t comb_teeth);

  // The first tooth's sign is taken out, by negating the entry.
  [[nodiscard]] std::size_t entries() const { return std::size_t{1} << (teeth - 1); }
  // The steps from one tooth to the next.
  [[nodiscard]] std::size_t gap() const { return lanes * columns; }

  std::size_t teeth;
  std::size_t lanes;
  std::size_t columns;
};

// Whether so many sums are quicker in one call for all lanes than one at a time.
bool adds_in_lanes(const PointCode& code, std::size_t sums);

// For any point. The lanes share one table, and their sums are moved to their places at the end. It
// is constant time if its powers of the base are.
class PointComb {
 public:
  static constexpr std::size_t most_teeth = 5;
  static jit::LaneLookup lookup_for(const PointCode& code, const CombShape& shape);

  PointComb(const PointCode& code, const Scalars& scalars, BasePowers& powers,
            runtime::FieldExtras& extras, std::size_t teeth);

  // From an affine point of order n to an extended one.
  void multiply(Point& product, const Integer& k, const Word* point) const noexcept;

 private:
  using Table = LanePoints<std::size_t{1} << (most_teeth - 1)>;
  void make_table(Table& table, const Word* point) const noexcept;

  const PointCode& code_;
  const BasePowers& powers_;
  CombShape shape_;
  SignRecoding recoding_;
  const jit::Kernel& look_up_;
};

// For one point, with a table of normalised entries for each lane.
class FixedComb {
 public:
  // In constant time it reads every entry, so it takes few teeth.
  static std::size_t most_teeth(runtime::Secrecy secrecy) {
    return secrecy == runtime::Secrecy::secret ? 7 : 10;
  }
  static jit::LaneLookup lookup_for(const PointCode& code, const CombShape& shape);
  static std::size_t table_bytes(const PointCode& code, const CombShape& shape);

  // The point is affine, and of order n. All code among the extras so far is sealed.
  FixedComb(const PointCode& code, const Scalars& scalars, const BasePowers& powers,
            runtime::FieldExtras& extras, std::size_t teeth, runtime::Secrecy secrecy,
            const Word* point);

  void multiply(Point& product, const Integer& k) const noexcept;

 private:
  void write_table(Word* table, const BasePowers& powers, const Word* point) const;
  void fetch(Word* entries, const Word* selectors) const noexcept;

  const PointCode& code_;
  CombShape shape_;
  SignRecoding recoding_;
  const jit::Kernel* look_up_;    // null in variable time, where each entry lies in one piece
  runtime::RecordLayout layout_;  // entry e of lane j is record e * lanes + j
  const Word* table_;
};

}  // namespace gfjit::curve
