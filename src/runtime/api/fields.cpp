// The C ABI of fields.
#include <gfjit/gfjit.h>

#include <array>
#include <functional>
#include <stdexcept>
#include <string>

#include "field/names/modulus.hpp"
#include "field/oef/oef_name.hpp"
#include "profile/stored/files.hpp"
#include "runtime/api/c_boundary.hpp"
#include "runtime/oef/oef_dump.hpp"
#include "runtime/report/dump.hpp"

using namespace gfjit;
using namespace gfjit::runtime;

namespace {

// `make` takes a request of either kind, and gives the compiled field.
template <class Make>
gfjit_field* new_field(const char* name, const gfjit_options* options, Make make) {
  require(name, "name");
  require(options, "options");
  const auto make_with = [&](Options settings) {
    field::check_name_length(name, "field");
    const std::optional<std::string_view> base = field::base_of_quadratic(name);
    settings.is_quadratic = settings.is_quadratic || base;
    const std::string_view own = base.value_or(name);
    if (field::names_oef(own)) return new gfjit_field{make(OefRequest(own, settings))};
    return new gfjit_field{make(Request(own, settings))};
  };
  return new_handle(read_options(options), make_with, std::identity());
}

gfjit_field* planned_field(const char* name, const gfjit_options* options, const Draft& chain) {
  return new_field(name, options, [&](const auto& request) { return plan_field(request, chain); });
}

gfjit_field* recalled_field(const char* name, const gfjit_options* options,
                            const ReadProfile& read) {
  return new_field(name, options, [&](const auto& request) { return recall_field(request, read); });
}

std::string saved_profile_of(const gfjit_field& field) {
  return std::visit([](const auto& compiled) { return saved_profile(compiled); }, field.compiled);
}

template <class Compiled>
std::string dump(const Compiled& compiled, std::uint32_t format) {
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

gfjit_field::gfjit_field(CompiledField&& field) : compiled(std::move(field)) {
  const Request& request = std::get<CompiledField>(compiled).request;
  name = field::spelling_of(request.field.modulus());
  if (request.settings.is_quadratic) name += field::quadratic_suffix;
}

gfjit_field::gfjit_field(CompiledOef&& field)
    : compiled(std::move(field)), name(oef()->request.field.name()) {}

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
  return hand_out(field, "field", [&] { return planned_field(name, options, {}); });
}

gfjit_status gfjit_init_with_chain(gfjit_field** field, const char* name,
                                   const gfjit_options* options, const gfjit_step* steps,
                                   size_t count) {
  return hand_out(field, "field", [&] {
    if (count > 0) require(steps, "steps");
    return planned_field(name, options, read_chain({steps, count}));
  });
}

gfjit_status gfjit_init_from_profile(gfjit_field** field, const char* name,
                                     const gfjit_options* options, const char* text, size_t size) {
  return hand_out(field, "field",
                  [&] { return recalled_field(name, options, profile_in_text(text, size)); });
}

gfjit_status gfjit_init_from_profile_file(gfjit_field** field, const char* name,
                                          const gfjit_options* options, const char* path) {
  return hand_out(field, "field",
                  [&] { return recalled_field(name, options, profile_in_file(path)); });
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
  return gfjit_characteristic(field) == 2 ? field->arithmetic().shape.bytes() : 0;
}

bool gfjit_same_field(const gfjit_field* field, const gfjit_field* other) {
  if (field == nullptr || gfjit_degree(field) != gfjit_degree(other)) return false;
  if (field->oef() != nullptr && other->oef() != nullptr)
    return field->oef()->request.field == other->oef()->request.field;
  const auto* const first = std::get_if<CompiledField>(&field->compiled);
  const auto* const second = std::get_if<CompiledField>(&other->compiled);
  return first != nullptr && second != nullptr &&
         first->request.field.modulus() == second->request.field.modulus();
}

gfjit_isa gfjit_isa_in_use(const gfjit_field* field) {
  if (field == nullptr) return GFJIT_ISA_BEST;
  return public_isa(
      std::visit([](const auto& compiled) { return compiled.target().isa; }, field->compiled));
}

bool gfjit_is_constant_time(const gfjit_field* field) {
  return field != nullptr &&
         std::visit([](const auto& compiled) { return compiled.is_constant_time(); },
                    field->compiled);
}

gfjit_status gfjit_dump(char** text, const gfjit_field* field, uint32_t format) {
  return hand_out(text, "text", [&] {
    require(field, "field");
    return copy_of(
        std::visit([&](const auto& compiled) { return dump(compiled, format); }, field->compiled));
  });
}

void gfjit_free_text(char* text) { delete[] text; }  // NOLINT(readability-non-const-parameter)

gfjit_status gfjit_save_profile(char** text, const gfjit_field* field) {
  return hand_out(text, "text", [&] {
    require(field, "field");
    return copy_of(saved_profile_of(*field));
  });
}

gfjit_status gfjit_save_profile_file(const gfjit_field* field, const char* path) {
  return guarded([&] {
    require(field, "field");
    require(path, "path");
    profile::replace_file(path, saved_profile_of(*field));
  });
}

gfjit_profile_state gfjit_profile_outcome(const char** reason, const gfjit_field* field) {
  const ProfileOutcome* const recall =
      field == nullptr
          ? nullptr
          : std::visit([](const auto& compiled) { return &compiled.recall; }, field->compiled);
  if (reason != nullptr) *reason = recall == nullptr ? "" : recall->reason.c_str();
  return recall == nullptr ? GFJIT_PROFILE_NONE : recall->state;
}
