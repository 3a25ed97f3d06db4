// The ways to multiply in a field of odd order.
#pragma once

#include <string>
#include <vector>

#include "field/oef/oef.hpp"

namespace gfjit::jit {

struct OefVariant {
  bool folds = false;  // by p = 2^n +- c, and not by division
  // A factor such as w goes into one operand, and not into a sum of products. One that costs no
  // word more does so anyway. With no binomial, the coefficients from x^m on are reduced modulo p
  // before they wrap.
  bool scales_first = false;
  int karatsuba_above = 0;  // coefficients; 0: never

  [[nodiscard]] std::string describe(const field::Oef& field) const;

  friend bool operator==(const OefVariant&, const OefVariant&) = default;
};

// Those with no Karatsuba, and then the lengths that are worth a trial with it.
std::vector<OefVariant> schoolbook_variants(const field::Oef& field);
std::vector<int> karatsuba_lengths(const field::Oef& field);

}  // namespace gfjit::jit
