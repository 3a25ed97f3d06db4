// gfjit profile: shows what init measured, and saves it.
#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "cli/output.hpp"
#include "cli/status_line.hpp"

namespace gfjit::cli {

void run_profile(ProfileRequest request) {
  // A profile is made once and used often.
  if (request.field.options.effort == GFJIT_EFFORT_DEFAULT)
    request.field.options.effort = GFJIT_EFFORT_THOROUGH;
  report_coarse_clock(request.field);
  const auto field = [&] {
    const StatusLine status("measuring");
    return make_field_or_curve(request.field);
  }();
  const std::string saved = detail::own(gfjit_save_profile, field.get()).get();
  // The file comes first, since a reader that leaves early would end the process.
  if (request.output_path) write_file(*request.output_path, saved);
  if (is_standard_output(request.output_path)) return;
  write_output(request.format == GFJIT_FORMAT_JSON
                   ? saved
                   : detail::own(gfjit_dump, field.get(), GFJIT_FORMAT_MEASUREMENTS).get());
}

}  // namespace gfjit::cli
