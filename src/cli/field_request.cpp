// Makes the field that a command's flags ask for.
#include <memory>
#include <string>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "profile/stopwatch.hpp"
#ifdef GFJIT_HAVE_CURVES
#include "cli/curve_request.hpp"
#endif

namespace gfjit::cli {

void report_coarse_clock(const FieldRequest& request) {
  if (request.options.effort != GFJIT_EFFORT_ESTIMATE && !profile::is_clock_fine())
    write_error("gfjit: " + std::string(profile::coarse_clock_note) + "\n");
}

void report_unused_profile(const gfjit_field* field) {
  const char* reason = nullptr;
  if (gfjit_profile_outcome(&reason, field) != GFJIT_PROFILE_USED)
    write_error("gfjit: planned afresh, since " + std::string(reason) + "\n");
}

Field make_field(const FieldRequest& request) {
  if (request.chain) return Field::with_chain(request.name, *request.chain, request.options);
  if (!request.profile_path) return {request.name, request.options};
  Field field = Field::from_profile_file(request.name, *request.profile_path, request.options);
  report_unused_profile(field.get());
  return field;
}

std::shared_ptr<const gfjit_field> make_field_or_curve(const FieldRequest& request) {
#ifdef GFJIT_HAVE_CURVES
  if (request.is_curve) {
    const auto curve = std::make_shared<Curve>(make_curve(request));
    return {curve, gfjit_curve_field(curve->get())};
  }
#endif
  const auto field = std::make_shared<Field>(make_field(request));
  return {field, field->get()};
}

}  // namespace gfjit::cli
