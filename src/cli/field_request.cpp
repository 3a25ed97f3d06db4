// Makes the field that a command's flags ask for.
#include <memory>
#include <string>
#include <utility>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/secrets.hpp"
#include "field/names/other_readings.hpp"
#include "field/oef/oef_name.hpp"
#include "profile/stopwatch.hpp"
#ifdef GFJIT_HAVE_CURVES
#include "cli/curve_request.hpp"
#endif

namespace gfjit::cli {

void report_coarse_clock(const FieldRequest& request) {
  if (request.options.effort != GFJIT_EFFORT_ESTIMATE && !profile::is_clock_fine())
    write_error("gfjit: " + std::string(profile::coarse_clock_note) + "\n");
}

void report_unused_profile(const gfjit_field* field, bool hides_keys) {
  const char* reason = nullptr;
  if (gfjit_profile_outcome(&reason, field) != GFJIT_PROFILE_USED)
    write_error("gfjit: planned afresh, since " + (hides_keys ? without_secrets(reason) : reason) +
                "\n");
}

Field make_field(const FieldRequest& request) {
  const auto with_note = [&](Field made) {
    if (const std::string note = field::note_on_reading(request.name); !note.empty())
      write_error("gfjit: note: " + note + "\n");
    if (const std::string note = field::note_on_prime(request.name, false); !note.empty())
      write_error("gfjit: note: a number in hex is the modulus of a binary field; " + note + "\n");
    return made;
  };
  if (request.chain)
    return with_note(Field::with_chain(request.name, *request.chain, request.options));
  if (!request.profile_path) return with_note({request.name, request.options});
  Field field = Field::from_profile_file(request.name, *request.profile_path, request.options);
  report_unused_profile(field.get());
  return with_note(std::move(field));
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
