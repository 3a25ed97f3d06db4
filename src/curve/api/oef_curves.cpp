// The C ABI of curves over fields of odd order.
#include <gfjit/curve.h>

#include <algorithm>

#include "curve/weierstrass/oef_curve.hpp"
#include "runtime/api/c_boundary.hpp"

using namespace gfjit;

struct gfjit_oef_curve {
  const gfjit_field* field;
  curve::OefCurve compiled;
};

namespace {

using OefPoint = curve::OefCurve::Point;

// It records the cause of a failure.
bool read_oef_point(const gfjit_oef_curve& curve, OefPoint& point, const uint64_t* words,
                    const char* name) {
  const size_t size = 2 * curve.compiled.words;
  const auto refuse = [&](const char* cause) {
    runtime::fail_with(GFJIT_ERROR_POINT, "%s %s", name, cause);
    return false;
  };
  if (words[size] > 1 || (words[size] == 0 && field::mask_unless_zero(words, size) != 0))
    return refuse("neither ends in the word 1, nor is all zeros");
  if (gfjit_check_many(curve.field, nullptr, words, 2) != GFJIT_OK)
    return refuse("has a coefficient that is not below p");
  std::fill_n(std::copy_n(words, size, point.words.begin()), size / 2, 0);
  point.is_finite = words[size] == 1;
  return curve.compiled.contains(point) || refuse("is not on the curve");
}

gfjit_status write_oef_point(const gfjit_oef_curve& curve, uint64_t* out, const OefPoint& point) {
  const size_t size = 2 * curve.compiled.words;
  for (size_t i = 0; i < size; ++i) out[i] = point.is_finite ? point.words[i] : 0;
  out[size] = point.is_finite ? 1 : 0;
  return GFJIT_OK;
}

}  // namespace

gfjit_status gfjit_oef_curve_init(gfjit_oef_curve** curve, const gfjit_field* field,
                                  const uint64_t* a, const uint64_t* b, uint32_t coordinates) {
  return runtime::hand_out(curve, "curve", [&] {
    runtime::require(field, "field");
    runtime::require(a, "a");
    runtime::require(b, "b");
    if (field->arithmetic().is_binary())
      throw std::invalid_argument("a short Weierstrass curve needs a field over an odd prime");
    if (coordinates > GFJIT_COORDINATES_PROJECTIVE)
      throw std::invalid_argument("the coordinates are no gfjit_coordinates");
    if (gfjit_check_many(field, nullptr, a, 1) != GFJIT_OK ||
        gfjit_check_many(field, nullptr, b, 1) != GFJIT_OK)
      throw std::invalid_argument("a or b has a coefficient that is not below p");
    std::optional<bool> projective;
    if (coordinates != GFJIT_COORDINATES_BEST)
      projective = coordinates == GFJIT_COORDINATES_PROJECTIVE;
    return with_portable_fallback(field->compiled->request, [&](const runtime::Options& tried) {
      return new gfjit_oef_curve{field, {*field->compiled, tried.target, a, b, projective}};
    });
  });
}

void gfjit_oef_curve_free(gfjit_oef_curve* curve) {
  const runtime::DeferredCancellation deferred;
  delete curve;
}

gfjit_coordinates gfjit_oef_curve_coordinates(const gfjit_oef_curve* curve) {
  if (curve == nullptr) return GFJIT_COORDINATES_BEST;
  return curve->compiled.is_projective ? GFJIT_COORDINATES_PROJECTIVE : GFJIT_COORDINATES_AFFINE;
}

gfjit_status gfjit_oef_point_check(const gfjit_oef_curve* curve, const uint64_t* p) {
  if (runtime::has_null({{curve, "curve"}, {p, "p"}})) return GFJIT_ERROR_ARGUMENT;
  OefPoint point;
  return read_oef_point(*curve, point, p, "P") ? GFJIT_OK : GFJIT_ERROR_POINT;
}

gfjit_status gfjit_oef_point_from_x(const gfjit_oef_curve* curve, uint64_t* out, const uint64_t* x,
                                    bool sign) {
  if (runtime::has_null({{curve, "curve"}, {out, "out"}, {x, "x"}})) return GFJIT_ERROR_ARGUMENT;
  if (gfjit_check_many(curve->field, nullptr, x, 1) != GFJIT_OK)
    return runtime::fail(GFJIT_ERROR_ARGUMENT, "x has a coefficient that is not below p");
  OefPoint point;
  std::copy_n(x, curve->compiled.words, point.words.begin());
  if (!curve->compiled.find_y(point, sign))
    return runtime::fail(GFJIT_ERROR_NO_ROOT, "the curve has no point with that x and sign");
  return write_oef_point(*curve, out, point);
}

gfjit_status gfjit_oef_point_add_var(const gfjit_oef_curve* curve, uint64_t* out, const uint64_t* p,
                                     const uint64_t* q) {
  if (runtime::has_null({{curve, "curve"}, {out, "out"}, {p, "p"}, {q, "q"}}))
    return GFJIT_ERROR_ARGUMENT;
  OefPoint sum;
  OefPoint term;
  if (!read_oef_point(*curve, sum, p, "P") || !read_oef_point(*curve, term, q, "Q"))
    return GFJIT_ERROR_POINT;
  curve->compiled.add(sum, term);
  return write_oef_point(*curve, out, sum);
}

gfjit_status gfjit_oef_point_multiply_var(const gfjit_oef_curve* curve, uint64_t* out,
                                          gfjit_slice k, const uint64_t* p) {
  if (runtime::has_null(
          {{curve, "curve"}, {out, "out"}, {k.size == 0 ? "" : k.bytes, "k"}, {p, "p"}}))
    return GFJIT_ERROR_ARGUMENT;
  OefPoint point;
  OefPoint product;
  if (!read_oef_point(*curve, point, p, "P")) return GFJIT_ERROR_POINT;
  curve->compiled.multiply(product, {static_cast<const uint8_t*>(k.bytes), k.size}, point);
  return write_oef_point(*curve, out, product);
}
