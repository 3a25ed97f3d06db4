#include "jit/oef/oef_variant.hpp"

namespace gfjit::jit {

std::string OefVariant::describe(const field::Oef& field) const {
  const std::optional<field::PseudoMersenne> form = field::PseudoMersenne::of(field.base.p);
  const std::string product =
      karatsuba_above == 0 ? "schoolbook"
      : karatsuba_above == 1
          ? "Karatsuba"
          : "Karatsuba above " + std::to_string(karatsuba_above) + " coefficients";
  const char* reduction = !folds || !form ? "division" : form->c == 1 ? "Type I folds" : "folds";
  if (field.degree == 1) return std::string("reduced by ") + reduction;
  if (!field.is_binomial())
    return product + "; reduced by " + reduction + "; high coefficients reduced " +
           (scales_first ? "before" : "after") + " they wrap";
  const char* scaling = field.binomial_w() == 2 ? "Type II doubling" : "w";
  return product + "; reduced by " + reduction + "; " + scaling +
         (scales_first ? " before" : " after") + " the products";
}

std::vector<OefVariant> schoolbook_variants(const field::Oef& field) {
  std::vector<OefVariant> variants;
  const std::optional<field::PseudoMersenne> form = field::PseudoMersenne::of(field.base.p);
  for (const bool folds : {true, false}) {
    for (const bool scales_first : {false, true}) {
      if ((form || !folds) && (field.degree > 1 || !scales_first))
        variants.push_back({folds, scales_first});
    }
  }
  return variants;
}

std::vector<int> karatsuba_lengths(const field::Oef& field) {
  constexpr std::size_t most_halvings = 3;
  std::vector<int> lengths;
  for (int length = field.degree; length > 1 && lengths.size() < most_halvings;) {
    length = length == 3 ? 1 : (length + 1) / 2;
    lengths.push_back(length);
  }
  return lengths;
}

}  // namespace gfjit::jit
