#include "curve/group/point_code.hpp"

#include <algorithm>
#include <stdexcept>

namespace gfjit::curve {
namespace {

std::size_t coordinate_words(const field::BinaryField& field) {
  const auto words = static_cast<std::size_t>(field.words());
  if (words > most_coordinate_words) throw std::logic_error("a group's field is too large");
  return words;
}

Point extended_identity(const Parameters& parameters, const field::BinaryField& field) {
  Point point{};
  const field::Polynomial s = field.frobenius(parameters.b, field.degree() - 2);
  std::ranges::copy(s.words(), point.begin());
  point[2 * coordinate_words(field)] = 1;
  return point;
}

std::optional<PointCode::LopezDahab> compile_lopez_dahab(const Parameters& parameters,
                                                         runtime::FieldExtras& extras,
                                                         const PointFormulas& formulas) {
  if (!parameters.is_koblitz()) return std::nullopt;
  return PointCode::LopezDahab{
      extras.compile("Lopez-Dahab mixed sum", formulas.lopez_dahab_sum()),
      extras.compile("Lopez-Dahab double", formulas.lopez_dahab_double()),
      extras.compile("Lopez-Dahab Frobenius", formulas.lopez_dahab_frobenius()),
      extras.compile("Lopez-Dahab to extended", formulas.lopez_dahab_to_extended())};
}

}  // namespace

PointCode::PointCode(const Parameters& parameters, runtime::FieldExtras& extras)
    : PointCode(parameters, extras, PointFormulas(parameters, extras.field())) {
  extras.code.seal();
}

PointCode::PointCode(const Parameters& parameters, runtime::FieldExtras& extras,
                     const PointFormulas& formulas)
    : field(extras.compiled.arithmetic),
      base{!parameters.is_koblitz()    ? 0
           : parameters.a[0].is_zero() ? -1
                                       : 1,
           field.shape.degree()},
      words(coordinate_words(extras.field())),
      lanes(extras.lanes()),
      extended_lanes{lanes, words, 4},
      identity(extended_identity(parameters, extras.field())),
      add(extras.compile("sum", formulas.add())),
      step(extras.compile("step", formulas.step())),
      add_in_lanes(extras.compile_in_lanes("sum", formulas.add())),
      add_normalised_in_lanes(extras.compile_in_lanes("mixed sum", formulas.add_normalised())),
      step_in_lanes(extras.compile_in_lanes("step", formulas.step())),
      normalise(extras.compile("normalise", formulas.normalise())),
      normalised_to_affine(extras.compile("to affine", formulas.normalised_to_affine())),
      affine_to_normalised(extras.compile("from affine", formulas.affine_to_normalised())),
      equation(extras.compile("equation", formulas.equation())),
      slope_divisor(extras.compile("slope's divisor", formulas.slope_divisor())),
      affine_sum(extras.compile("affine sum", formulas.affine_sum())),
      lopez_dahab(compile_lopez_dahab(parameters, extras, formulas)),
      sums_in_lanes(extras.estimated_ns(add_in_lanes) / extras.estimated_ns(add)) {}

void PointCode::extend(Word* point, std::size_t in_lanes) const noexcept {
  const std::size_t part = words * in_lanes;
  std::copy_n(point + part, part, point + 2 * part);
  std::fill_n(std::fill_n(point + 3 * part, in_lanes, 1), part - in_lanes, 0);
}

void PointCode::negate(Word* point) const noexcept {
  for (std::size_t i = 0; i < words; ++i) point[i] ^= point[words + i];
}

}  // namespace gfjit::curve
