// The C ABI of fields.
#include <gfjit/gfjit.h>

#include <array>
#include <stdexcept>
#include <string>

#include "profile/stored/files.hpp"
#include "runtime/api/c_boundary.hpp"
#include "runtime/extend/planners.hpp"

using namespace gfjit;
using namespace gfjit::runtime;

namespace {

gfjit_field* new_field(const char* name, const gfjit_options* options, const Start& start) {
  require(name, "name");
  require(options, "options");
  return with_portable_fallback(read_options(options), [&](const Options& tried) {
    return new gfjit_field(init_field(planner_of(name, tried), start));
  });
}

}  // namespace

gfjit_field::gfjit_field(std::unique_ptr<CompiledField> made,
                         std::function<void(Report&)> add_to_report)
    : name(made->planner->name()), add_to_report_(std::move(add_to_report)) {
  made->budget.seal();
  init_ms_ = made->request.elapsed_ms();
  compiled = std::move(made);
}

Report gfjit_field::report() const {
  Report report = compiled->report();
  report.init_ms = init_ms_;
  if (add_to_report_) add_to_report_(report);
  return report;
}

const char* gfjit_version(void) { return GFJIT_VERSION_STRING; }

const char* gfjit_status_name(int status) {
  static constexpr std::array names{
      "GFJIT_OK",
      "GFJIT_ERROR_ARGUMENT",
      "GFJIT_ERROR_SYNTAX",
      "GFJIT_ERROR_DEGREE",
      "GFJIT_ERROR_REDUCIBLE",
      "GFJIT_ERROR_MEMORY",
      "GFJIT_ERROR_INTERNAL",
      "GFJIT_ERROR_RANDOM",
      "GFJIT_ERROR_FILE",
      "GFJIT_ERROR_PROFILE",
      "GFJIT_ERROR_CANCELLED",
      "GFJIT_ERROR_NO_ROOT",
      "GFJIT_ERROR_DIGEST",
      "GFJIT_ERROR_MISMATCH",
      "GFJIT_ERROR_POINT",
      "GFJIT_ERROR_KEY",
      "GFJIT_ERROR_SIGNATURE",
      "GFJIT_ERROR_SINGULAR",
  };
  return status >= 0 && status < std::ssize(names) ? names[static_cast<std::size_t>(status)]
                                                   : "unknown";
}

const char* gfjit_field_name(const gfjit_field* field) {
  return field == nullptr ? nullptr : field->name.c_str();
}

gfjit_status gfjit_init(gfjit_field** field, const char* name, size_t budget_bytes) {
  gfjit_options options = GFJIT_OPTIONS_INIT;
  options.budget_bytes = budget_bytes;
  return gfjit_init_with(field, name, &options);
}

gfjit_status gfjit_init_with(gfjit_field** field, const char* name, const gfjit_options* options) {
  return hand_out(field, "field", [&] { return new_field(name, options, {}); });
}

gfjit_status gfjit_init_with_chain(gfjit_field** field, const char* name,
                                   const gfjit_options* options, const gfjit_step* steps,
                                   size_t count) {
  return hand_out(field, "field", [&] {
    if (count > 0) require(steps, "steps");
    return new_field(name, options, {.chain = read_chain({steps, count})});
  });
}

gfjit_status gfjit_init_from_profile(gfjit_field** field, const char* name,
                                     const gfjit_options* options, const char* text, size_t size) {
  return hand_out(field, "field", [&] {
    return new_field(name, options, {.profile = profile_in_text(text, size)});
  });
}

gfjit_status gfjit_init_from_profile_file(gfjit_field** field, const char* name,
                                          const gfjit_options* options, const char* path) {
  return hand_out(field, "field",
                  [&] { return new_field(name, options, {.profile = profile_in_file(path)}); });
}

void gfjit_free(gfjit_field* field) {
  const DeferredCancellation deferred;
  delete field;
}

size_t gfjit_degree(const gfjit_field* field) {
  return field == nullptr ? 0 : field->arithmetic().shape.degree();
}

size_t gfjit_words(const gfjit_field* field) {
  return field == nullptr ? 0 : field->arithmetic().shape.words();
}

uint64_t gfjit_characteristic(const gfjit_field* field) {
  return field == nullptr ? 0 : field->arithmetic().characteristic;
}

size_t gfjit_bytes(const gfjit_field* field) {
  return field == nullptr ? 0 : field->arithmetic().byte_shape().bytes();
}

bool gfjit_same_field(const gfjit_field* field, const gfjit_field* other) {
  return field != nullptr && other != nullptr && field->name == other->name;
}

gfjit_isa gfjit_isa_in_use(const gfjit_field* field) {
  return field == nullptr ? GFJIT_ISA_BEST : public_isa(field->compiled->request.target.isa);
}

bool gfjit_is_constant_time(const gfjit_field* field) {
  return field != nullptr && field->compiled->is_constant_time;
}

gfjit_status gfjit_dump(char** text, const gfjit_field* field, uint32_t format) {
  return hand_out(text, "text", [&] {
    require(field, "field");
    return copy_of(render(field->report(), format));
  });
}

void gfjit_free_text(char* text) { delete[] text; }  // NOLINT(readability-non-const-parameter)

gfjit_status gfjit_save_profile(char** text, const gfjit_field* field) {
  return hand_out(text, "text", [&] {
    require(field, "field");
    return copy_of(field->compiled->planner->saved());
  });
}

gfjit_status gfjit_save_profile_file(const gfjit_field* field, const char* path) {
  return guarded([&] {
    require(field, "field");
    require(path, "path");
    profile::replace_file(path, field->compiled->planner->saved());
  });
}

gfjit_profile_state gfjit_profile_outcome(const char** reason, const gfjit_field* field) {
  if (reason != nullptr) *reason = field == nullptr ? "" : field->compiled->outcome.reason.c_str();
  return field == nullptr ? GFJIT_PROFILE_NONE : field->compiled->outcome.state;
}
