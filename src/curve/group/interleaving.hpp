// Algorithm 3 of Aranha et al., "Faster implementation of scalar multiplication on Koblitz curves",
// corrected: a width-w tau-NAF in s streams, floor(m / s) digits apart. It leaks the scalar.
#pragma once

#include <cstddef>
#include <initializer_list>

#include "curve/group/base_powers.hpp"
#include "curve/scalar/tau_naf.hpp"

namespace gfjit::curve {

class Interleaving {
 public:
  // For a point that is not fixed, the table is on the stack.
  static constexpr std::size_t most_points_on_stack = 128;
  static std::size_t points_for(int width, std::size_t streams) { return streams << (width - 2); }

  Interleaving(const PointCode& code, const Scalars& scalars, const BasePowers& powers, int width,
               std::size_t streams);

  // An affine point of order n has so many affine multiples in its table.
  [[nodiscard]] std::size_t table_words() const;
  void make_table(Word* table, const Word* point) const noexcept;

  struct Term {
    const Interleaving& method;
    const Word* table;
    Naf naf;
  };
  [[nodiscard]] Term term(const Integer& k, const Word* table) const noexcept {
    return {*this, table, recoding_(k)};
  }
  // As an extended point. The terms share their Frobenius steps.
  static void sum(Point& total, std::initializer_list<const Term*> terms) noexcept;

 private:
  // The last stream also takes the digits beyond the others'.
  [[nodiscard]] std::size_t columns_of(const Naf& naf) const;
  // alpha_u times the point of a stream.
  void fetch(Word* multiple, const Word* table, std::size_t stream, int u) const noexcept;

  const PointCode& code_;
  const PointCode::LopezDahab& formulas_;
  const BasePowers& powers_;
  NafRecoding recoding_;
  std::size_t streams_;
  std::size_t gap_;
};

}  // namespace gfjit::curve
