// The C ABI of curves.
#include <gfjit/curve.h>

#include <algorithm>

#include "curve/api/handle.hpp"

using namespace gfjit;
using namespace gfjit::runtime;

namespace {

gfjit_curve* new_curve(const char* name, const gfjit_options* options,
                       const ReadProfile& read_profile = {}) {
  require(name, "name");
  require(options, "options");
  const curve::Parameters parameters = curve::parse_curve(name);
  return with_portable_fallback(read_options(options), [&](const Options& tried) {
    return new gfjit_curve(parameters, {parameters, tried, read_profile});
  });
}

}  // namespace

gfjit_status gfjit_curve_init(gfjit_curve** curve, const char* name, size_t budget_bytes) {
  gfjit_options options = GFJIT_OPTIONS_INIT;
  options.budget_bytes = budget_bytes;
  return gfjit_curve_init_with(curve, name, &options);
}

gfjit_status gfjit_curve_init_with(gfjit_curve** curve, const char* name,
                                   const gfjit_options* options) {
  return hand_out(curve, "curve", [&] { return new_curve(name, options); });
}

gfjit_status gfjit_curve_init_from_profile(gfjit_curve** curve, const char* name,
                                           const gfjit_options* options, const char* text,
                                           size_t size) {
  return hand_out(curve, "curve",
                  [&] { return new_curve(name, options, profile_in_text(text, size)); });
}

gfjit_status gfjit_curve_init_from_profile_file(gfjit_curve** curve, const char* name,
                                                const gfjit_options* options, const char* path) {
  return hand_out(curve, "curve", [&] { return new_curve(name, options, profile_in_file(path)); });
}

void gfjit_curve_free(gfjit_curve* curve) {
  const DeferredCancellation deferred;
  delete curve;
}

const char* gfjit_curve_name(const gfjit_curve* curve) {
  return curve == nullptr ? nullptr : curve->curve.parameters.name.c_str();
}

const gfjit_field* gfjit_curve_field(const gfjit_curve* curve) {
  return curve == nullptr ? nullptr : &curve->field;
}

gfjit_status gfjit_curve_map(const gfjit_curve* curve, uint64_t* x, uint64_t* y,
                             const uint64_t* w) {
  if (has_null({{curve, "curve"}, {x, "x"}, {y, "y"}, {w, "w"}})) return GFJIT_ERROR_ARGUMENT;
  if (!curve->curve.arithmetic.shape.is_reduced(w)) return fail_as_unreduced("w");
  curve::PointWords point;
  curve->curve.map(point.data(), w);
  curve->curve.y_of(y, point.data());
  std::copy_n(point.begin(), curve->curve.words, x);
  return GFJIT_OK;
}
