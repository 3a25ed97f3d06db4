// Emits products in a field of odd order, leaving out what is known to be zero or not wanted.
#pragma once

#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "jit/oef/residue_sums.hpp"

namespace gfjit::jit {

// Modulo x^m - w, the subfield of degree d is that of y = x^(m / d), with y^d = w. So a list of d
// residues is an element of it, and the same code serves every level of a tower.
using Residues = std::vector<Residue>;

class OefProducts {
 public:
  // Long products are then subroutines, which pays where a program has several.
  OefProducts(ResidueSums& sums, const field::Oef& field, const OefVariant& variant,
              bool shares_code)
      : sums_(sums), field_(field), variant_(variant), shares_code_(shares_code) {}

  // The operands are as long. The result is known to lie in the subfield of that degree.
  Residues multiply(const Residues& a, const Residues& early, std::size_t degree);

 private:
  using Expansion = std::vector<ResidueTerms>;

  // The terms of each coefficient in that subfield.
  [[nodiscard]] Expansion expand(const Residues& a, const Residues& b, std::size_t degree) const;
  [[nodiscard]] bool has_few_factors(const Expansion& expansion) const;
  Residues add_up(const Expansion& expansion, std::size_t length);
  std::vector<Value> values_of(const Residues& a);
  // With no factor but a sign.
  Residues plain(Residues a);

  // `small` lies in a subfield of that degree, which divides that of `large`.
  Residues by_subfield(const Residues& large, std::size_t large_degree, const Residues& small,
                       std::size_t degree);
  Residues dense(const Residues& a, const Residues& b);
  Residues by_subroutine(const Residues& a, const Residues& b);

  // These are for a modulus that is no binomial.
  Residues without_strides(const Residues& a, const Residues& early, std::size_t degree);
  // Only the first `count` coefficients are not 0.
  Residues by_wrapping(const Residues& a, const Residues& b, std::size_t count);
  // `a` lies in GF(p), or `b` is a constant.
  Residues by_matrix(const Residues& a, const Residues& b);

  ResidueSums& sums_;
  const field::Oef& field_;
  OefVariant variant_;
  bool shares_code_;
  std::map<std::pair<std::size_t, bool>, std::size_t> routines_;  // by length, and for a square
};

}  // namespace gfjit::jit
