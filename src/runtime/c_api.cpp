// The C ABI of fields.
#include <gfjit/gfjit.h>

#include <stdexcept>
#include <string>

#include "profile/files.hpp"
#include "runtime/c_boundary.hpp"
#include "runtime/dump.hpp"

using namespace gfjit;
using namespace gfjit::runtime;

namespace {

Request request_of(const char* name, const gfjit_options* options) {
  require(name, "name");
  require(options, "options");
  return {name, read_settings(options)};
}

std::string dump(const CompiledField& compiled, std::uint32_t format) {
  switch (format) {
    case GFJIT_FORMAT_TEXT:
      return dump_text(compiled);
    case GFJIT_FORMAT_JSON:
      return dump_json(compiled);
    case GFJIT_FORMAT_DOT:
      return dump_dot(compiled);
    case GFJIT_FORMAT_ASM:
      return dump_assembly(compiled);
    case GFJIT_FORMAT_MEASUREMENTS:
      return dump_measurements(compiled);
    default:
      throw std::invalid_argument("there is no format " + std::to_string(format));
  }
}

}  // namespace

gfjit_status gfjit_init(gfjit_field** field, const char* name, size_t budget_bytes) {
  gfjit_options options = GFJIT_OPTIONS_INIT;
  options.budget_bytes = budget_bytes;
  return gfjit_init_with(field, name, &options);
}

gfjit_status gfjit_init_with(gfjit_field** field, const char* name, const gfjit_options* options) {
  return hand_out(field, "field",
                  [&] { return new gfjit_field{plan_field(request_of(name, options))}; });
}

gfjit_status gfjit_init_with_chain(gfjit_field** field, const char* name,
                                   const gfjit_options* options, const gfjit_step* steps,
                                   size_t count) {
  return hand_out(field, "field", [&] {
    if (count > 0) require(steps, "steps");
    return new gfjit_field{plan_field(request_of(name, options), read_chain({steps, count}))};
  });
}

gfjit_status gfjit_init_from_profile(gfjit_field** field, const char* name,
                                     const gfjit_options* options, const char* text, size_t size) {
  return hand_out(field, "field", [&] {
    const auto read = profile_in_text(text, size);
    return new gfjit_field{recall_field(request_of(name, options), read)};
  });
}

gfjit_status gfjit_init_from_profile_file(gfjit_field** field, const char* name,
                                          const gfjit_options* options, const char* path) {
  return hand_out(field, "field", [&] {
    const auto read = profile_in_file(path);
    return new gfjit_field{recall_field(request_of(name, options), read)};
  });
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

size_t gfjit_bytes(const gfjit_field* field) {
  return field == nullptr ? 0 : field->arithmetic().shape.bytes();
}

bool gfjit_same_field(const gfjit_field* field, const gfjit_field* other) {
  return field != nullptr && gfjit_degree(field) == gfjit_degree(other) &&
         field->compiled.request.field.modulus() == other->compiled.request.field.modulus();
}

gfjit_isa gfjit_isa_in_use(const gfjit_field* field) {
  return field == nullptr ? GFJIT_ISA_BEST : public_isa(field->compiled.request.setting.target.isa);
}

bool gfjit_is_constant_time(const gfjit_field* field) {
  return field != nullptr && field->compiled.operations.is_constant_time();
}

gfjit_status gfjit_dump(char** text, const gfjit_field* field, uint32_t format) {
  return hand_out(text, "text", [&] {
    require(field, "field");
    return copy_of(dump(field->compiled, format));
  });
}

void gfjit_free_text(char* text) { delete[] text; }  // NOLINT(readability-non-const-parameter)

gfjit_status gfjit_save_profile(char** text, const gfjit_field* field) {
  return hand_out(text, "text", [&] {
    require(field, "field");
    return copy_of(saved_profile(field->compiled));
  });
}

gfjit_status gfjit_save_profile_file(const gfjit_field* field, const char* path) {
  return guarded([&] {
    require(field, "field");
    require(path, "path");
    profile::replace_file(path, saved_profile(field->compiled));
  });
}

gfjit_profile_state gfjit_profile_outcome(const char** reason, const gfjit_field* field) {
  if (reason != nullptr) *reason = field == nullptr ? "" : field->compiled.recall.reason.c_str();
  return field == nullptr ? GFJIT_PROFILE_NONE : field->compiled.recall.state;
}
