// gfjit plan: runs init and dumps the choice.
#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace gfjit::cli {

void run_plan(const PlanRequest& request) {
  const std::string text =
      detail::own(gfjit_dump, make_field_or_curve(request.field).get(), request.format).get();
  write_output(text);
  if (!text.ends_with('\n')) write_output("\n");
}

}  // namespace gfjit::cli
